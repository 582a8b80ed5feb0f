#include "models/curve.h"

#include "base/parallel.h"
#include "base/progress.h"
#include "base/sort.h"

enum { THREADED_WORK = 1 << 12, WEIGHTS_AT_ONCE = 1 << 20, MOST_GAPS = 4096 };

/* Beyond these, gaps and bandwidths vanish or overflow. */
static const double LEAST_RANGE = 1e-280, MOST_RANGE = 1e280;

bool require_one_predictor(Task *task, const Problem *problem) {
    if (problem->columns == 1) return true;
    if (problem->columns == 0) return fail(task, "the model needs one predictor, as in y ~ x");
    return fail(task, "the model takes one predictor, not %zu (%s); knn takes any number",
                problem->columns,
                quoted_list(task, problem->design->names->items, problem->columns));
}

static bool check_sites(Task *task, const Path *path, const Sites *sites, size_t least) {
    const char *name = variable_name(path->sample->problem, 0);
    const double range = site_range(sites);
    if (range < LEAST_RANGE || range > MOST_RANGE)
        return fail(task, "the values of '%s' are too %s to work with; rescale it", name,
                    range < 1 ? "small" : "large");
    if (is_users_fit(task, path) && sites->count < least)
        return fail(task, "the model needs %zu distinct values of '%s', but there %s only %zu",
                    least, name, sites->count == 1 ? "is" : "are", sites->count);
    return true;
}

Curve *start_curve(Task *task, Path *path, const CurveMethod *method, size_t least) {
    static const ColumnStatus constant = COLUMN_CONSTANT;
    if (path->state) return path->state;
    Curve *curve = NEW_ZEROS(task, Curve, 1);
    if (!curve || !find_sites(task, path, &curve->sites) ||
        !check_sites(task, path, &curve->sites, least))
        return NULL;
    if (curve->sites.count == 1) path->status = &constant;
    curve->method = method;
    return path->state = curve;
}

bool repeat_sites(Task *task, Curve *curve) {
    const Sites *sites = &curve->sites;
    if (sites->count == sites->sample->size) curve->repeated = sites->x;
    if (curve->repeated) return true;
    double *repeated = NEW(task, double, sites->sample->size);
    for (size_t s = 0, i = 0; repeated && s < sites->count; s++)
        for (size_t copies = (size_t)sites->weight[s]; copies > 0; copies--)
            repeated[i++] = sites->x[s];
    return (curve->repeated = repeated);
}

double site_range(const Sites *sites) {
    return sites->count > 1 ? sites->x[sites->count - 1] - sites->x[0] : 1;
}

double typical_gap(Task *task, const Sites *sites) {
    const size_t count = min_size(sites->count - 1, MOST_GAPS);
    double *gaps = NEW(task, double, count);
    if (count == 0 || !gaps) return 1;
    for (size_t i = 0; i < count; i++) {
        const size_t site = i * (sites->count - 1) / count;
        gaps[i] = sites->x[site + 1] - sites->x[site];
    }
    select_rank(gaps, count, count / 2);
    return gaps[count / 2];
}

bool geometric_path(Task *task, Path *path, double from, double to, size_t count) {
    if (!path_allocate(task, path, count)) return false;
    for (size_t k = 0; k < count; k++)
        path->values[k] = from * pow(to / from, (double)k / (double)(count - 1));
    return true;
}

void leave_out_by_formula(const Sites *sites, const OwnFit *own, size_t site) {
    for (size_t i = sites->first[site]; i < sites->first[site + 1]; i++) {
        const Member member = member_of(sites, site, i);
        own->left_out[i] =
            member.y - (member.y - own->fit[site]) / (1 - member.count * own->unit_weight[site]);
    }
}

static bool fit_at_sites(Task *task, Candidate candidate, bool leave_out, OwnFit *own) {
    const Curve *curve = curve_of(candidate);
    *own = (OwnFit){NEW(task, double, curve->sites.count), NEW(task, double, curve->sites.count),
                    leave_out ? NEW(task, double, curve->sites.sample->distinct) : NULL};
    return !failed(task) && curve->method->at_sites(task, candidate, own);
}

typedef struct MeasureJob {
    const Path *path;
    Measures *measures;
} MeasureJob;

static bool measure_candidate(Task *task, size_t index, void *context) {
    const MeasureJob *job = context;
    const Candidate candidate = {job->path, index};
    const Sites *sites = &curve_of(candidate)->sites;
    OwnFit own;
    if (!fit_at_sites(task, candidate, wants_press(job->path), &own)) return false;
    Measures total = {0};
    for (size_t s = 0; s < sites->count; s++) {
        total.df += sites->weight[s] * own.unit_weight[s];
        total.rss += sites->weight[s] * (sites->y[s] - own.fit[s]) * (sites->y[s] - own.fit[s]);
        for (size_t i = sites->first[s]; own.left_out && i < sites->first[s + 1]; i++)
            add_left_out(&total, member_of(sites, s, i), own.left_out[i]);
    }
    job->measures[index] = total;
    if (job->path->count > 1)
        progress_report(task, "smoothing", (double)(index + 1) / (double)job->path->count);
    return true;
}

bool measure_curves(Task *task, Path *path) {
    if (!wants_measures(path)) return !failed(task);
    const Sites *sites = &((const Curve *)path->state)->sites;
    MeasureJob job = {path, NEW(task, Measures, path->count)};
    return parallel_for_if(task, sites->count * path->count > THREADED_WORK, path->count,
                           measure_candidate, &job) &&
           record_measures(task, path, sites, job.measures);
}

/* Rows of a design in order of x: point i is row order[i] of those asked for. */
typedef struct Query {
    Points points;
    const uint32_t *order;
} Query;

static const double *x_of_rows(Task *task, const Design *design, Rows rows) {
    if (!rows.index) return design->x[0] + rows.first;
    double *x = NEW(task, double, rows.count);
    if (x) gather_numbers(x, design->x[0], rows.index + rows.first, rows.count);
    return x;
}

static bool sort_query(Task *task, const Path *path, const Design *design, Rows rows,
                       Query *query) {
    const double *given = x_of_rows(task, design, rows);
    double *x = NEW(task, double, rows.count);
    if (failed(task)) return false;
    const bool is_prepared = design == path->sample->problem->design && rows.count == design->rows;
    *query =
        (Query){{x, rows.count},
                is_prepared ? path->prepared : order_numbers(task, given, rows.count, ASCENDING)};
    if (query->order) gather_numbers(x, given, query->order, rows.count);
    return query->order;
}

bool curve_predict(Task *task, const Path *path, Range candidates, const Design *design, Rows rows,
                   Dense out) {
    const Curve *curve = path->state;
    const Arena mark = task_mark(task);
    double *fit = NEW(task, double, rows.count);
    Query query;
    if (!fit || !sort_query(task, path, design, rows, &query)) return false;
    for (size_t k = 0; k < candidates.count; k++) {
        if (!curve->method->fit(task, (Candidate){path, candidates.first + k}, query.points, fit))
            return false;
        for (size_t i = 0; i < rows.count; i++) {
            if (!isfinite(fit[i]))
                return fail(task, "the prediction at %s = %g overflows", design->names->items[0],
                            query.points.x[i]);
            AT(out, query.order[i], k) = curve->sites.level + fit[i];
        }
    }
    task_rewind(task, mark);
    return true;
}

bool curve_variance(Task *task, const Path *path, size_t candidate, const Design *design, Rows rows,
                    double *out) {
    if (rows.count == 0) return true;
    const Curve *curve = path->state;
    const Arena mark = task_mark(task);
    double *variance = NEW(task, double, rows.count);
    Query query;
    if (!variance || !sort_query(task, path, design, rows, &query) ||
        !curve->method->variance(task, (Candidate){path, candidate}, query.points, variance))
        return false;
    for (size_t i = 0; i < rows.count; i++) out[query.order[i]] = variance[i];
    task_rewind(task, mark);
    return true;
}

static void spread_weights(const Sites *sites, Dense unit, const uint32_t *order, Dense out) {
    for (size_t s = 0; s < sites->count; s++)
        for (size_t member = sites->first[s]; member < sites->first[s + 1]; member++) {
            const size_t row = sites->rows[member];
            for (size_t i = 0; i < unit.columns; i++)
                AT(out, order[i], row) = sites->sample->counts[row] * AT(unit, s, i);
        }
}

bool curve_weights(Task *task, const Path *path, size_t candidate, const Design *design, Rows rows,
                   Dense out) {
    const Curve *curve = path->state;
    const size_t step = max_size(1, WEIGHTS_AT_ONCE / curve->sites.count);
    for (size_t done = 0; done < rows.count; done += step) {
        const Arena mark = task_mark(task);
        const Rows part = rows_part(rows, done, step);
        const Dense unit = dense_zeros(task, curve->sites.count, part.count);
        Query query;
        if (!keep_going(task) || !sort_query(task, path, design, part, &query) ||
            !curve->method->unit_weights(task, (Candidate){path, candidate}, query.points, unit))
            return false;
        spread_weights(&curve->sites, unit, query.order,
                       dense_block(out, done, 0, part.count, out.columns));
        task_rewind(task, mark);
    }
    return true;
}

/* The leverages of the sample's rows, or with `leave_out`, their predictions without them. */
static bool at_own_rows(Task *task, Candidate candidate, bool leave_out, Rows rows, double *out) {
    const Sites *sites = &curve_of(candidate)->sites;
    const Arena mark = task_mark(task);
    double *by_row = NEW(task, double, sites->sample->problem->rows);
    OwnFit own;
    if (!fit_at_sites(task, candidate, leave_out, &own)) return false;
    for (size_t s = 0; s < sites->count; s++)
        for (size_t i = sites->first[s]; i < sites->first[s + 1]; i++)
            by_row[sites->rows[i]] = leave_out ? sites->level + own.left_out[i]
                                               : member_of(sites, s, i).count * own.unit_weight[s];
    for (size_t i = 0; i < rows.count; i++) out[i] = by_row[row_at(rows, i)];
    task_rewind(task, mark);
    return true;
}

bool curve_leverage(Task *task, const Path *path, Range candidates, Rows rows, Dense out) {
    for (size_t k = 0; k < candidates.count && !failed(task); k++)
        at_own_rows(task, (Candidate){path, candidates.first + k}, false, rows,
                    dense_column(out, k));
    return !failed(task);
}

bool curve_leave_out(Task *task, const Path *path, Range candidates, Rows rows, Dense out) {
    for (size_t k = 0; k < candidates.count && !failed(task); k++)
        at_own_rows(task, (Candidate){path, candidates.first + k}, true, rows,
                    dense_column(out, k));
    return !failed(task);
}
