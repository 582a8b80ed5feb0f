/* R's random stream: the Mersenne Twister with R's seeding, and R's ways of drawing indexes. */
#pragma once

#include <stdint.h>

#include "base/task.h"

enum { TWISTER_WORDS = 624 };

typedef enum {
    SAMPLER_REJECTION,
    SAMPLER_ROUNDING, /* R before 3.6 */
} Sampler;

typedef struct Random {
    uint32_t state[TWISTER_WORDS];
    uint32_t output[TWISTER_WORDS]; /* the state, tempered */
    size_t next;
    Sampler sampler;
} Random;

/* The user's stream, seeded by the system on first use. Rmath's generators draw from it. */
Random *main_stream(void);

/* As set.seed(). */
void random_seed(Random *random, int32_t seed, Sampler sampler);
/* Seeds the `index`th stream that branches off `parent` as it now stands, which is not advanced. */
void random_branch(Random *branch, const Random *parent, size_t index);

/* As unif_rand(): strictly between 0 and 1. */
double random_uniform(Random *random);
void random_uniforms(Random *random, double *out, size_t count);

/* As sample(n, size, replace=) − 1, for 0 < n ≤ MAX_LENGTH. Without replacement, size ≤ n. */
void sample_with_replacement(Random *random, size_t n, size_t size, uint32_t *indexes);
bool sample_without_replacement(Task *task, Random *random, size_t n, size_t size,
                                uint32_t *indexes);
