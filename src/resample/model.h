/* A fitted model, which remembers how it was made. */
#pragma once

#include "resample/choose.h"
#include "resample/response.h"

/* An object, made between keep_begin() and keep_end(). It never changes afterwards. */
typedef struct Model {
    Recipe recipe;
    Coding coding;
    const Frame *data; /* a snapshot of the frame that it was given; NULL if there was none */
    Sample sample;     /* every row that has a weight */
    Choice choice;
    const Formula *formula;   /* NULL for the (X, y) form */
    const char *weights_name; /* the column of weights, if it was given by name */
    /* Optional: an earlier model that owns all but the tuning and the choice. A refit holds that,
     * so that a loop of refits keeps no chain of models alive. */
    const struct Model *source;
} Model;

/* Sets the problem and the sample from recipe.frame, recipe.schema and the coding. `weights` is
 * NULL, or has one for each row that the frame kept. */
bool model_set_problem(Task *task, Model *model, const Design *design, const double *weights,
                       Grouping grouping);

/* Sets the choice, once the method has been configured. */
bool model_fit(Task *task, Model *model, Random *random);

/* The same model tuned in another way, or only on the rows that `counts` has, if it is not NULL. */
Model *model_refit(Task *task, const Model *model, const Tuning *tuning, const Count *counts,
                   Random *random);

/* The chosen candidate. Its path is NULL, after a failure, if the model is a path alone. */
Candidate model_candidate(Task *task, const Model *model);

/* The recipe with its choice frozen: the tuning value, or the columns that a search selected. */
const Recipe *frozen_recipe(Task *task, const Model *model);

static inline const Problem *model_problem(const Model *model) {
    return model->choice.path->sample->problem;
}

/* The data's row for a row of the problem. */
static inline size_t data_row(const Model *model, size_t row) {
    const uint32_t *kept = model->recipe.frame->kept;
    return kept ? kept[row] : row;
}
