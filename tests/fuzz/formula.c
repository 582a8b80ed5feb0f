/* A libFuzzer harness for formulas: parsing, printing, editing, expansion and designs. Its
 * dictionary is formula.dict. */
#include "formula/formula.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "formula/finite.h"
#include "frame/levels.h"

enum { ROWS = 8, WIDEST_CHECKED = 2000 };

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void require(bool condition) {
    if (!condition) abort();
}

static const Frame *small_frame(Task *task) {
    Column *const columns[] = {
        column_of_numbers(task, (double[ROWS]){3, 1, 4, 1, 5, 9, 2, 6}, ROWS),
        column_of_numbers(task, (double[ROWS]){2, 7, 1, 8, NAN, 8, 1, 3}, ROWS),
        column_of_numbers(task, (double[ROWS]){0, -1, 0, 0, 2, 0, 1e300, 0}, ROWS),
        column_of_text(task, (const char *[ROWS]){"a", "b", "c", "a", "d", "b", NULL, "a"}, ROWS),
        column_of_text(task, (const char *[ROWS]){"u", "u", "u", "u", "u", "u", "u", "u"}, ROWS),
    };
    const char *const names[] = {"y", "x", "z", "f", "g"};
    return frame_new(task, ROWS, names_new(task, names, COUNT_OF(names)), columns);
}

/* What is printed parses again, and prints the same. */
static void check_printing(Task *task, const Formula *formula) {
    const char *text = formula_text(task, formula);
    const Formula *again = formula_new(task, text, NULL);
    require(again && strcmp(text, formula_text(task, again)) == 0);
}

static void check_design(const Design *design) {
    for (size_t j = 0; design && j < min_size(design->columns, WIDEST_CHECKED); j++)
        require(all_finite(design->x[j], design->rows));
}

static void build_designs(Task *task, const Formula *formula) {
    static const uint32_t sample[] = {0, 0, 2, 3, 3};
    const Frame *data = small_frame(task);
    const ModelFrame *frame = model_frame_any_side(task, formula, data);
    const Schema *schema = frame ? schema_learn(task, frame) : NULL;
    if (!schema) return;
    check_design(design_build(task, schema, frame));
    const Schema *again = schema_relearn(task, schema, frame, sample, COUNT_OF(sample));
    if (again) check_design(design_build(task, again, frame));
    if (!failed(task))
        design_for_new_data(task, schema, (NewData){.frame = frame_rows(task, data, sample, 1)});
    if (!failed(task)) design_for_new_data(task, schema, (NewData){data, NULL, true, true});
}

static void edit(Task *task, const Formula *formula) {
    const Formula *old = formula_new(task, "log(y) ~ x * f - 1", NULL);
    const char *text = updated_text(task, old->sides, formula->sides);
    if (text) formula_new(task, text, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static void (*const steps[])(Task *, const Formula *) = {check_printing, build_designs, edit};
    char *text = strndup((const char *)bytes, size);
    memory_start();
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        Task task;
        task_begin(&task);
        const Formula *formula = formula_new(&task, text, NULL);
        if (formula) steps[i](&task, formula);
        task_end(&task);
    }
    free(text);
    require(memory_in_use() == 0);
    return 0;
}
