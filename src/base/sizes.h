/* Arithmetic on sizes. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* An index that stands for "none". */
#define NOT_FOUND SIZE_MAX

/* The most rows or columns of anything: BLAS counts in int. */
#define MAX_LENGTH ((size_t)INT32_MAX)

static inline size_t min_size(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t max_size(size_t a, size_t b) {
    return a > b ? a : b;
}

/* How many blocks of `block` items hold `count` items. */
static inline size_t block_count(size_t count, size_t block) {
    return (count + block - 1) / block;
}

static inline size_t round_up(size_t count, size_t block) {
    return block_count(count, block) * block;
}

/* a·b, or SIZE_MAX, which no allocator grants. */
static inline size_t saturating_product(size_t a, size_t b) {
    size_t product;
    return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}
