#include "formula/expansion.h"

#include <math.h>
#include <string.h>

#include "base/room.h"
#include "frame/levels.h"

/* A few tenths of a second. Making a term costs a step for each of its variables. */
enum { MAX_STEPS = 20000000 };

typedef struct List {
    uint32_t *items;
    size_t count, capacity;
} List;

typedef struct Expander {
    Task *task;
    Numbering numbering;
    /* Numbers each distinct term. A key is the order and then the variables, as uint32_t. */
    Dictionary terms;
    List marks; /* for each term: it is marked if this equals `epoch` */
    uint32_t epoch;
    List key, unmatched;
    size_t interactions, steps;
    bool intercept;
    bool removing; /* under an odd number of minus signs */
} Expander;

static List expand(Expander *expander, const Node *node);

static void append(Task *task, List *list, size_t item) {
    uint32_t *items = make_room(task, list->items, list->count, 1, &list->capacity, sizeof *items);
    if (!items) return;
    list->items = items;
    list->items[list->count++] = (uint32_t)item;
}

static bool spend(Expander *expander, size_t steps) {
    expander->steps += steps;
    if (expander->steps > MAX_STEPS || expander->interactions > MAX_INTERACTIONS)
        fail(expander->task, "the formula expands to too many terms (the limit is %d interactions)",
             MAX_INTERACTIONS);
    return !failed(expander->task);
}

static Term term_of(const Expander *expander, size_t number) {
    const uint32_t *key = (const void *)expander->terms.items[number];
    return (Term){key[0], key + 1};
}

/* The number of the term that has the variables of both. */
static size_t unite(Expander *expander, Term a, Term b) {
    List *key = &expander->key;
    key->count = 0;
    append(expander->task, key, 0);
    for (size_t i = 0, k = 0; i < a.order || k < b.order;) {
        const uint32_t x = i < a.order ? a.variables[i] : UINT32_MAX;
        const uint32_t y = k < b.order ? b.variables[k] : UINT32_MAX;
        append(expander->task, key, min_size(x, y));
        i += x <= y;
        k += y <= x;
    }
    if (!spend(expander, key->count)) return NOT_FOUND;
    key->items[0] = (uint32_t)key->count - 1;
    const size_t number = dictionary_add(expander->task, &expander->terms, (const char *)key->items,
                                         key->count * sizeof *key->items);
    if (number == expander->marks.count) {
        append(expander->task, &expander->marks, 0);
        expander->interactions += key->count > 2;
    }
    return spend(expander, 0) ? number : NOT_FOUND;
}

/* Marks the term, and says whether it was unmarked. */
static bool mark(Expander *expander, size_t term) {
    const bool was_marked = expander->marks.items[term] == expander->epoch;
    expander->marks.items[term] = expander->epoch;
    return !was_marked;
}

/* Drops, in place, repeats and the terms of `removed`. */
static void filter(Expander *expander, List *list, List removed) {
    if (!spend(expander, list->count)) return;
    expander->epoch++;
    for (size_t i = 0; i < removed.count; i++) mark(expander, removed.items[i]);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (mark(expander, list->items[i])) list->items[kept++] = list->items[i];
    list->count = kept;
}

static void append_all(Expander *expander, List *list, List more) {
    for (size_t i = 0; i < more.count; i++) append(expander->task, list, more.items[i]);
}

static List interact(Expander *expander, List left, List right) {
    List products = {0};
    expander->epoch++;
    for (size_t i = 0; i < left.count; i++)
        for (size_t k = 0; k < right.count; k++) {
            const size_t term = unite(expander, term_of(expander, left.items[i]),
                                      term_of(expander, right.items[k]));
            if (term == NOT_FOUND) return (List){0};
            if (mark(expander, term)) append(expander->task, &products, term);
        }
    return products;
}

/* One term with all the variables of the list: what a/b nests b within. */
static List product_of_all(Expander *expander, List list) {
    List product = {0};
    for (size_t i = 0; i < list.count; i++) {
        const List next = {&list.items[i], 1, 1};
        product = i ? interact(expander, product, next) : next;
    }
    return product;
}

static List expand_removed(Expander *expander, const Node *node) {
    const size_t known = expander->terms.count;
    expander->removing = !expander->removing;
    const List removed = expand(expander, node);
    expander->removing = !expander->removing;
    for (size_t i = 0; i < removed.count; i++)
        if (removed.items[i] >= known)
            append(expander->task, &expander->unmatched, removed.items[i]);
    return removed;
}

static void apply_operator(Expander *expander, List *left, Branch branch) {
    const char symbol = *branch.label;
    const List right = expand(expander, branch.node);
    if (symbol == '+') {
        append_all(expander, left, right);
        return;
    }
    const List products =
        interact(expander, symbol == '/' ? product_of_all(expander, *left) : *left, right);
    if (symbol == ':') left->count = 0;
    if (symbol == '*') append_all(expander, left, right);
    append_all(expander, left, products);
    filter(expander, left, (List){0});
}

/* A run of removals is made in one pass, so that `. - a - b - ...` takes linear time. */
static List expand_chain(Expander *expander, const Node *node) {
    List list = expand(expander, node->branches[0].node), removed = {0};
    for (size_t i = 1; i < node->count && !failed(expander->task); i++) {
        if (*node->branches[i].label == '-') {
            append_all(expander, &removed, expand_removed(expander, node->branches[i].node));
            continue;
        }
        if (removed.count) filter(expander, &list, removed);
        removed.count = 0;
        apply_operator(expander, &list, node->branches[i]);
    }
    filter(expander, &list, removed);
    return list;
}

static List expand_power(Expander *expander, const Node *node) {
    const Node *base = node->branches[0].node, *power = node->branches[1].node;
    if (power->kind != NODE_NUMBER || power->number < 1 || power->number != floor(power->number))
        fail(expander->task,
             "^ crosses terms, and needs a whole number such as 2 (a power is I(%s))",
             node_excerpt(expander->task, node));
    const List terms = expand(expander, base);
    if (terms.count == 1 && base->kind != NODE_DOT && power->number > 1)
        warning(expander->task, "in a formula, %s is just %s; the power is written I(%s)",
                node_excerpt(expander->task, node), node_excerpt(expander->task, base),
                node_excerpt(expander->task, node));
    List crossed = terms;
    for (size_t round = 1; (double)round < power->number && !failed(expander->task); round++) {
        const size_t before = crossed.count;
        crossed = interact(expander, terms, crossed);
        if (crossed.count == before) break;
    }
    return crossed;
}

static List main_effects(Expander *expander, const uint32_t *variables, size_t count) {
    List list = {0};
    for (size_t i = 0; i < count && !failed(expander->task); i++)
        append(expander->task, &list, unite(expander, (Term){1, &variables[i]}, (Term){0}));
    return list;
}

static List expand_node(Expander *expander, const Node *node) {
    const Numbering numbering = expander->numbering;
    switch (node->kind) {
    case NODE_NUMBER:
        if (node->number != 0 && node->number != 1)
            fail(expander->task, "%g is not a term (arithmetic goes inside I(...))", node->number);
        expander->intercept = (node->number == 1) != expander->removing;
        return (List){0};
    case NODE_GROUP:
        return expand(expander, node->branches[0].node);
    case NODE_UNARY:
        expand_removed(expander, node->branches[0].node);
        return (List){0};
    case NODE_CHAIN:
        return (*node->branches[1].label == '^' ? expand_power : expand_chain)(expander, node);
    case NODE_DOT: {
        size_t count = 0;
        const uint32_t *variables = numbering.dot(expander->task, &count, numbering.context);
        return main_effects(expander, variables, count);
    }
    default: {
        const uint32_t variable =
            (uint32_t)numbering.variable(expander->task, node, numbering.context);
        return main_effects(expander, &variable, 1);
    }
    }
}

/* After a failure every list is empty. */
static List expand(Expander *expander, const Node *node) {
    const List list = failed(expander->task) ? (List){0} : expand_node(expander, node);
    return failed(expander->task) ? (List){0} : list;
}

/* A counting sort, which keeps terms of one order as they were written. */
static Term *sorted_by_order(const Expander *expander, List list) {
    size_t highest = 0;
    for (size_t i = 0; i < list.count; i++)
        highest = max_size(highest, term_of(expander, list.items[i]).order);
    size_t *next = NEW_ZEROS(expander->task, size_t, highest + 2);
    Term *terms = NEW(expander->task, Term, list.count);
    if (failed(expander->task)) return NULL;
    for (size_t i = 0; i < list.count; i++) next[term_of(expander, list.items[i]).order + 1]++;
    for (size_t order = 1; order <= highest; order++) next[order] += next[order - 1];
    for (size_t i = 0; i < list.count; i++) {
        const Term term = term_of(expander, list.items[i]);
        terms[next[term.order]++] = term;
    }
    return terms;
}

bool expand_terms(Task *task, const Node *node, Numbering numbering, Expansion *expansion) {
    Expander expander = {.task = task, .numbering = numbering, .intercept = true};
    const List list = expand(&expander, node);
    filter(&expander, &expander.unmatched, list);
    if (failed(task)) return false;
    *expansion =
        (Expansion){list.count, sorted_by_order(&expander, list), expander.intercept,
                    expander.unmatched.count, sorted_by_order(&expander, expander.unmatched)};
    return !failed(task);
}

const char *term_label(Task *task, Term term, const char *const *labels) {
    if (term.order == 1) return labels[term.variables[0]];
    const char **parts = NEW(task, const char *, term.order);
    if (!parts) return NULL;
    for (size_t i = 0; i < term.order; i++) parts[i] = labels[term.variables[i]];
    return join_text(task, parts, term.order, ":");
}

const char *sum_text(Task *task, const char *const *labels, size_t count, bool intercept) {
    if (count == 0) return intercept ? "1" : "0";
    const char *sum = join_text(task, labels, count, " + ");
    return sum && !intercept ? text_format(task, "%s - 1", sum) : sum;
}

size_t number_by_text(Task *task, const Node *node, void *labels) {
    const char *label = node_text(task, node);
    return label ? dictionary_add(task, labels, label, strlen(label)) : NOT_FOUND;
}
