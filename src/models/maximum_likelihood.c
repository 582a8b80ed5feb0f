/* Iteratively reweighted least squares, which is Newton's method. With many columns the information
 * costs far more than the score, so it is kept and corrected for as long as the steps shrink fast.
 *
 * Separation. Let Newton's step move row i's log odds towards its class by mᵢ, and let qᵢ be the
 * probability of the other class. The step solves Σ ±wᵢqᵢ(1 − (1 − qᵢ)mᵢ)·xᵢ = 0. If every mᵢ < 1
 * all these multipliers are positive, and by Stiemke's theorem no direction separates the classes.
 * If instead some rows move by that much and none moves back, the step is such a direction. */
#include "models/maximum_likelihood.h"

#include <math.h>
#include <string.h>

enum {
    FEW_COLUMNS = 8, /* below this, the information costs little more than the score */
    MOST_ITERATIONS = 200,
    RECEDING_STEPS = 3,
    MOST_STALLS = 16,
    MOST_FIRTH_ITERATIONS = 2000,
};

/* A step's size is the fall in deviance that it promises. These are per unit of total weight. */
static const double CONVERGED = 1e-11, FIRTH_CONVERGED = 1e-23;
/* A deviance this small leaves no row to determine any slope. */
static const double COMPLETE = 1e-8;
/* The information is recomputed when two steps have not shrunk the size by this factor. */
static const double SLOW = 0.1;
/* Where the variances leave this share of a pivot, the score along it is rounding. */
static const double COLLAPSE = 1e-9;
/* A slope diverges if its variance is still growing by this factor a step; e is typical. */
static const double GROWTH = 1.05;

bool estimate_begin(Task *task, Estimate *estimate, const Sample *sample,
                    const Reduction *reduction) {
    const size_t count = sample->problem->columns + 1;
    *estimate =
        (Estimate){.step = NEW(task, double, count), .score_before = NEW(task, double, count)};
    double *least_pivot = NEW(task, double, count - 1);
    if (!likelihood_begin(task, &estimate->likelihood, sample, reduction->mean) ||
        !information_begin(task, &estimate->information, sample->problem))
        return false;
    /* At the fit of the intercept alone the variances are equal, and this is exact. */
    information_set(&estimate->information, reduction, sample->weight);
    for (size_t j = 0; j < count - 1; j++)
        least_pivot[j] =
            COLLAPSE * fabs(AT(reduction->r, j, j)) * reduction->length[j] / sqrt(sample->weight);
    estimate->information.least_pivot = least_pivot;
    return true;
}

static bool take_step(Task *task, Estimate *estimate, double *size) {
    Likelihood *likelihood = &estimate->likelihood;
    const size_t count = likelihood->table.count + 1;
    memcpy(estimate->score_before, likelihood->score, count * sizeof(double));
    *size = information_solve(&estimate->information, likelihood, estimate->step);
    if (!likelihood_step(task, likelihood, estimate->step, *size, NULL)) return false;
    information_learn(&estimate->information, likelihood, estimate->step, estimate->score_before);
    return true;
}

static double *slope_variances(Task *task, const Information *information) {
    const size_t columns = information->r.columns;
    const Dense root = information_inverse_root(task, information);
    double *variances = NEW_ZEROS(task, double, columns);
    for (size_t k = 0; !failed(task) && k < columns; k++)
        for (size_t j = 0; j <= k; j++) variances[j] += pow(AT(root, j + 1, k + 1), 2);
    return variances;
}

static bool is_complete(const Likelihood *likelihood) {
    return likelihood->deviance < COMPLETE * likelihood->sample->weight;
}

/* The separated rows lose weight with each step. So the slopes that only they determine are those
 * whose variance grew in the last one. */
static bool mark_divergence(Task *task, Estimate *estimate) {
    const size_t columns = estimate->likelihood.table.count;
    estimate->diverges = NEW(task, bool, columns);
    const double *before = slope_variances(task, &estimate->information);
    if (failed(task) || !information_refresh(task, &estimate->information, &estimate->likelihood))
        return false;
    const double *after = slope_variances(task, &estimate->information);
    if (failed(task)) return false;
    const bool complete = is_complete(&estimate->likelihood);
    for (size_t j = 0; j < columns; j++) {
        const double largest = 1 / (pow(estimate->information.least_pivot[j], 2) *
                                    estimate->information.total_variance);
        const bool collapsed = after[j] == 0 || after[j] > 1e-4 * largest;
        estimate->diverges[j] = complete || collapsed || after[j] > GROWTH * before[j];
    }
    return true;
}

typedef enum { UNDECIDED, FINITE, SEPARATED } Verdict;

/* Counts of Newton steps since the deviance stopped falling, and the least that it has been. */
typedef struct Stall {
    int steps, receding;
    double deviance;
} Stall;

/* One step can carry a far outlier a long way, but only separation goes on doing so. */
static Verdict judge(const Estimate *estimate, double size, Stall *stall) {
    const Likelihood *likelihood = &estimate->likelihood;
    const double gain = likelihood->gain, loss = likelihood->loss;
    const double tolerance = CONVERGED * likelihood->sample->weight;
    const bool fell = likelihood->deviance < stall->deviance - 100 * tolerance;
    stall->deviance = fmin(stall->deviance, likelihood->deviance);
    if (fell && size >= tolerance) return UNDECIDED;
    if (gain > 0.5 && loss < 1e-12 * gain) return SEPARATED;
    if (size < tolerance) {
        if (estimate->information.collapsed) return SEPARATED;
        if (fmax(gain, loss) < 1e-4) return FINITE;
        stall->receding = gain > 0.5 && loss < 1e-6 * gain ? stall->receding + 1 : 0;
        if (stall->receding == RECEDING_STEPS) return SEPARATED;
    }
    /* Rounding can keep the steps from shrinking further. */
    if (++stall->steps < MOST_STALLS) return UNDECIDED;
    if (fmax(gain, loss) > 0.5 || is_complete(likelihood)) return SEPARATED;
    return size < 1e3 * tolerance ? FINITE : UNDECIDED;
}

bool maximise_likelihood(Task *task, Estimate *estimate) {
    const Likelihood *likelihood = &estimate->likelihood;
    const double tolerance = CONVERGED * likelihood->sample->weight;
    double size = INFINITY, previous = INFINITY;
    bool exact = false;
    Stall stall = {.deviance = INFINITY};
    for (int iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
        const double two_back = previous;
        previous = size;
        if (exact && !information_refresh(task, &estimate->information, likelihood)) return false;
        if (!take_step(task, estimate, &size)) return false;
        const Verdict verdict = exact ? judge(estimate, size, &stall) : UNDECIDED;
        if (verdict != UNDECIDED) return verdict == FINITE || mark_divergence(task, estimate);
        exact = likelihood->table.count < FEW_COLUMNS || size > SLOW * two_back ||
                size < 30 * tolerance || estimate->information.secants == MOST_SECANTS;
    }
    return fail(task, "the logistic fit did not converge in %d iterations", MOST_ITERATIONS);
}

/* Firth's score is the ordinary one of data in which each row has gained h/2 events and h/2
 * non-events, where h is its leverage. */
typedef struct Augmented {
    Problem problem;
    Sample sample;
    double *y, *weights;
} Augmented;

static bool augmented_begin(Task *task, Augmented *augmented, const Sample *sample) {
    const Problem *problem = sample->problem;
    *augmented = (Augmented){*problem, *sample, NEW(task, double, problem->rows),
                             NEW(task, double, problem->rows)};
    const double **columns = NEW_COPY(task, const double *, problem->x, problem->columns + 1);
    if (failed(task)) return false;
    columns[problem->columns] = augmented->y;
    augmented->problem.x = columns;
    augmented->problem.y = columns + problem->columns;
    augmented->problem.weights = augmented->weights;
    augmented->sample.problem = &augmented->problem;
    return true;
}

static bool augment(Task *task, Augmented *augmented, const Estimate *estimate) {
    const Problem *problem = estimate->likelihood.sample->problem;
    if (!information_leverages(task, &estimate->information, &estimate->likelihood,
                               augmented->weights))
        return false;
    for (size_t i = 0; i < problem->rows; i++) {
        const double h = augmented->weights[i], w = problem->weights ? problem->weights[i] : 1;
        augmented->weights[i] = w + h;
        augmented->y[i] = w > 0 ? (w * problem->y[0][i] + h / 2) / (w + h) : 0;
    }
    return true;
}

/* Newton's step for the augmented data. Their information is near Firth's Hessian, where that of
 * the data alone can be half of it and make the steps swing for ever. */
static bool firth_step(Task *task, Estimate *estimate, Augmented *augmented, double *size) {
    Likelihood *likelihood = &estimate->likelihood;
    const Sample *sample = likelihood->sample;
    if (!information_refresh(task, &estimate->information, likelihood) ||
        !augment(task, augmented, estimate))
        return false;
    likelihood->sample = &augmented->sample;
    const bool ok = likelihood_move(task, likelihood, likelihood->point) &&
                    information_refresh(task, &estimate->information, likelihood) &&
                    take_step(task, estimate, size);
    likelihood->sample = sample;
    return ok && likelihood_move(task, likelihood, likelihood->point);
}

bool maximise_firth(Task *task, Estimate *estimate) {
    Likelihood *likelihood = &estimate->likelihood;
    const double weight = likelihood->sample->weight;
    Augmented augmented;
    if (!augmented_begin(task, &augmented, likelihood->sample)) return false;
    if (has_one_class(likelihood->sample)) {
        likelihood->point[likelihood->table.count] = 0;
        if (!likelihood_move(task, likelihood, likelihood->point)) return false;
    }
    double size = INFINITY;
    for (int iteration = 0; iteration < MOST_FIRTH_ITERATIONS; iteration++) {
        const double previous = size;
        if (!firth_step(task, estimate, &augmented, &size)) return false;
        const bool at_rounding = size < 1e-14 * weight && size >= previous;
        if (size < FIRTH_CONVERGED * weight || at_rounding) return true;
    }
    return fail(task, "Firth's fit did not converge in %d iterations", MOST_FIRTH_ITERATIONS);
}
