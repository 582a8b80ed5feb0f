/* Nearest neighbours among several predictors. One search for each row serves every k. */
#include "base/parallel.h"
#include "base/progress.h"
#include "models/kd_tree.h"
#include "models/knn.h"
#include "models/sites.h"
#include "resample/moments.h"

enum { BLOCK_ROWS = 256, MOST_CHUNKS = 64, LEAST_DEFAULT_REACH = 200 };

typedef struct Space {
    Sites sites;
    double *scale; /* multiplies each predictor; 0 for a constant */
    ColumnStatus *status;
    const KdTree *tree; /* of the sites */
} Space;

/* Unstandardised predictors share one scale, which only keeps their squares in range. */
static bool set_scale(Task *task, const Path *path, Space *space) {
    const NeighbourSettings *settings = path->method->settings;
    const size_t p = path->sample->problem->columns;
    /* Distances do not depend on the origin, so spreads are about the mean even after `- 1`. */
    Design design = *path->sample->problem->design;
    Problem problem = *path->sample->problem;
    Sample sample = *path->sample;
    design.intercept = true;
    problem.design = &design;
    sample.problem = &problem;
    Spread spread;
    if (!sample_spread(task, &sample, &spread)) return false;
    double largest = 0;
    for (size_t j = 0; j < p; j++) largest = fmax(largest, spread.squares[j]);
    for (size_t j = 0; j < p; j++) {
        const double squares = settings->standardize ? spread.squares[j] : largest;
        space->status[j] = spread.squares[j] > 0 ? COLUMN_USED : COLUMN_CONSTANT;
        space->scale[j] = spread.squares[j] > 0 ? sqrt(sample.weight / squares) : 0;
    }
    return true;
}

static Space *make_space(Task *task, const Path *path) {
    const Problem *problem = path->sample->problem;
    Space space = {.scale = NEW(task, double, problem->columns),
                   .status = NEW(task, ColumnStatus, problem->columns)};
    if (failed(task) || !find_sites(task, path, &space.sites) || !set_scale(task, path, &space))
        return NULL;
    const Dense points = dense_new(task, space.sites.count, problem->columns);
    for (size_t j = 0; points.data && j < points.columns; j++)
        for (size_t s = 0; s < points.rows; s++)
            AT(points, s, j) =
                space.scale[j] * problem->x[j][space.sites.rows[space.sites.first[s]]];
    space.tree = points.data ? kd_tree_new(task, points) : NULL;
    return space.tree ? NEW_COPY(task, Space, &space, 1) : NULL;
}

/* The first sites in order of distance, and their totals. */
typedef struct Neighbourhood {
    size_t sites;
    double weight, sum;
} Neighbourhood;

/* One thread's view from one row. */
typedef struct Ranking {
    const Path *path;
    const Space *space;
    size_t most; /* the largest k of the candidates */
    double *query;
    KdSearch search;
    Neighbourhood *by_k; /* from k = 1 */
} Ranking;

static bool start_ranking(Task *task, const Path *path, Range candidates, Ranking *ranking) {
    *ranking = (Ranking){path, path->state};
    for (size_t k = 0; k < candidates.count; k++)
        ranking->most = max_size(ranking->most, neighbour_count(path, candidates.first + k));
    ranking->query = NEW(task, double, path->sample->problem->columns);
    ranking->by_k = NEW(task, Neighbourhood, ranking->most + UINT8_MAX);
    return kd_search_new(task, ranking->space->tree, &ranking->search);
}

static void take_site(const Ranking *ranking, Neighbourhood *near) {
    const Sites *sites = &ranking->space->sites;
    const size_t site = ranking->search.found[near->sites++].point;
    near->weight += sites->weight[site];
    near->sum += sites->weight[site] * sites->y[site];
}

/* Fills by_k as far as the largest k and `extra` more. */
static void rank_from(Ranking *ranking, const Design *design, size_t row, size_t extra) {
    double magnitude = 0;
    for (size_t j = 0; j < design->columns; j++) {
        ranking->query[j] = ranking->space->scale[j] * design->x[j][row];
        magnitude += fabs(ranking->query[j]);
    }
    const size_t wanted = ranking->most + extra;
    const KdSearch *search = &ranking->search;
    kd_find(ranking->space->tree, ranking->query, magnitude, wanted, &ranking->search);
    Neighbourhood near = {0};
    for (size_t k = 1; k <= wanted; k++) {
        if (near.weight < (double)k && near.sites < search->count) {
            const double distance = search->found[near.sites].distance;
            const double reach = distance + tie_margin(magnitude, distance);
            while (near.sites < search->count && search->found[near.sites].distance <= reach)
                take_site(ranking, &near);
        }
        ranking->by_k[k - 1] = near;
    }
}

static const Neighbourhood *neighbourhood(const Ranking *ranking, size_t candidate, size_t extra) {
    return &ranking->by_k[neighbour_count(ranking->path, candidate) + extra - 1];
}

/* Without its c copies, a row's k nearest are the k + c nearest with them, less those copies. */
static double left_out(const Ranking *ranking, size_t candidate, Member member) {
    const Neighbourhood *near = neighbourhood(ranking, candidate, (size_t)member.count);
    if (near->weight <= member.count) return NAN;
    return (near->sum - member.count * member.y) / (near->weight - member.count);
}

typedef struct MeasureJob {
    const Path *path;
    size_t chunk_sites;
    Measures *measures; /* for each chunk and candidate */
} MeasureJob;

static void measure_site(Ranking *ranking, size_t site, Measures *measures) {
    const Path *path = ranking->path;
    const Sites *sites = &ranking->space->sites;
    const size_t first = sites->first[site],
                 end = wants_press(path) ? sites->first[site + 1] : first;
    rank_from(ranking, path->sample->problem->design, sites->rows[first],
              (size_t)fmin(sites->weight[site], UINT8_MAX));
    for (size_t k = 0; k < path->count; k++) {
        const Neighbourhood *near = neighbourhood(ranking, k, 0);
        const double residual = sites->y[site] - near->sum / near->weight;
        measures[k].df += sites->weight[site] / near->weight;
        measures[k].rss += sites->weight[site] * residual * residual;
    }
    for (size_t i = first; i < end; i++) {
        const Member member = member_of(sites, site, i);
        for (size_t k = 0; k < path->count; k++)
            add_left_out(&measures[k], member, left_out(ranking, k, member));
    }
}

static bool measure_chunk(Task *task, size_t chunk, void *context) {
    const MeasureJob *job = context;
    Ranking ranking;
    if (!start_ranking(task, job->path, (Range){0, job->path->count}, &ranking)) return false;
    const size_t count = ranking.space->sites.count;
    const size_t end = min_size(count, (chunk + 1) * job->chunk_sites);
    for (size_t site = chunk * job->chunk_sites; site < end && keep_going(task); site++)
        measure_site(&ranking, site, job->measures + chunk * job->path->count);
    progress_report(task, "neighbours", (double)end / (double)count);
    return !failed(task);
}

static bool measure(Task *task, Path *path, const Sites *sites) {
    MeasureJob job = {path, max_size(BLOCK_ROWS, block_count(sites->count, MOST_CHUNKS))};
    const size_t chunks = block_count(sites->count, job.chunk_sites);
    job.measures = NEW_ZEROS(task, Measures, chunks * path->count);
    if (!parallel_for(task, chunks, measure_chunk, &job)) return false;
    for (size_t i = path->count; i < chunks * path->count; i++) {
        Measures *total = &job.measures[i % path->count];
        total->df += job.measures[i].df;
        total->rss += job.measures[i].rss;
        total->press += job.measures[i].press;
        total->press_squares += job.measures[i].press_squares;
    }
    return record_measures(task, path, sites, job.measures);
}

static bool knn_space_fit(Task *task, Path *path, Grid grid) {
    if (!path->state) path->state = make_space(task, path);
    const Space *space = path->state;
    const size_t most = max_size(LEAST_DEFAULT_REACH, (size_t)sqrt((double)path->sample->size));
    if (!space || !set_neighbour_grid(task, path, grid, most)) return false;
    path->status = space->status;
    return !wants_measures(path) || measure(task, path, &space->sites);
}

typedef enum { WANT_FIT, WANT_VARIANCE, WANT_LEVERAGE, WANT_LEFT_OUT, WANT_WEIGHTS } Wanted;

typedef struct RowJob {
    const Path *path;
    Range candidates;
    const Design *design;
    Rows rows;
    Wanted wanted;
    Dense out;
} RowJob;

static double value_at(const Ranking *ranking, Wanted wanted, size_t candidate, size_t row) {
    const Sample *sample = ranking->path->sample;
    const Neighbourhood *near = neighbourhood(ranking, candidate, 0);
    const double level = ranking->space->sites.level;
    if (wanted == WANT_FIT) return level + near->sum / near->weight;
    if (wanted == WANT_VARIANCE) return 1 / near->weight;
    const Member member = {sample->counts[row], sample->problem->y[0][row] - level};
    if (wanted == WANT_LEVERAGE) return member.count / near->weight;
    return level + left_out(ranking, candidate, member);
}

static void write_weights(const Ranking *ranking, size_t candidate, Dense out, size_t place) {
    const Sites *sites = &ranking->space->sites;
    const Neighbourhood *near = neighbourhood(ranking, candidate, 0);
    for (size_t rank = 0; rank < near->sites; rank++) {
        const size_t site = ranking->search.found[rank].point;
        for (size_t i = sites->first[site]; i < sites->first[site + 1]; i++)
            AT(out, place, sites->rows[i]) = member_of(sites, site, i).count / near->weight;
    }
}

static bool answer_block(Task *task, size_t block, void *context) {
    const RowJob *job = context;
    Ranking ranking;
    if (!start_ranking(task, job->path, job->candidates, &ranking)) return false;
    const size_t end = min_size(job->rows.count, (block + 1) * BLOCK_ROWS);
    for (size_t i = block * BLOCK_ROWS; i < end && keep_going(task); i++) {
        const size_t row = row_at(job->rows, i);
        rank_from(&ranking, job->design, row,
                  job->wanted == WANT_LEFT_OUT ? job->path->sample->counts[row] : 0);
        if (job->wanted == WANT_WEIGHTS)
            write_weights(&ranking, job->candidates.first, job->out, i);
        else
            for (size_t k = 0; k < job->candidates.count; k++)
                AT(job->out, i, k) =
                    value_at(&ranking, job->wanted, job->candidates.first + k, row);
    }
    return !failed(task);
}

static bool answer(Task *task, RowJob job) {
    return parallel_for(task, block_count(job.rows.count, BLOCK_ROWS), answer_block, &job);
}

static bool predict(Task *task, const Path *path, Range candidates, const Design *design, Rows rows,
                    Dense out) {
    return answer(task, (RowJob){path, candidates, design, rows, WANT_FIT, out});
}

static bool leverage(Task *task, const Path *path, Range candidates, Rows rows, Dense out) {
    const Design *design = path->sample->problem->design;
    return answer(task, (RowJob){path, candidates, design, rows, WANT_LEVERAGE, out});
}

static bool leave_out(Task *task, const Path *path, Range candidates, Rows rows, Dense out) {
    const Design *design = path->sample->problem->design;
    return answer(task, (RowJob){path, candidates, design, rows, WANT_LEFT_OUT, out});
}

static bool smoother_weights(Task *task, const Path *path, size_t candidate, const Design *design,
                             Rows rows, Dense out) {
    return answer(task, (RowJob){path, {candidate, 1}, design, rows, WANT_WEIGHTS, out});
}

static bool variance(Task *task, const Path *path, size_t candidate, const Design *design,
                     Rows rows, double *out) {
    return answer(
        task,
        (RowJob){
            path, {candidate, 1}, design, rows, WANT_VARIANCE, dense_view(out, rows.count, 1)});
}

const Fitter knn_space_fitter = {.can_interpolate = true,
                                 .prepare = order_rows,
                                 .fit = knn_space_fit,
                                 .predict = predict,
                                 .leverage = leverage,
                                 .leave_out = leave_out,
                                 .smoother_weights = smoother_weights,
                                 .variance = variance};
