#include "models/step_search.h"

#include <math.h>
#include <string.h>

#include "base/progress.h"
#include "resample/criteria.h"

/* Scores that differ by less than this for each row are tied. */
#define TIE 1e-11

typedef struct Search {
    const Path *path;
    StepRequest request;
    const Stepper *stepper;
    void *model;
    Yardstick yardstick;
    bool *held, *blocked; /* for each unit */
    Move *moves;          /* those open now: removals, then additions */
    size_t removals, count;
    Step *step;
} Search;

static double score_of(const Search *search, double df, double rss) {
    Path probe = {.sample = search->path->sample, .df = &df, .rss = &rss};
    return criterion_value(search->request.by, (Candidate){&probe, 0}, &search->yardstick);
}

static bool is_better(const Search *search, double score, double other) {
    return score < other - TIE * (double)search->path->sample->size;
}

static void list_moves(Search *search) {
    const StepRules *rules = search->request.rules;
    memcpy(search->blocked, rules->units.forced, rules->units.count);
    for (const Margin *m = rules->margins; m < rules->margins + rules->margin_count; m++) {
        search->blocked[m->inner] |= search->held[m->outer];
        search->blocked[m->outer] |= !search->held[m->inner];
    }
    const Subset *subset = &search->step->subset;
    search->count = 0;
    for (size_t k = 0; rules->removes && k < subset->size; k++)
        if (!search->blocked[subset->units[k]])
            search->moves[search->count++] = (Move){.unit = subset->units[k]};
    search->removals = search->count;
    for (size_t unit = 0; rules->adds && unit < rules->units.count; unit++)
        if (!search->held[unit] && !search->blocked[unit])
            search->moves[search->count++] = (Move){.unit = unit, .adds = true};
}

static bool price_moves(Task *task, const Search *search, Move *moves, size_t count) {
    const Arena mark = task_mark(task);
    if (count &&
        !search->stepper->try_moves(task, search->model, &search->step->subset, moves, count))
        return false;
    task_rewind(task, mark);
    for (size_t k = 0; k < count; k++) moves[k].score = score_of(search, moves[k].df, moves[k].rss);
    return true;
}

static bool is_singular(const Search *search) {
    const Subset *subset = &search->step->subset;
    size_t columns = search->path->sample->problem->design->intercept;
    for (size_t k = 0; k < subset->size; k++)
        columns += unit_width(&search->request.rules->units, subset->units[k]);
    return subset->df < (double)columns;
}

/* A unit that adds nothing to the others goes before any other move, the last such unit first. If
 * there is one, it is left as the only move. */
static bool find_redundant(Task *task, Search *search, bool *found) {
    *found = false;
    for (size_t k = is_singular(search) ? search->removals : 0; k-- > 0 && !*found;) {
        if (!price_moves(task, search, &search->moves[k], 1)) return false;
        *found = search->moves[k].df == search->step->subset.df;
        if (*found) search->moves[0] = search->moves[k];
    }
    if (*found) search->count = search->removals = 1;
    return true;
}

/* Prices the moves, and forgets the additions that would add nothing. */
static bool price_all(Task *task, Search *search) {
    Move *moves = search->moves;
    const size_t listed = search->count;
    if (!price_moves(task, search, moves, search->removals) ||
        !price_moves(task, search, moves + search->removals, listed - search->removals))
        return false;
    search->count = search->removals;
    for (size_t k = search->removals; k < listed; k++)
        if (moves[k].df > search->step->subset.df) moves[search->count++] = moves[k];
    return true;
}

/* A tie with the current model goes to the smaller of the two. */
static bool is_worth_taking(const Search *search, bool adds, double score) {
    if (search->request.last_size != NOT_FOUND) return true;
    const double current = search->step->score;
    return adds ? is_better(search, score, current) : !is_better(search, current, score);
}

static const Move *best_move(const Search *search) {
    const Move *best = NULL;
    for (const Move *move = search->moves; move < search->moves + search->count; move++)
        if (!best || is_better(search, move->score, best->score)) best = move;
    return best;
}

/* Fits the held units, of which `units` is the list. */
static Step *fit_step(Task *task, const Search *search, const size_t *units, size_t size,
                      size_t kept) {
    Step *step = NEW(task, Step, 1);
    if (!step) return NULL;
    *step = (Step){.subset = {.size = size, .units = units}, .previous = search->step};
    if (!search->stepper->fit(task, search->model, kept, &step->subset)) return NULL;
    step->score = score_of(search, step->subset.df, step->subset.rss);
    return step;
}

static Step *take_move(Task *task, Search *search, Move move) {
    const Subset *from = &search->step->subset;
    size_t *units = NEW(task, size_t, from->size + 1), size = 0;
    if (!units) return NULL;
    for (size_t k = 0; k < from->size; k++)
        if (from->units[k] != move.unit) units[size++] = from->units[k];
    if (move.adds) units[size++] = move.unit;
    search->held[move.unit] = move.adds;
    Step *step = fit_step(task, search, units, size, move.adds ? from->size : 0);
    if (step) step->taken = move;
    return step;
}

/* False when the search has ended, or failed. */
static bool take_step(Task *task, Search *search) {
    Step *from = search->step;
    if (from->subset.size == search->request.last_size) return false;
    list_moves(search);
    bool redundant;
    if (!find_redundant(task, search, &redundant) || (!redundant && !price_all(task, search)))
        return false;
    if (search->request.keeps_moves) {
        from->moves = NEW_COPY(task, Move, search->moves, search->count);
        from->move_count = search->count;
    }
    const Move *move = best_move(search);
    if (!move || !(redundant || is_worth_taking(search, move->adds, move->score))) return false;
    Step *step = take_move(task, search, *move);
    if (!step) return false;
    if (redundant) { /* the same model, which rounding must not make look different */
        step->subset.rss = from->subset.rss;
        step->score = from->score;
    }
    /* Judging the fit as well as its price makes sure that the search ends. */
    if (!is_worth_taking(search, move->adds, step->score)) return false;
    search->step = step;
    return true;
}

static bool begin_search(Task *task, Search *search) {
    const StepRules *rules = search->request.rules;
    const Path *path = search->path;
    const size_t count = rules->units.count;
    search->held = NEW_COPY(task, bool, rules->start, count);
    search->blocked = NEW(task, bool, count);
    search->moves = NEW(task, Move, count);
    size_t *units = NEW(task, size_t, count), size = 0;
    search->model = search->stepper->begin(task, path->sample, &rules->units);
    if (failed(task) ||
        !make_yardstick(task, path, path->method->tuning.sigma2, false, &search->yardstick))
        return false;
    for (size_t unit = 0; unit < count; unit++)
        if (rules->start[unit]) units[size++] = unit;
    search->step = fit_step(task, search, units, size, 0);
    return search->step;
}

bool search_stepwise(Task *task, const Path *path, StepRequest request, Steps *steps) {
    const bool binomial = path->sample->problem->family == FAMILY_BINOMIAL;
    Search search = {path, request, .stepper = binomial ? &logistic_stepper : &linear_stepper};
    if (!begin_search(task, &search)) return false;
    const size_t first_size = search.step->subset.size;
    const size_t far_end = request.rules->adds ? request.rules->units.count : 0;
    const double most_steps =
        fabs((double)first_size -
             (double)(request.last_size == NOT_FOUND ? far_end : request.last_size));
    size_t count = 1;
    for (; keep_going(task) && take_step(task, &search); count++)
        progress_report(task, "stepwise", fmin(1, (double)count / most_steps));
    const Stepper *stepper = search.stepper;
    *steps = (Steps){NEW(task, Step, count), count,
                     stepper->status ? stepper->status(search.model) : NULL};
    if (failed(task)) return false;
    for (const Step *step = search.step; step; step = step->previous) steps->items[--count] = *step;
    return true;
}
