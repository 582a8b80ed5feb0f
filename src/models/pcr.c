/* Principal components regression: least squares on the first components of the spectrum. */
#include "models/components.h"
#include "models/shrinkage.h"

static bool pcr_fit(Task *task, Path *path, Grid grid) {
    if (!start_component_path(task, path, grid) || !summarise_shrinkage(task, path)) return false;
    const Spectrum *spectrum = path->state;
    return path->purpose != PURPOSE_SHOW || add_variance_explained(task, path, spectrum->squares);
}

static const Fitter pcr_fitter = {SHRINKAGE_HOOKS, .fit = pcr_fit};

static bool configure(Task *task, const Problem *problem, const Options *options, Method *method) {
    (void)problem;
    method->fitter = &pcr_fitter;
    return configure_components(task, options, "principal", method);
}

const Learner pcr_learner = {
    .name = "pcr",
    .title = "Principal components regression",
    .options = COMPONENT_OPTIONS,
    .tuning = {{"components", .whole = true}},
    .accepts = ACCEPTS_GAUSSIAN,
    .configure = configure,
};
