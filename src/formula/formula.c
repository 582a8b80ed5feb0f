#include "formula/formula.h"

#include <string.h>

#include "formula/expansion.h"
#include "frame/levels.h"

Formula *formula_new(Task *task, const char *text, const Scope *scope) {
    Formula *formula = keep_begin(task, sizeof *formula);
    if (!formula) return NULL;
    formula->scope = scope;
    if (hold(task, scope)) parse_formula(task, text, &formula->sides);
    keep_end(task, formula);
    return failed(task) ? NULL : formula;
}

static const char *join_sides(Task *task, const Node *response, const char *terms) {
    const char *left = response ? node_text(task, response) : "";
    return failed(task) ? NULL : text_format(task, "%s%s~ %s", left, response ? " " : "", terms);
}

const char *formula_text(Task *task, const Formula *formula) {
    return join_sides(task, formula->sides.response, node_text(task, formula->sides.terms));
}

static bool is_operator(const Node *node) {
    return node->kind == NODE_CHAIN || node->kind == NODE_UNARY;
}

static bool has_dot(const Node *node) {
    for (size_t i = 0; i < node->count; i++)
        if (has_dot(node->branches[i].node)) return true;
    return node->kind == NODE_DOT;
}

static bool is_sum(const Node *node) {
    return node->kind == NODE_CHAIN && strchr("+-", *node->branches[1].label);
}

/* What replaces a dot needs brackets, unless nothing comes before it in a sum. */
static const Node *substitute(Task *task, const Node *node, const Node *replacement, bool leads) {
    if (!has_dot(node)) return node;
    if (node->kind == NODE_DOT && (leads || !is_operator(replacement))) return replacement;
    const Node group = {.kind = NODE_GROUP, .count = 1, .branches = &(Branch){.node = replacement}};
    const Node *model = node->kind == NODE_DOT ? &group : node;
    Node *copy = NEW_COPY(task, Node, model, 1);
    Branch *branches = NEW_COPY(task, Branch, model->branches, model->count);
    if (failed(task)) return NULL;
    copy->branches = branches;
    for (size_t i = 0; i < node->count; i++)
        branches[i].node = substitute(task, branches[i].node, replacement,
                                      !is_operator(node) || (i == 0 && is_sum(node)));
    return copy;
}

/* A removal that matches nothing stays in the text: the data may know the name in another letter
 * case, and otherwise it is a misspelling for the fit to report. */
static const char *simplified_text(Task *task, const Node *terms) {
    Dictionary labels = {0};
    Expansion expansion;
    if (!expand_terms(task, terms, (Numbering){number_by_text, NULL, &labels}, &expansion))
        return NULL;
    const char **items = NEW(task, const char *, expansion.count);
    const char **removed = NEW(task, const char *, expansion.unmatched_count + 1);
    for (size_t t = 0; t < expansion.count && !failed(task); t++)
        items[t] = term_label(task, expansion.terms[t], labels.items);
    for (size_t t = 0; t < expansion.unmatched_count && !failed(task); t++)
        removed[t + 1] = term_label(task, expansion.unmatched[t], labels.items);
    if (failed(task)) return NULL;
    removed[0] = sum_text(task, items, expansion.count, expansion.intercept);
    return removed[0] ? join_text(task, removed, expansion.unmatched_count + 1, " - ") : NULL;
}

const char *updated_text(Task *task, Sides old, Sides edit) {
    if (edit.response && has_dot(edit.response) && !old.response) {
        if (edit.response->kind != NODE_DOT) fail(task, "the formula has no response for '.'");
        edit.response = NULL;
    }
    const Node *response =
        edit.response ? substitute(task, edit.response, old.response, true) : old.response;
    const Node *terms = substitute(task, edit.terms, old.terms, true);
    if (failed(task)) return NULL;
    return join_sides(task, response,
                      has_dot(terms) ? node_text(task, terms) : simplified_text(task, terms));
}
