#include "models/selection.h"

#include <math.h>
#include <string.h>

#include "formula/expansion.h"
#include "resample/moments.h"

typedef struct State {
    const SearchUnits *units;
    const Subset *subsets;
} State;

bool *named_units(Task *task, const Design *design, const SearchUnits *units, const Names *names) {
    bool *columns = NEW_ZEROS(task, bool, design->columns);
    bool *named = NEW_ZEROS(task, bool, units->count);
    for (size_t i = 0; names && i < names->count && !failed(task); i++)
        design_mark_columns(task, design, names->items[i], columns);
    if (failed(task)) return NULL;
    for (size_t j = 0; j < design->columns; j++)
        named[units->are_terms ? design->term_of[j] : j] |= columns[j];
    return named;
}

bool read_units(Task *task, const Design *design, const Arguments *arguments, SearchUnits *units) {
    const bool are_terms = argument_is(arguments, "unit", "term");
    const Names *names = are_terms ? design->terms : design->names;
    *units = (SearchUnits){names->count, names, are_terms,
                           .first = NEW_ZEROS(task, size_t, names->count + 1)};
    if (failed(task)) return false;
    for (size_t j = 0; j < design->columns; j++)
        units->first[(are_terms ? design->term_of[j] : j) + 1]++;
    for (size_t u = 0; u < units->count; u++) units->first[u + 1] += units->first[u];
    units->forced = named_units(task, design, units, argument(arguments, "force")->object);
    return units->forced || fail_within(task, "in 'force'");
}

size_t count_flags(const bool *flags, size_t count) {
    size_t set = 0;
    for (size_t i = 0; i < count; i++) set += flags[i];
    return set;
}

SizeLimits size_limits(const SearchUnits *units) {
    return (SizeLimits){count_flags(units->forced, units->count), units->count,
                        units->are_terms ? "the number of forced terms"
                                         : "the number of forced columns",
                        units->are_terms ? "the number of terms" : "the number of columns"};
}

bool check_sizes(Task *task, Grid grid, SizeLimits limits) {
    for (size_t k = 0; k < grid.count; k++) {
        const double size = grid.values[k];
        if (size < (double)limits.least)
            return fail(task, "size %g is less than %s, %zu", size, limits.why_least, limits.least);
        if (size > (double)limits.most)
            return fail(task, "size %g is more than %s, %zu", size, limits.why_most, limits.most);
    }
    return true;
}

size_t most_columns(const SearchUnits *units, const Tuning *tuning, SizeLimits limits) {
    double size = tuning->grid.count && !tuning->fixed ? 0 : INFINITY;
    for (size_t k = 0; k < tuning->grid.count; k++) size = fmax(size, tuning->grid.values[k]);
    size_t widest = 0;
    for (size_t unit = 0; unit < units->count; unit++)
        widest = max_size(widest, unit_width(units, unit));
    return max_size(1, (size_t)fmin(size, (double)limits.most) * widest);
}

void warn_of_size(Task *task, const Path *path, double size, size_t nearest) {
    if (path->purpose == PURPOSE_SHOW && size != (double)nearest)
        warning(task,
                "the search ends at size %zu, as any more would be constant or aliased on these "
                "rows; that size stands in for larger ones",
                nearest);
}

bool subset_keep_coefficients(Task *task, const SearchUnits *units, const double *all,
                              Subset *subset) {
    size_t count = 1;
    for (size_t k = 0; k < subset->size; k++) count += unit_width(units, subset->units[k]);
    double *kept = NEW(task, double, count);
    if (!kept) return false;
    subset->coefficients = kept;
    *kept++ = all[0];
    for (size_t k = 0; k < subset->size; k++)
        for (size_t j = units->first[subset->units[k]]; j < units->first[subset->units[k] + 1]; j++)
            *kept++ = all[j + 1];
    return true;
}

bool subset_coefficients(Task *task, const Path *path, Range candidates, Dense out) {
    (void)task;
    const State *state = path->state;
    const size_t *first = state->units->first;
    for (size_t c = 0; c < candidates.count; c++) {
        const Subset *subset = &state->subsets[candidates.first + c];
        const double *kept = subset->coefficients;
        double *all = memset(dense_column(out, c), 0, out.rows * sizeof *all);
        all[0] = *kept++;
        for (size_t k = 0; k < subset->size; k++)
            for (size_t j = first[subset->units[k]]; j < first[subset->units[k] + 1]; j++)
                all[j + 1] = *kept++;
    }
    return true;
}

static const char *const *unit_names(Task *task, const SearchUnits *units, const Subset *subset) {
    const char **names = NEW(task, const char *, subset->size);
    for (size_t k = 0; names && k < subset->size; k++)
        names[k] = units->names->items[subset->units[k]];
    return names;
}

Names *subset_selection(Task *task, const Path *path, size_t candidate) {
    const State *state = path->state;
    const Subset *subset = &state->subsets[candidate];
    const char *const *names = unit_names(task, state->units, subset);
    return names ? names_new(task, names, subset->size) : NULL;
}

const char *subset_text(Task *task, const Design *design, const SearchUnits *units,
                        const Subset *subset) {
    const char *const *names = unit_names(task, units, subset);
    return names ? sum_text(task, names, subset->size, design->intercept) : NULL;
}

void path_add_column(Path *path, PathColumn column) {
    size_t c = 0;
    while (path->columns[c].name) c++;
    path->columns[c] = column;
}

static bool add_terms_column(Task *task, Path *path) {
    const State *state = path->state;
    const char **terms = NEW(task, const char *, path->count);
    for (size_t k = 0; !failed(task) && k < path->count; k++)
        terms[k] =
            subset_text(task, path->sample->problem->design, state->units, &state->subsets[k]);
    path_add_column(path, (PathColumn){"terms", .text = terms});
    return !failed(task);
}

static bool add_r2_columns(Task *task, Path *path, double total) {
    double *r2 = NEW(task, double, path->count), *adjusted = NEW(task, double, path->count);
    if (failed(task)) return false;
    const double n = (double)path->sample->size,
                 intercept = path->sample->problem->design->intercept;
    for (size_t k = 0; k < path->count; k++) {
        const double unexplained = total > 0 ? path->rss[k] / total : NAN;
        r2[k] = path->df[k] == intercept && total > 0 ? 0 : 1 - unexplained;
        adjusted[k] = n > path->df[k] ? 1 - (1 - r2[k]) * (n - intercept) / (n - path->df[k]) : NAN;
    }
    path_add_column(path, (PathColumn){"r2", .numbers = r2});
    path_add_column(path, (PathColumn){"adjr2", .numbers = adjusted});
    return true;
}

/* Σ (z − mean)² for each column and then the response, without a pass if the moments have them. */
static const double *sums_of_squares(Task *task, const Sample *sample) {
    Spread spread;
    if (!sample->moments) return sample_spread(task, sample, &spread) ? spread.squares : NULL;
    const Dense cross = sample->moments->cross;
    double *squares = NEW(task, double, cross.rows);
    for (size_t j = 0; squares && j < cross.rows; j++) squares[j] = AT(cross, j, j);
    return squares;
}

static bool describe_path(Task *task, Path *path) {
    const Problem *problem = path->sample->problem;
    const double *squares = sums_of_squares(task, path->sample);
    ColumnStatus *status = NEW(task, ColumnStatus, problem->columns);
    if (failed(task)) return false;
    for (size_t j = 0; j < problem->columns; j++)
        status[j] = squares[j] > 0 ? COLUMN_USED : COLUMN_CONSTANT;
    path->status = status;
    if (path->purpose != PURPOSE_SHOW) return true;
    return add_terms_column(task, path) && (problem->family == FAMILY_BINOMIAL ||
                                            add_r2_columns(task, path, squares[problem->columns]));
}

bool path_of_subsets(Task *task, Path *path, const SearchUnits *units, const Subset *subsets,
                     size_t count) {
    bool *separated = NEW(task, bool, count);
    path->state = NEW_COPY(task, State, (&(State){units, subsets}), 1);
    if (!path_allocate(task, path, count)) return false;
    for (size_t k = 0; k < count; k++) {
        path->values[k] = (double)subsets[k].size;
        path->df[k] = subsets[k].df;
        path->rss[k] = subsets[k].rss;
        separated[k] = subsets[k].separated;
    }
    path->separated = separated;
    return path->purpose == PURPOSE_SCORE || describe_path(task, path);
}
