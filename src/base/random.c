#include "base/random.h"

#include <string.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

enum { TWIST_OFFSET = 397, HASHED_SAMPLING_ABOVE = 10000000 };

static uint32_t next_congruential(uint32_t value) {
    return 69069 * value + 1;
}

void random_seed(Random *random, int32_t seed, Sampler sampler) {
    uint32_t value = (uint32_t)seed;
    /* R scrambles 50 times, and spends one more value on the slot that holds its position. */
    for (int i = 0; i < 51; i++) value = next_congruential(value);
    for (size_t i = 0; i < TWISTER_WORDS; i++) random->state[i] = value = next_congruential(value);
    random->next = TWISTER_WORDS;
    random->sampler = sampler;
}

/* The finaliser of SplitMix64, which gives unrelated values for neighbouring ones. */
static uint64_t mix(uint64_t value) {
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
    value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
    return value ^ (value >> 31);
}

void random_branch(Random *branch, const Random *parent, size_t index) {
    const uint64_t position =
        mix((uint64_t)parent->state[1] << 32 | parent->state[2]) + parent->next;
    random_seed(branch, (int32_t)(mix(mix(position) + index) >> 33), parent->sampler);
}

Random *main_stream(void) {
    static Random stream;
    static bool seeded;
    if (!seeded) {
        int32_t seed;
        if (getentropy(&seed, sizeof seed) != 0) seed = (int32_t)(time(NULL) ^ getpid());
        random_seed(&stream, seed, SAMPLER_REJECTION);
        seeded = true;
    }
    return &stream;
}

ALWAYS_INLINE uint32_t twisted(uint32_t upper, uint32_t lower, uint32_t distant) {
    const uint32_t joined = (upper & 0x80000000) | (lower & 0x7fffffff);
    return distant ^ (joined >> 1) ^ (-(joined & 1) & 0x9908b0df);
}

/* MT19937 (Matsumoto and Nishimura 1998), a whole state at a time so that it vectorises. */
VECTORISED_EXACT static void refill(Random *random) {
    uint32_t *state = random->state;
    enum { N = TWISTER_WORDS, M = TWIST_OFFSET };
    for (size_t i = 0; i < N - M; i++) state[i] = twisted(state[i], state[i + 1], state[i + M]);
    for (size_t i = N - M; i < N - 1; i++)
        state[i] = twisted(state[i], state[i + 1], state[i + M - N]);
    state[N - 1] = twisted(state[N - 1], state[0], state[M - 1]);
    for (size_t i = 0; i < N; i++) {
        uint32_t word = state[i];
        word ^= word >> 11;
        word ^= (word << 7) & 0x9d2c5680;
        word ^= (word << 15) & 0xefc60000;
        random->output[i] = word ^ (word >> 18);
    }
    random->next = 0;
}

static inline uint32_t next_word(Random *random) {
    if (random->next == TWISTER_WORDS) refill(random);
    return random->output[random->next++];
}

ALWAYS_INLINE double uniform_of(uint32_t word) {
    return word ? word * 0x1p-32 : 0.5 * 2.328306437080797e-10;
}

double random_uniform(Random *random) {
    return uniform_of(next_word(random));
}

VECTORISED_EXACT static void uniforms_of(const uint32_t *words, double *out, size_t count) {
    for (size_t i = 0; i < count; i++) out[i] = uniform_of(words[i]);
}

void random_uniforms(Random *random, double *out, size_t count) {
    for (size_t done = 0, size; done < count; done += size) {
        if (random->next == TWISTER_WORDS) refill(random);
        size = min_size(count - done, TWISTER_WORDS - random->next);
        uniforms_of(random->output + random->next, out + done, size);
        random->next += size;
    }
}

/* R takes ⌈log₂ n⌉ bits, from the top 16 of one word, or of two once it needs 16 or more. */
static uint32_t index_mask(size_t n) {
    return n > 1 ? UINT32_MAX >> __builtin_clz((uint32_t)n - 1) : 0;
}

static bool takes_two_words(uint32_t mask) {
    return mask >= 0xffff;
}

static uint32_t random_index(Random *random, size_t n) {
    if (random->sampler == SAMPLER_ROUNDING) return (uint32_t)((double)n * random_uniform(random));
    const uint32_t mask = index_mask(n);
    for (;;) {
        uint32_t bits = next_word(random) >> 16;
        if (takes_two_words(mask)) bits = bits << 16 | next_word(random) >> 16;
        if ((bits & mask) < n) return bits & mask;
    }
}

/* Rejection sampling from the words at hand, without a branch on acceptance, which would be
 * mispredicted. Each one accepted lowers the bound by `shrink`. Returns how many, up to `size`. */
ALWAYS_INLINE size_t draw_buffered(Random *random, size_t n, size_t shrink, size_t size,
                                   uint32_t *out) {
    const uint32_t mask = index_mask(n);
    const size_t stride = takes_two_words(mask) ? 2 : 1;
    size_t tries = min_size((TWISTER_WORDS - random->next) / stride, size);
    if (shrink) tries = min_size(tries, n - (mask >> 1) - 1); /* while the mask stays the same */
    const uint32_t *words = random->output + random->next;
    size_t count = 0;
    for (size_t i = 0; i < tries; i++) {
        const uint32_t bits =
            stride == 2 ? (words[2 * i] & 0xffff0000) | words[2 * i + 1] >> 16 : words[i] >> 16;
        out[count] = bits & mask;
        count += (bits & mask) < n - shrink * count;
    }
    random->next += tries * stride;
    return count;
}

/* Draw i is below n − shrink·i. */
ALWAYS_INLINE void draw(Random *random, size_t n, size_t shrink, size_t size, uint32_t *out) {
    for (size_t count = 0; count < size;) {
        out[count] = random_index(random, n - shrink * count);
        count++;
        if (random->sampler == SAMPLER_REJECTION && count < size)
            count += draw_buffered(random, n - shrink * count, shrink, size - count, out + count);
    }
}

void sample_with_replacement(Random *random, size_t n, size_t size, uint32_t *indexes) {
    draw(random, n, 0, size, indexes);
}

/* R's method for a small part of a large population: draw again after a repeat. */
static bool sample_by_redrawing(Task *task, Random *random, size_t n, size_t size, uint32_t *out) {
    uint8_t *taken = NEW_ZEROS(task, uint8_t, n / 8 + 1);
    if (!taken) return false;
    for (size_t count = 0; count < size;) {
        const uint32_t index = random_index(random, n);
        if (taken[index / 8] >> index % 8 & 1) continue;
        taken[index / 8] |= (uint8_t)(1 << index % 8);
        out[count++] = index;
    }
    return true;
}

static bool sample_by_removal(Task *task, Random *random, size_t n, size_t size, uint32_t *out) {
    uint32_t *remaining = NEW(task, uint32_t, n);
    if (!remaining) return false;
    for (size_t i = 0; i < n; i++) remaining[i] = (uint32_t)i;
    draw(random, n, 1, size, out);
    for (size_t i = 0; i < size; i++) {
        FETCH_AHEAD(remaining, out, i, size);
        const uint32_t place = out[i];
        out[i] = remaining[place];
        remaining[place] = remaining[n - 1 - i];
    }
    return true;
}

bool sample_without_replacement(Task *task, Random *random, size_t n, size_t size,
                                uint32_t *indexes) {
    const Arena mark = task_mark(task);
    const bool ok = n > HASHED_SAMPLING_ABOVE && size <= n / 2
                        ? sample_by_redrawing(task, random, n, size, indexes)
                        : sample_by_removal(task, random, n, size, indexes);
    task_rewind(task, mark);
    return ok;
}
