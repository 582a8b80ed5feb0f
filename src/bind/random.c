/* Seeding, sampling, and R's distribution functions. */
#include <math.h>

#include "base/draws.h"
#include "base/families.h"
#include "bind/library.h"
#include "bind/vector.h"
#include "expr/subscripts.h"

static int seed_stream(Call *call) {
    const double seed = arg_number(call, "seed");
    if (fabs(seed) > INT32_MAX)
        return fail(call->task, "'seed' must be between -%d and %d", INT32_MAX, INT32_MAX);
    random_seed(main_stream(), (int32_t)seed,
                arg_is(call, "sampler", "rounding") ? SAMPLER_ROUNDING : SAMPLER_REJECTION);
    return 0;
}

static bool draw_indexes(Call *call, size_t n, size_t size, uint32_t *indexes) {
    Task *task = call->task;
    const bool replace = arg_boolean(call, "replace");
    const Column *prob = arg_object(call, "prob");
    if (prob && prob->length != n)
        return fail(task, "'prob' has %zu elements, but there are %zu to draw from", prob->length,
                    n);
    if (size == 0) return true;
    if (prob)
        return sample_with_weights(task, main_stream(), prob->values, n, size, replace, indexes);
    if (!replace) return sample_without_replacement(task, main_stream(), n, size, indexes);
    sample_with_replacement(main_stream(), n, size, indexes);
    return true;
}

static int sample(Call *call) {
    Task *task = call->task;
    const Column *from = arg_object(call, "x");
    if (from && lua_type(call->L, arg_slot(call, "x")) == LUA_TNUMBER)
        return fail(task, "'x' must be a vector or a whole number, 0 or more, not %s",
                    isnan(*from->values) ? "NA" : lua_tostring(call->L, arg_slot(call, "x")));
    const size_t n = from ? from->length : arg_count(call, "x");
    const size_t size = arg_given(call, "size") ? arg_count(call, "size") : n;
    if (size > 0 && n == 0) return fail(task, "there is nothing to draw from");
    if (size > n && !arg_boolean(call, "replace"))
        return fail(task, "cannot draw %zu from %zu without replace=true", size, n);
    uint32_t *indexes = NEW(task, uint32_t, size);
    if (!indexes || !draw_indexes(call, n, size, indexes)) return 0;
    return push_vector(call->L, from ? column_rows(task, from, indexes, size)
                                     : column_of_positions(task, indexes, size));
}

static FamilyArgument family_argument(const Call *call, size_t index) {
    const Argument *argument = &call->arguments.values[index];
    const Column *column = argument->object;
    return (FamilyArgument){call->arguments.signature->parameters[index].name,
                            column ? column->values : &argument->number,
                            column ? column->length : 1};
}

/* The positional parameters are x or n, and then the family's. */
static FamilyRequest family_request(const Call *call) {
    FamilyRequest request = *(const FamilyRequest *)call->function->data;
    for (size_t k = 1; k < call->arguments.signature->positional; k++)
        request.parameters[k - 1] = family_argument(call, k);
    return request;
}

static int draw_values(Call *call) {
    const FamilyRequest request = family_request(call);
    Column *result = column_new(call->task, COLUMN_NUMBER, arg_count(call, "n"));
    if (!result || !evaluate_family(call->task, &request, result->values, result->length)) return 0;
    return push_vector(call->L, result);
}

static int compute_values(Call *call) {
    FamilyRequest request = family_request(call);
    request.x = family_argument(call, 0);
    request.lower_tail = arg_boolean(call, "lower_tail");
    request.log = arg_boolean(call, "log");
    const size_t given = call->arguments.signature->positional;
    size_t length = request.x.count;
    for (size_t k = 1; k < given && length == 1; k++) length = request.parameters[k - 1].count;
    Column *result = column_new(call->task, COLUMN_NUMBER, length);
    if (!result || !evaluate_family(call->task, &request, result->values, length)) return 0;
    const Column *x = call->arguments.values[0].object;
    if (x->length == length) result->names = retain(x->names);
    return push_like_arguments(call, result, call->arguments.values, given);
}

#define REQUEST(of, what)                                                                          \
    .data = &(const FamilyRequest) {                                                               \
        .family = of, .function = what                                                             \
    }
#define TAIL_OPTIONS ", *, lower_tail: boolean = true, log: boolean = false"

/* clang-format off */
#define DRAWS(name, family, parameters)                                                            \
    {"r" name, "n: count, " parameters, draw_values, REQUEST(family, DRAW)}
#define CURVES(name, family, parameters)                                                           \
    {"d" name, "x: numbers, " parameters ", *, log: boolean = false", compute_values,              \
     REQUEST(family, DENSITY)},                                                                    \
    {"p" name, "q: numbers, " parameters TAIL_OPTIONS, compute_values,                             \
     REQUEST(family, PROBABILITY)},                                                                \
    {"q" name, "p: numbers, " parameters TAIL_OPTIONS, compute_values, REQUEST(family, QUANTILE)}
#define DRAWS_AND_CURVES(name, family, parameters)                                                 \
    DRAWS(name, family, parameters), CURVES(name, family, parameters)
/* clang-format on */

static const Function functions[] = {
    {"set_seed", "seed: integer, *, sampler: 'rejection'|'rounding' = 'rejection'",
     .body = seed_stream},
    {"sample", "x: count|vector, size: count?, replace: boolean = false, *, prob: numbers?",
     .body = sample},
    DRAWS("unif", FAMILY_UNIFORM, "min: numbers = 0, max: numbers = 1"),
    DRAWS("exp", FAMILY_EXPONENTIAL, "rate: numbers = 1"),
    DRAWS("pois", FAMILY_POISSON, "lambda: numbers"),
    DRAWS_AND_CURVES("norm", FAMILY_NORMAL, "mean: numbers = 0, sd: numbers = 1"),
    DRAWS_AND_CURVES("t", FAMILY_T, "df: numbers"),
    DRAWS_AND_CURVES("chisq", FAMILY_CHISQ, "df: numbers"),
    DRAWS_AND_CURVES("binom", FAMILY_BINOMIAL, "size: numbers, prob: numbers"),
    CURVES("f", FAMILY_F, "df1: numbers, df2: numbers"),
    {0},
};

void open_random(lua_State *L) {
    define_functions(L, functions);
}
