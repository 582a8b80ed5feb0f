#include "linalg/strips.h"

#include "base/compiler.h"
#include "base/sizes.h"

enum {
    TILE_STRIPS = 3, /* 4 × 12 sums fill twelve of the sixteen vector registers */
    FETCHED_A_ROW = 2,
    PASS_ROWS = 256, /* so that a tile's strips stay in the first cache */
};

/* The products of one strip with `width` others go to the targets at `corner`. */
ALWAYS_INLINE void add_tile(const Targets *targets, size_t corner, size_t order, const Lanes *one,
                            const Lanes *others, size_t rows, const double *wanted,
                            const size_t width) {
    Lanes tile[LANES][TILE_STRIPS] = {0};
    const double *left = (const double *)one;
    for (size_t i = 0; i < rows; i++) {
        __builtin_prefetch(wanted + FETCHED_A_ROW * i);
#pragma GCC unroll 4
        for (size_t a = 0; a < LANES; a++)
#pragma GCC unroll 3
            for (size_t b = 0; b < width; b++)
                tile[a][b] += left[i * LANES + a] * others[b * STRIP_STRIDE + i];
    }
    for (size_t t = 0; t < targets->count; t++) {
        double *sums = targets->sums[t] + corner;
        const double factor = targets->factors[t];
#pragma GCC unroll 4
        for (size_t a = 0; a < LANES; a++)
#pragma GCC unroll 3
            for (size_t b = 0; b < width; b++)
                *(Lanes *)(sums + a * order + b * LANES) += factor * tile[a][b];
    }
}

/* Where a tile of so many rows should fetch from; `otherwise` once everything has been. */
ALWAYS_INLINE const double *next_wanted(Lookahead *lookahead, size_t rows,
                                        const double *otherwise) {
    if (!lookahead->columns_left) return otherwise;
    const double *wanted = *lookahead->columns + lookahead->next;
    lookahead->next += FETCHED_A_ROW * rows;
    if (lookahead->next >= lookahead->end) {
        lookahead->next = lookahead->first;
        lookahead->columns++;
        lookahead->columns_left--;
    }
    return wanted;
}

VECTORISED static void add_pass(const Targets *targets, const Lanes *strips, size_t rows, Band band,
                                Lookahead *lookahead) {
    const size_t order = band.strips * LANES;
    for (size_t turn = band.index; turn * TILE_STRIPS < band.strips; turn += band.count) {
        const size_t end = band.strips - turn * TILE_STRIPS;
        for (size_t one = 0; one < end; one++) {
            const size_t width = min_size(end - one, TILE_STRIPS), first = end - width;
            const size_t corner = (one * order + first) * LANES;
            const Lanes *left = strips + one * STRIP_STRIDE, *right = strips + first * STRIP_STRIDE;
            const double *wanted = next_wanted(lookahead, rows, (const double *)left);
            if (width == 3) add_tile(targets, corner, order, left, right, rows, wanted, 3);
            if (width == 2) add_tile(targets, corner, order, left, right, rows, wanted, 2);
            if (width == 1) add_tile(targets, corner, order, left, right, rows, wanted, 1);
        }
    }
}

void add_strip_products(const Targets *targets, const Lanes *strips, size_t rows, Band band,
                        Lookahead *lookahead) {
    for (size_t done = 0; done < rows; done += PASS_ROWS)
        add_pass(targets, strips + done, min_size(PASS_ROWS, rows - done), band, lookahead);
}
