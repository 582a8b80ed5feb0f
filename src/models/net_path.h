/* Fills in a Path with fits of the elastic net. */
#pragma once

#include "models/net.h"

typedef struct NetPath {
    Path *path;
    NetColumns columns;
    uint32_t *order; /* of the candidates, from the simplest */
    bool *separated;
    Dense rss, df; /* a row for each candidate and a column for each response */
} NetPath;

/* For the user's grid; or if it is empty, for `default_count` values that the caller will set, from
 * the simplest. */
bool net_path_begin(Task *task, NetPath *net_path, Path *path, Grid grid, size_t default_count);

/* Records the net as it stands as a candidate. */
bool net_path_record(Task *task, const NetPath *net_path, Net *net, size_t candidate);

/* Keeps the first `count` candidates. The RSS is summed over the responses, and df averaged. */
void net_path_end(const NetPath *net_path, size_t count);
