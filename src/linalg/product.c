#include "linalg/product.h"

#include "base/parallel.h"

enum {
    SMALL_WORK = 1 << 20, /* multiplications that are not worth waking a thread for */
    TILE_SIDE = 512,      /* BLAS repacks the operands for each tile, so tiles are large */
    SMALL_RESULT = 1 << 16,
    MOST_SLICES = 16,
};

typedef struct Product {
    Dense c, a, b;
    Orientation a_as;
    bool is_symmetric;
    size_t tile_rows, tile_columns;
    size_t slice;   /* of the inner dimension */
    Dense partials; /* a result for each slice, side by side */
} Product;

static Dense left_block(const Product *product, size_t row, size_t rows, size_t first,
                        size_t count) {
    return product->a_as == TRANSPOSED ? dense_block(product->a, first, row, count, rows)
                                       : dense_block(product->a, row, first, rows, count);
}

/* On the diagonal of a symmetric product, only the upper triangle is made. */
static void multiply_block(Dense c, Dense a, Orientation a_as, Dense b, bool on_diagonal) {
    if (c.columns == 1)
        multiply_vector(c.data, a, a_as, b.data);
    else if (on_diagonal)
        add_outer_products(c, 0, a, TRANSPOSED);
    else
        multiply(c, a, a_as, b, AS_IS);
}

static bool multiply_tile(Task *task, size_t index, void *context) {
    (void)task;
    const Product *product = context;
    const Dense c = product->c;
    const size_t down = block_count(c.rows, product->tile_rows), inner = product->b.rows;
    const size_t row = index % down * product->tile_rows;
    const size_t column = index / down * product->tile_columns;
    if (product->is_symmetric && row > column) return true;
    const size_t rows = min_size(product->tile_rows, c.rows - row);
    const size_t columns = min_size(product->tile_columns, c.columns - column);
    multiply_block(dense_block(c, row, column, rows, columns),
                   left_block(product, row, rows, 0, inner), product->a_as,
                   dense_block(product->b, 0, column, inner, columns),
                   product->is_symmetric && row == column);
    return true;
}

static bool multiply_by_tiles(Task *task, Product *product) {
    size_t rows = product->c.rows, columns = product->c.columns;
    do {
        const bool is_tall = rows > columns;
        if (is_tall || product->is_symmetric) rows = block_count(rows, 2);
        if (!is_tall) columns = block_count(columns, 2);
    } while (rows * columns > (size_t)TILE_SIDE * TILE_SIDE);
    product->tile_rows = rows;
    product->tile_columns = columns;
    const size_t tiles =
        block_count(product->c.rows, rows) * block_count(product->c.columns, columns);
    return parallel_for(task, tiles, multiply_tile, product);
}

static Dense partial_result(const Product *product, size_t index) {
    const Dense c = product->c;
    return dense_block(product->partials, 0, index * c.columns, c.rows, c.columns);
}

static bool multiply_slice(Task *task, size_t index, void *context) {
    (void)task;
    const Product *product = context;
    const size_t first = index * product->slice;
    const size_t count = min_size(product->slice, product->b.rows - first);
    multiply_block(partial_result(product, index),
                   left_block(product, 0, product->c.rows, first, count), product->a_as,
                   dense_block(product->b, first, 0, count, product->b.columns),
                   product->is_symmetric);
    return true;
}

/* A small result of long sums, such as XᵀX, is shared out by its terms. */
static bool multiply_by_slices(Task *task, Product *product) {
    const Dense c = product->c;
    product->slice = max_size(TILE_SIDE, block_count(product->b.rows, MOST_SLICES));
    const size_t slices = block_count(product->b.rows, product->slice);
    product->partials = dense_zeros(task, c.rows, c.columns * slices);
    if (!parallel_for(task, slices, multiply_slice, product)) return false;
    dense_assign(c, partial_result(product, 0));
    for (size_t k = 1; k < slices; k++)
        for (size_t j = 0; j < c.columns; j++)
            add_scaled(dense_column(c, j), 1, dense_column(partial_result(product, k), j), c.rows);
    return true;
}

bool threaded_product(Task *task, Dense c, Dense a, Orientation a_as, Dense b) {
    const size_t cells = c.rows * c.columns, inner = b.rows;
    Product product = {.c = c, .a = a, .b = b, .a_as = a_as};
    product.is_symmetric = a_as == TRANSPOSED && a.data == b.data && a.columns == b.columns;
    if (cells == 0) return true;
    if (saturating_product(cells, inner) <= SMALL_WORK)
        multiply_block(c, a, a_as, b, product.is_symmetric);
    else if (cells <= SMALL_RESULT && inner >= (size_t)4 * TILE_SIDE)
        multiply_by_slices(task, &product);
    else
        multiply_by_tiles(task, &product);
    if (product.is_symmetric && !failed(task)) dense_mirror(c);
    return !failed(task);
}
