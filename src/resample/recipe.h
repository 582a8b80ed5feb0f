/* Everything that is repeated in a training sample: learning the terms, and fitting the method. */
#pragma once

#include "formula/schema.h"
#include "resample/learner.h"

typedef struct Recipe {
    Method method;
    const Problem *problem;
    const void *prepared;

    const ModelFrame *frame;
    const Schema *schema;
    /* If the terms have knots or the like to learn, the counts of the sample that `schema` and the
     * problem's design were learned from; any other sample learns them again. Else NULL. */
    const Count *learned_from;
    const bool *columns; /* NULL, or those of the schema's columns that the problem has */
} Recipe;

/* `like`, with the columns of another design on the same rows. */
Problem *problem_with_design(Task *task, const Problem *like, const Design *design);

/* Call once the method and the problem are set. */
bool recipe_prepare(Task *task, Recipe *recipe);

bool recipe_calls_lua(const Recipe *recipe);
bool recipe_uses_moments(const Recipe *recipe);

/* The path's sample may be of a new problem, whose design is then the one to predict from. */
Path *fit_path(Task *task, const Recipe *recipe, const Sample *sample, Purpose purpose, Grid grid);
/* Other candidates on the same sample. */
Path *fit_path_again(Task *task, const Path *path, Purpose purpose, Grid grid);

/* How many samples to have in hand at once, if each needs so many bytes. */
size_t samples_at_once(const Problem *problem, size_t bytes_each);
/* What cross_products() and its result take for each sample. */
size_t bytes_for_sums(const Problem *problem);
