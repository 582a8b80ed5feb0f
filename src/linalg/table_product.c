#include "linalg/table_product.h"

#include "base/lanes.h"

enum {
    TILE_VECTORS = 3, /* 12 rows × 4 outputs fill twelve of the sixteen vector registers */
    TILE_ROWS = TILE_VECTORS * LANES,
    TILE_OUTPUTS = 4,
    PANEL_COLUMNS = 128,
    ROWS_AHEAD = 4 * TILE_ROWS,
};

/* One tile's rows of some columns; missing rows are zeros. */
typedef struct Panel {
    Lanes x[PANEL_COLUMNS][TILE_VECTORS];
    size_t columns;
} Panel;

ALWAYS_INLINE void load_panel(Panel *restrict panel, const Table *table, size_t first_column,
                              Rows rows) {
    const bool is_run = !rows.index && rows.count == TILE_ROWS;
    const size_t ahead = rows.first + ROWS_AHEAD + TILE_ROWS < table->rows ? ROWS_AHEAD : 0;
    for (size_t j = 0; j < panel->columns; j++) {
        const double *x = table->columns[first_column + j];
        const double centre = table->centre ? table->centre[first_column + j] : 0;
        if (is_run) {
            __builtin_prefetch(x + rows.first + ahead);
            __builtin_prefetch(x + rows.first + ahead + TILE_ROWS / 2);
            for (size_t v = 0; v < TILE_VECTORS; v++)
                panel->x[j][v] = ((const Lanes *)(x + rows.first))[v] - centre;
        } else {
            for (size_t i = 0; i < TILE_ROWS; i++)
                ((double *)panel->x[j])[i] = i < rows.count ? x[row_at(rows, i)] - centre : 0;
        }
    }
}

ALWAYS_INLINE void add_tile(Dense out, const Panel *panel, Dense b, size_t first,
                            const size_t outputs) {
    Lanes tile[TILE_OUTPUTS][TILE_VECTORS] = {0};
    for (size_t j = 0; j < panel->columns; j++) {
#pragma GCC unroll 4
        for (size_t k = 0; k < outputs; k++)
#pragma GCC unroll 3
            for (size_t v = 0; v < TILE_VECTORS; v++)
                tile[k][v] += AT(b, first + k, j) * panel->x[j][v];
    }
#pragma GCC unroll 4
    for (size_t k = 0; k < outputs; k++) {
        double *column = dense_column(out, first + k);
        if (out.rows == TILE_ROWS) {
#pragma GCC unroll 3
            for (size_t v = 0; v < TILE_VECTORS; v++) ((Lanes *)column)[v] += tile[k][v];
        } else {
            const Lanes sums[] = {tile[k][0], tile[k][1], tile[k][2]};
            for (size_t i = 0; i < out.rows; i++) column[i] += ((const double *)sums)[i];
        }
    }
}

VECTORISED static void add_product(Dense out, const Table *table, Rows rows, Dense b) {
    Panel panel;
    for (size_t j = 0; j < table->count; j += PANEL_COLUMNS) {
        panel.columns = min_size(PANEL_COLUMNS, table->count - j);
        const Dense part = dense_block(b, 0, j, b.rows, panel.columns);
        for (size_t i = 0; i < rows.count; i += TILE_ROWS) {
            const Rows tile_rows = rows_part(rows, i, TILE_ROWS);
            const Dense tile = dense_block(out, i, 0, tile_rows.count, out.columns);
            load_panel(&panel, table, j, tile_rows);
            size_t k = 0;
            for (; k + TILE_OUTPUTS <= out.columns; k += TILE_OUTPUTS)
                add_tile(tile, &panel, part, k, TILE_OUTPUTS);
            if (k + 2 <= out.columns) add_tile(tile, &panel, part, k, 2);
            if (out.columns % 2) add_tile(tile, &panel, part, out.columns - 1, 1);
        }
    }
}

void add_table_product(Dense out, const Table *table, Rows rows, Dense b) {
    add_product(out, table, rows, b);
}
