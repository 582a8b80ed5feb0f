#include "models/net_path.h"

#include <string.h>

#include "base/sort.h"

static bool order_grid(Task *task, const NetPath *net_path, Grid grid) {
    const Method *method = net_path->path->method;
    const bool descending = method->learner->tuning[method->tuning.option].larger_is_simpler;
    memcpy(net_path->path->values, grid.values, grid.count * sizeof *grid.values);
    for (size_t k = 1; k < grid.count; k++)
        if ((grid.values[k] < grid.values[k - 1]) != descending)
            return sort_rows(task, grid.values, net_path->order, grid.count,
                             descending ? DESCENDING : ASCENDING);
    return true;
}

bool net_path_begin(Task *task, NetPath *net_path, Path *path, Grid grid, size_t default_count) {
    const Problem *problem = path->sample->problem;
    const size_t count = grid.count ? grid.count : default_count;
    *net_path = (NetPath){.path = path,
                          .order = NEW(task, uint32_t, count),
                          .separated = NEW_ZEROS(task, bool, count),
                          .rss = dense_new(task, count, problem->responses),
                          .df = dense_zeros(task, count, problem->responses)};
    path->coefficients = dense_new(task, problem->columns + 1, count * problem->responses);
    if (!path_allocate(task, path, count) || !net_columns(task, path, &net_path->columns))
        return false;
    path->status = net_path->columns.status;
    path->separated = net_path->separated;
    for (size_t k = 0; k < count; k++) net_path->order[k] = (uint32_t)k;
    return grid.count == 0 || order_grid(task, net_path, grid);
}

bool net_path_record(Task *task, const NetPath *net_path, Net *net, size_t candidate) {
    const Path *path = net_path->path;
    const size_t responses = net_path->rss.columns;
    net_coefficients(net, dense_column(path->coefficients, candidate * responses + net->response));
    AT(net_path->rss, candidate, net->response) = net->rss;
    if (net->separated) net_path->separated[candidate] = true;
    return path->purpose == PURPOSE_SCORE ||
           net_df(task, net, &AT(net_path->df, candidate, net->response));
}

void net_path_end(const NetPath *net_path, size_t count) {
    Path *path = net_path->path;
    const size_t responses = net_path->rss.columns;
    path->count = count;
    path->coefficients.columns = count * responses;
    for (size_t k = 0; k < count; k++) {
        for (size_t r = 0; r < responses; r++) {
            path->rss[k] += AT(net_path->rss, k, r);
            path->df[k] += AT(net_path->df, k, r);
        }
        path->df[k] /= (double)responses;
    }
}
