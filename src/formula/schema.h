/* From a formula and data to a design, in three stages:
 *
 *     formula + data ─ resolve → model frame ─ learn → schema ─ build (+ any rows) → design
 *
 * Every result is an object (base/task.h) that keeps alive what it needs. */
#pragma once

#include "formula/design.h"
#include "linalg/matrix.h"

/* Parsed text, with the means to look up the Lua values that it names. */
typedef struct Formula Formula;

/* The formula with `.` expanded and each name resolved, once, to a column, constant or function. */
typedef struct Terms Terms;

typedef struct ModelFrame {
    const Terms *terms;
    /* A snapshot of each variable that has a value per row, under the name that new data must use,
     * on the rows that are kept. The data's tags come along. */
    const Frame *variables;
    size_t data_rows;
    const uint32_t *kept; /* the data's row for each row kept, ascending; NULL when all are */
    /* In the (X, y) form, the kept rows of X; `variables` then has only the responses. */
    const Matrix *matrix;
} ModelFrame;

/* Drops the rows with a missing value in a variable that is used, and any that `excluded` (NULL, or
 * a flag for each row of the data) marks. `data` may be NULL. No rows left is a failure. */
ModelFrame *model_frame(Task *task, const Formula *formula, const Frame *data,
                        const bool *excluded);
/* The same, but the formula need not have a response. */
ModelFrame *model_frame_any_side(Task *task, const Formula *formula, const Frame *data);
/* The same for the (X, y) form: the intercept, and a term for each column of x, named "x1", "x2"...
 * unless x names them. `y` has a column for each response. It copies no numbers unless rows go. */
ModelFrame *model_frame_of_matrix(Task *task, const Matrix *x, const Frame *y,
                                  const bool *excluded);

/* `variables`, with a copy of each column of `matrix` if there is one. */
const Frame *model_frame_columns(Task *task, const ModelFrame *frame);

/* "bwt ~ age + race", with `.` expanded. */
const char *terms_text(Task *task, const Terms *terms);

/* The terms with everything learned from data frozen: levels, knots, centres, mean(x). */
typedef struct Schema Schema;

/* Fails, naming the term and the data's row, if a term is not finite on the frame's own rows. */
Schema *schema_learn(Task *task, const ModelFrame *frame);

/* Whether a training sample must learn something again: anything but levels. */
bool schema_depends_on_rows(const Schema *schema);
/* Whether building or learning calls the user's Lua function, and so needs the main thread. */
bool schema_calls_back(const Schema *schema);
/* Learns again from those rows of the frame, which may repeat. The levels, and so the columns and
 * their names, stay those of `schema`. */
Schema *schema_relearn(Task *task, const Schema *schema, const ModelFrame *frame,
                       const uint32_t *rows, size_t count);

/* The design, with its responses, on all of the frame's rows. Every number in it is finite. */
Design *design_build(Task *task, const Schema *schema, const ModelFrame *frame);

typedef struct NewData {
    const Frame *frame; /* matched by name, levels too */
    const Matrix
        *matrix; /* in its place: matched by name if both sides have names, else in order */
    bool with_response;
    bool unseen_is_missing; /* else a level that the schema lacks is a failure that names it */
} NewData;

/* The design on all the new rows. A row with a missing value has NaN in the columns it affects.
 * A factor response is coded with the schema's levels. */
Design *design_for_new_data(Task *task, const Schema *schema, NewData data);
