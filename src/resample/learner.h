/* The learner contract: all that the engine and the verbs know of a method.
 *
 * A Learner declares a method, and models/registry.h lists it. Its configure() reads the options
 * and picks a Fitter, which fits a Path of candidates to a Sample. Tuning, assessment, printing and
 * the Lua function follow from that.
 *
 * Hooks allocate from their task and free nothing. They run on any thread, several at once, so they
 * write only to what they are handed. They may call parallel_for(). */
#pragma once

#include "base/signature.h"
#include "resample/loss.h"
#include "resample/sample.h"

typedef enum {
    BY_DEFAULT,
    BY_CV,
    BY_LOOCV,
    BY_GCV,
    BY_AIC,
    BY_BIC,
    BY_CP,
    BY_ADJR2,
    BY_NONE,
} Criterion;

typedef struct Grid {
    const double *values;
    size_t count; /* 0 asks for the method's default grid on this sample */
} Grid;

typedef struct Tuning {
    size_t option; /* which of the learner's tuning options the grid is in */
    Grid grid;     /* the user's, in the user's order */
    bool fixed;    /* one number was given, or the method has nothing to tune */
    Criterion by;
    bool one_se;
    double sigma2;           /* NaN unless given */
    size_t folds;            /* 0 for leave-one-out */
    const uint32_t *fold_of; /* the user's own folds, for each row; or NULL */
    Loss loss;
} Tuning;

/* A method with its options: how a model was made, and so how each resample is fitted. */
typedef struct Method {
    const struct Learner *learner;
    Tuning tuning;
    /* Set by configure(), which also replaces a `tuning.by` of BY_DEFAULT. */
    const struct Fitter *fitter;
    const void *settings;
    const char *objective; /* printed: "minimises RSS + λ Σ β², on standardised predictors" */
    size_t most_columns;   /* optional: a limit on the columns that any candidate holds */
} Method;

typedef enum {
    /* The user will see this path: give every candidate, and `columns` and `trace`. */
    PURPOSE_SHOW,
    /* Only the winner under method->tuning is wanted, so candidates that cannot win may be left
       out. */
    PURPOSE_CHOOSE,
    /* An inner fold: exactly one candidate for each value of the grid, in order. A value that the
     * sample cannot reach, such as too large a size, gets the nearest fit that it can. Only
     * predictions are used, so df and rss may be skipped. */
    PURPOSE_SCORE,
} Purpose;

typedef enum { COLUMN_USED, COLUMN_CONSTANT, COLUMN_ALIASED, COLUMN_SEPARATES } ColumnStatus;

/* A further column of fit.path: numbers or text, for each candidate. A numeric one is also a field
 * of the model, as `df` and `lambda` are whichever of the two was tuned. */
typedef struct PathColumn {
    const char *name;
    const double *numbers;
    const char *const *text;
} PathColumn;

enum { MAX_PATH_COLUMNS = 8 };

typedef struct Path {
    /* From the engine. */
    const Method *method;
    const Sample *sample;
    const void *prepared;
    Purpose purpose;

    /* The fitter's own. It is NULL at first, and is kept when fit() is called again on the same
     * sample with another grid, so that one decomposition serves both. */
    void *state;

    /* From fit(), for each candidate. path_allocate() makes the first three. */
    size_t count;
    double *values; /* in the unit of tuning.option */
    double *df;     /* NaN where there is none */
    double *rss;    /* Σ count·weight·e² over all responses, or the deviance */
    /* Optional: size − df, where subtracting would lose it, as near an interpolating fit. */
    const double *residual_df;
    /* Optional: Σ count·weight·e² and Σ count·weight·e⁴ of the leave-one-out errors, where the
     * fit finds them on its way. NaN makes the engine work them out. */
    double *press, *press_squares;
    /* Optional: 1, or 2, 3... for a runner-up with the same value, which is never chosen. */
    const size_t *rank;
    /* For a linear model, unless the fitter has coefficients(): a row for the intercept (0 if there
     * is none) and for each column, on the original scale, with 0 for a column not used. Column
     * k·responses + r is for candidate k and response r. */
    Dense coefficients;

    const ColumnStatus *status; /* optional: for each column of the design */
    const bool *separated;      /* optional: for each candidate */
    /* Optional, from a fit that makes designs of its own: how many of their columns each candidate
     * left out. */
    const size_t *left_out;
    PathColumn columns[MAX_PATH_COLUMNS];
    const char *trace; /* optional: text to print once the model is fitted */
} Path;

bool path_allocate(Task *task, Path *path, size_t count);
/* The same, with a candidate for each value of the grid. */
bool path_with_values(Task *task, Path *path, Grid grid);

/* The user's own fit is refused if it asks more of the data than they have. A resample gets the
 * nearest fit that it can, even when a function of the user's is fitting it. */
static inline bool is_users_fit(const Task *task, const Path *path) {
    return path->purpose == PURPOSE_SHOW && !task->quiet;
}

/* Consecutive candidates of a path. */
typedef struct Range {
    size_t first, count;
} Range;

typedef struct Fitter {
    bool uses_moments;   /* see Sample */
    bool on_main_thread; /* it calls Lua */
    /* The tuning value is positive and the criteria are smooth in its logarithm, so after the
     * default grid the engine narrows down on the best value (unless it is choosing by K folds). */
    bool is_continuous;
    /* Work is cheapest for one candidate on all rows, and not all candidates on a block of rows. */
    bool by_candidate;
    bool can_interpolate; /* whatever the number of columns */
    bool has_tests;       /* neither selected nor penalised, so textbook p-values hold */

    /* Optional. Once for each design, before any sample of it: sorting x, say. */
    bool (*prepare)(Task *task, const Method *method, const Problem *problem,
                    const void **prepared);

    /* Fits a candidate for each value of the grid. */
    bool (*fit)(Task *task, Path *path, Grid grid);

    /* A linear model needs neither of these: it fills in path->coefficients. It may instead leave
     * them to be computed on demand, in the same layout. Any other model predicts, on the scale of
     * the response, into a row for each of `rows`. The design may be new; the rows are finite. */
    bool (*coefficients)(Task *task, const Path *path, Range candidates, Dense out);
    bool (*predict)(Task *task, const Path *path, Range candidates, const Design *design, Rows rows,
                    Dense out);

    /* For a method that works on frames, not designs: how it predicts new data. */
    bool (*predict_frame)(Task *task, const Path *path, size_t candidate, const Frame *frame,
                          Dense out);

    /* A linear smoother, f(x) = Σ ℓᵢ(x)·yᵢ over the sample's distinct rows, has the first two. */

    /* ℓᵢ(xᵢ), for all copies of the row together, at rows of the sample; a column per candidate. */
    bool (*leverage)(Task *task, const Path *path, Range candidates, Rows rows, Dense out);
    /* ℓ(x), with a row for each of `rows` and a column for each row of the problem. */
    bool (*smoother_weights)(Task *task, const Path *path, size_t candidate, const Design *design,
                             Rows rows, Dense out);
    /* Optional: Var f(x)/σ² = Σ ℓᵢ(x)²/wᵢ, where that is quicker than forming ℓ(x). */
    bool (*variance)(Task *task, const Path *path, size_t candidate, const Design *design,
                     Rows rows, double *out);
    /* Optional: each row's prediction by the fit without any copy of it, laid out as predict()'s,
     * where y − e/(1 − h) is wrong, slow or inaccurate. NaN makes the engine refit that row. */
    bool (*leave_out)(Task *task, const Path *path, Range candidates, Rows rows, Dense out);

    /* Optional: Cov(β)/σ² (Cov(β) if binomial), of order columns + 1, with zeros for unused
     * columns. */
    bool (*covariance)(Task *task, const Path *path, size_t candidate, Dense out);

    /* For a search: the terms or columns that the candidate holds, by name, and the method that
     * fits them alone, with no settings, which is what retune=false assesses. */
    Names *(*selection)(Task *task, const Path *path, size_t candidate);
    const struct Fitter *without_search;
} Fitter;

typedef struct TuningOption {
    const char *name;
    bool larger_is_simpler;
    bool whole; /* a whole number */
    /* The engine refuses values below `least`, and `least` itself if `above_least`. */
    double least;
    bool above_least;
} TuningOption;

enum { MAX_TUNING_OPTIONS = 2 };

/* The flags of Learner.accepts. */
enum {
    ACCEPTS_GAUSSIAN = 1,
    ACCEPTS_BINOMIAL = 2, /* adds the options `event` and, with both families, `family` */
    ACCEPTS_SEVERAL_RESPONSES = 4,
    ACCEPTS_WEIGHTS = 8,  /* adds `weights` */
    ACCEPTS_PENALTY = 16, /* adds `penalty` */
};

/* The options as configure() sees them. They do not outlast it. */
typedef struct Options {
    const Arguments *arguments;
    const double *penalty; /* wⱼ for each column, which does last; NULL for all 1 */
} Options;

typedef struct Learner {
    const char *name;  /* of the Lua function */
    const char *title; /* "Ridge regression" */
    /* Its own options (base/signature.h). The data, the tuning options and those for choosing are
     * added. */
    const char *options;
    TuningOption tuning[MAX_TUNING_OPTIONS];
    unsigned accepts;
    bool (*configure)(Task *task, const Problem *problem, const Options *options, Method *method);
} Learner;
