#include "expr/operations.h"

#include <string.h>

#include "base/parallel.h"
#include "base/sort.h"
#include "expr/factors.h"

/* Threads pay for themselves sooner when each element needs a call to the maths library. */
enum { BLOCK = 1 << 14, THREADED_COSTLY = 1 << 15, THREADED_CHEAP = 1 << 19 };

typedef enum { ARITHMETIC, COSTLY_ARITHMETIC, COMPARISON, LOGIC } Family;

typedef struct Description {
    const char *name;
    Family family;
    const char *alias;
} Description;

static const Description unaries[UNARY_NONE] = {
    [UNARY_NEGATE] = {"-", ARITHMETIC, NULL},       [UNARY_NOT] = {"not", LOGIC, NULL},
    [UNARY_IS_NA] = {"is_na", COMPARISON, NULL},    [UNARY_LOG] = {"log", COSTLY_ARITHMETIC, NULL},
    [UNARY_EXP] = {"exp", COSTLY_ARITHMETIC, NULL}, [UNARY_SQRT] = {"sqrt", ARITHMETIC, NULL},
    [UNARY_ABS] = {"abs", ARITHMETIC, NULL},        [UNARY_SIN] = {"sin", COSTLY_ARITHMETIC, NULL},
    [UNARY_COS] = {"cos", COSTLY_ARITHMETIC, NULL}, [UNARY_ROUND] = {"round", ARITHMETIC, NULL},
    [UNARY_FLOOR] = {"floor", ARITHMETIC, NULL},    [UNARY_CEILING] = {"ceiling", ARITHMETIC, NULL},
};

static const Description binaries[BINARY_NONE] = {
    [BINARY_ADD] = {"+", ARITHMETIC, NULL},
    [BINARY_SUBTRACT] = {"-", ARITHMETIC, NULL},
    [BINARY_MULTIPLY] = {"*", ARITHMETIC, NULL},
    [BINARY_DIVIDE] = {"/", ARITHMETIC, NULL},
    [BINARY_POWER] = {"^", COSTLY_ARITHMETIC, NULL},
    [BINARY_MODULO] = {"%", COSTLY_ARITHMETIC, NULL},
    [BINARY_FLOOR_DIVIDE] = {"//", ARITHMETIC, NULL},
    [BINARY_LOG] = {"log", COSTLY_ARITHMETIC, NULL},
    [BINARY_ROUND] = {"round", COSTLY_ARITHMETIC, NULL},
    [BINARY_EQ] = {"==", COMPARISON, "eq"},
    [BINARY_NE] = {"~=", COMPARISON, "ne"},
    [BINARY_LT] = {"<", COMPARISON, "lt"},
    [BINARY_LE] = {"<=", COMPARISON, "le"},
    [BINARY_GT] = {">", COMPARISON, "gt"},
    [BINARY_GE] = {">=", COMPARISON, "ge"},
    [BINARY_AND] = {"and", LOGIC, NULL},
    [BINARY_OR] = {"or", LOGIC, NULL},
};

static size_t find_description(const Description *table, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(table[i].name, name) == 0 || (table[i].alias && !strcmp(table[i].alias, name)))
            return i;
    return count;
}

Unary find_unary(const char *name) {
    return (Unary)find_description(unaries, UNARY_NONE, name);
}

Binary find_binary(const char *name) {
    return (Binary)find_description(binaries, BINARY_NONE, name);
}

bool require_numbers(Task *task, const Column *x, const char *user) {
    if (x->kind != COLUMN_FACTOR) return true;
    if (x->doubt) return fail(task, "%s needs numbers, not text: %s", user, x->doubt->items[0]);
    return fail(task, "%s needs numbers, not text (%s)", user,
                quoted_list(task, x->levels->items, x->levels->count));
}

bool require_truth(Task *task, const Column *x, const char *user) {
    if (x->kind == COLUMN_FACTOR) return fail(task, "'%s' needs true or false, not text", user);
    for (size_t i = 0; x->kind == COLUMN_NUMBER && i < x->length; i++)
        if (x->values[i] != 0 && x->values[i] != 1 && !isnan(x->values[i]))
            return fail(task, "'%s' needs true or false, not %g", user, x->values[i]);
    return true;
}

static bool accepts(Task *task, const Description *operation, const Column *x) {
    if (operation->family == LOGIC) return require_truth(task, x, operation->name);
    if (operation->family == COMPARISON || x->kind != COLUMN_FACTOR) return true;
    const char *user = text_format(task, "'%s'", operation->name);
    return user && require_numbers(task, x, user);
}

/* An uninitialised result of the operands' common length, with the names of the first that fits. */
static Column *new_result(Task *task, ColumnKind kind, const Column *const *operands,
                          size_t count) {
    size_t length = 1;
    for (size_t i = 0; i < count; i++) {
        const size_t own = operands[i]->length;
        if (length == 1) length = own;
        if (own == 1 || own == length) continue;
        fail(task, "the vectors have different lengths, %zu and %zu", length, own);
        return NULL;
    }
    Column *result = column_new(task, kind, length);
    for (size_t i = 0; result && !result->names && i < count; i++)
        if (operands[i]->length == length) result->names = retain(operands[i]->names);
    return result;
}

typedef struct Job {
    Unary unary; /* or UNARY_NONE, for a binary operation */
    Binary binary;
    const Column *a, *b;
    Column *result;
} Job;

static Operand operand_from(const Column *column, size_t start) {
    const bool is_scalar = column->length == 1;
    return (Operand){column->values + (is_scalar ? 0 : start), is_scalar};
}

static bool compute_block(Task *task, size_t index, void *context) {
    (void)task;
    const Job *job = context;
    const size_t start = index * BLOCK, count = min_size(BLOCK, job->result->length - start);
    double *out = job->result->values + start;
    if (job->unary != UNARY_NONE)
        unary_numbers(job->unary, job->a->values + start, out, count);
    else
        binary_numbers(job->binary, operand_from(job->a, start), operand_from(job->b, start), out,
                       count);
    return true;
}

static Column *compute(Task *task, const Description *operation, Job job) {
    if (!accepts(task, operation, job.a) || (job.b && !accepts(task, operation, job.b)))
        return NULL;
    const bool gives_truth = operation->family == COMPARISON || operation->family == LOGIC;
    job.result = new_result(task, gives_truth ? COLUMN_BOOLEAN : COLUMN_NUMBER,
                            (const Column *[]){job.a, job.b}, job.b ? 2 : 1);
    if (!job.result) return NULL;
    const size_t length = job.result->length;
    const size_t enough = operation->family == COSTLY_ARITHMETIC ? THREADED_COSTLY : THREADED_CHEAP;
    const bool ok = length <= BLOCK
                        ? compute_block(task, 0, &job)
                        : parallel_for_if(task, length >= enough, block_count(length, BLOCK),
                                          compute_block, &job);
    return ok ? job.result : NULL;
}

VECTORISED_EXACT static size_t count_negative(const double *values, size_t count) {
    size_t negative = 0;
    for (size_t i = 0; i < count; i++) negative += values[i] < 0;
    return negative;
}

static void warn_of_negatives(Task *task, const char *function, const Column *x) {
    const size_t count = count_negative(x->values, x->length);
    if (count)
        warning(task, "%s gives NA for %zu negative number%s", function, count, plural(count));
}

Column *apply_unary(Task *task, Unary operation, const Column *x) {
    if (operation == UNARY_LOG || operation == UNARY_SQRT)
        warn_of_negatives(task, unaries[operation].name, x);
    return compute(task, &unaries[operation], (Job){.unary = operation, .a = x});
}

/* Text may meet numbers or booleans if it spells some, as factor(cyl) does. */
static bool match_as_text(Task *task, const Column *text, const Column **other) {
    if ((*other)->kind == COLUMN_FACTOR) return true;
    const bool is_boolean = (*other)->kind == COLUMN_BOOLEAN;
    const Names *levels = text->levels;
    bool spells_one = levels->count == 0;
    for (size_t i = 0; i < levels->count && !spells_one; i++) {
        const char *level = levels->items[i];
        spells_one = is_boolean ? strcmp(level, "true") == 0 || strcmp(level, "false") == 0
                                : !isnan(spelled_number(level));
    }
    if (!(*other = as_factor(task, *other))) return false;
    return spells_one || (*other)->levels->count == 0 ||
           fail(task, "cannot compare text (%s) with %s",
                quoted_list(task, levels->items, levels->count),
                is_boolean ? "true or false" : "a number");
}

/* Turns both into codes of one set of levels, if either is text. */
static bool align_for_equality(Task *task, const Column **a, const Column **b) {
    if ((*a)->kind != COLUMN_FACTOR && (*b)->kind != COLUMN_FACTOR) return true;
    return ((*a)->kind == COLUMN_FACTOR ? match_as_text(task, *a, b)
                                        : match_as_text(task, *b, a)) &&
           unite_levels(task, a, b);
}

/* The same, with codes in the order that apply_binary() promises. */
static bool align_for_order(Task *task, const Column **a, const Column **b) {
    if ((*a)->kind != COLUMN_FACTOR || (*b)->kind != COLUMN_FACTOR)
        return require_numbers(task, *a, "a comparison with a number") &&
               require_numbers(task, *b, "a comparison with a number");
    const bool b_leads = (*b)->levels->count > (*a)->levels->count;
    const Names *order = b_leads ? (*b)->levels : (*a)->levels;
    if (!(b_leads ? unite_levels(task, b, a) : unite_levels(task, a, b))) return false;
    const Names *united = (*a)->levels;
    return united->count == order->count || levels_are_alphabetical(united) ||
           fail(task, "'%s' has no place in the order of the levels %s",
                united->items[order->count], quoted_list(task, order->items, order->count));
}

Column *apply_binary(Task *task, Binary operation, const Column *a, const Column *b) {
    const Description *description = &binaries[operation];
    if (description->family == COMPARISON) {
        const bool is_equality = operation == BINARY_EQ || operation == BINARY_NE;
        if (!(is_equality ? align_for_equality : align_for_order)(task, &a, &b)) return NULL;
    }
    if (operation == BINARY_LOG) warn_of_negatives(task, "log", a);
    return compute(task, description, (Job){UNARY_NONE, operation, a, b, NULL});
}

Column *apply_is_in(Task *task, const Column *x, const Column *set) {
    if (!align_for_equality(task, &x, &set)) return NULL;
    double *sorted = NEW_COPY(task, double, set->values, set->length);
    Column *result = new_result(task, COLUMN_BOOLEAN, &x, 1);
    if (!sorted || !result || !sort_numbers(task, sorted, set->length, ASCENDING)) return NULL;
    const bool has_missing = set->length && isnan(sorted[set->length - 1]);
    for (size_t i = 0; i < x->length; i++) {
        const double value = x->values[i];
        const size_t place = count_below(sorted, set->length, value);
        result->values[i] =
            isnan(value) ? has_missing : place < set->length && sorted[place] == value;
    }
    return result;
}

Column *apply_ifelse(Task *task, const Column *test, const Column *yes, const Column *no) {
    if (!require_truth(task, test, "ifelse") || !unite_kinds(task, &yes, &no)) return NULL;
    Column *result = new_result(task, yes->kind, (const Column *[]){test, yes, no}, 3);
    if (!result) return NULL;
    result->levels = retain(yes->levels);
    const size_t test_step = test->length != 1, yes_step = yes->length != 1,
                 no_step = no->length != 1;
    for (size_t i = 0; i < result->length; i++) {
        /* A table, since a branch on the test would be mispredicted. */
        const double choices[] = {no->values[i * no_step], yes->values[i * yes_step], NAN};
        const double truth = test->values[i * test_step];
        result->values[i] = choices[(truth > 0) + 2 * (truth != truth)];
    }
    return result;
}
