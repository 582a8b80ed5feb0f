#include "models/net_columns.h"

#include <float.h>
#include <math.h>

#include "resample/moments.h"

/* A binomial fit needs new moments again and again, so they pay only on taller data. */
enum { BINOMIAL_ROWS_PER_COLUMN = 8 };

bool net_prepare(Task *task, const Method *method, const Problem *problem, const void **prepared) {
    (void)method;
    const size_t ratio = problem->family == FAMILY_BINOMIAL ? BINOMIAL_ROWS_PER_COLUMN : 1;
    *prepared = NULL;
    if (problem->rows > ratio * problem->columns) return true;
    Sketch *sketch = NEW(task, Sketch, 1);
    *prepared = sketch;
    const Table table = {problem->x, NULL, problem->rows, problem->columns};
    return sketch && sketch_table(task, &table, problem->design->intercept, sketch);
}

static bool measure(Task *task, NetColumns *columns) {
    const Problem *problem = columns->sample->problem;
    const Moments *moments = columns->sketch ? NULL : sample_moments(task, columns->sample);
    Spread spread = {0};
    if (columns->sketch) sample_spread(task, columns->sample, &spread);
    if (failed(task)) return false;
    columns->moments = moments;
    columns->mean = moments ? moments->mean : spread.mean;
    for (size_t j = 0; j < problem->columns + problem->responses; j++)
        columns->length[j] = sqrt(moments ? AT(moments->cross, j, j) : spread.squares[j]);
    return true;
}

static bool spread_about_means(Task *task, const Sample *sample, Spread *spread) {
    Design design = *sample->problem->design;
    Problem problem = *sample->problem;
    Sample centred = *sample;
    design.intercept = true;
    problem.design = &design;
    centred.problem = &problem;
    return sample_spread(task, &centred, spread);
}

bool net_columns(Task *task, const Path *path, NetColumns *columns) {
    const Sample *sample = path->sample;
    const NetSettings *settings = path->method->settings;
    const size_t count = sample->problem->columns;
    *columns = (NetColumns){
        .sample = sample,
        .settings = settings,
        .sketch = path->prepared,
        .length = NEW(task, double, count + sample->problem->responses),
        .unit = NEW(task, double, count),
        .square_unit = NEW(task, double, count),
        .status = NEW(task, ColumnStatus, count),
    };
    const bool recentred =
        settings->standardize && settings->scales_about_mean && !sample->problem->design->intercept;
    Spread spread = {0};
    if (failed(task) || !measure(task, columns) ||
        (recentred && !spread_about_means(task, sample, &spread)))
        return false;
    const double root_weight = sqrt(sample->weight);
    double largest = 1;
    for (size_t j = 0; j < count; j++) {
        const double length = recentred ? sqrt(spread.squares[j]) : columns->length[j];
        const double scale = settings->standardize ? length / root_weight : 1;
        if (length == 0) columns->length[j] = 0;
        columns->status[j] = length > 0 ? COLUMN_USED : COLUMN_CONSTANT;
        columns->unit[j] = sample->weight * (settings->weights ? settings->weights[j] : 1) * scale;
        columns->square_unit[j] = columns->unit[j] * scale;
        if (columns->unit[j] > largest) largest = columns->unit[j];
        if (columns->square_unit[j] > largest) largest = columns->square_unit[j];
    }
    columns->most_lambda = DBL_MAX / 16 / largest;
    return true;
}
