#include "formula/finite.h"

#include <math.h>
#include <string.h>

#include "base/parallel.h"

enum { WORTH_THREADS = 1 << 19 };

/* Adding 1 to an exponent of all ones carries into the sign bit. */
VECTORISED_EXACT static uint64_t exponent_carries(const double *x, size_t count) {
    const uint64_t one = (uint64_t)1 << 52, exponent = 0x7ff * one;
    uint64_t carries = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &x[i], sizeof bits);
        carries |= (bits & exponent) + one;
    }
    return carries >> 63;
}

bool all_finite(const double *x, size_t count) {
    return !exponent_carries(x, count);
}

typedef struct Scan {
    const double *const *columns;
    size_t rows;
    bool *finite;
} Scan;

static bool scan_column(Task *task, size_t j, void *context) {
    (void)task;
    const Scan *scan = context;
    scan->finite[j] = all_finite(scan->columns[j], scan->rows);
    return true;
}

bool *finite_columns(Task *task, const double *const *columns, size_t count, size_t rows) {
    Scan scan = {columns, rows, NEW(task, bool, count)};
    const bool threaded = saturating_product(count, rows) >= WORTH_THREADS && rows >= 1000;
    return parallel_for_if(task, threaded, count, scan_column, &scan) ? scan.finite : NULL;
}

bool long_column_is_finite(Task *task, const double *x, size_t count) {
    enum { PIECES = 8 };
    if (count < WORTH_THREADS) return all_finite(x, count);
    const size_t rows = block_count(count, PIECES);
    const double *pieces[PIECES];
    for (size_t k = 0; k < PIECES; k++) pieces[k] = x + min_size(k * rows, count - rows);
    const bool *finite = finite_columns(task, pieces, PIECES, rows);
    return finite && !memchr(finite, false, PIECES);
}

bool refuse_infinite(Task *task, const char *name, const double *x, size_t count,
                     const uint32_t *rows) {
    for (size_t i = 0; i < count; i++)
        if (isinf(x[i]))
            return fail(task, "'%.80s' is infinite in row %zu", name, row_number(rows, i));
    return true;
}
