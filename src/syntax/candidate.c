/* Only finds where a formula ends, and whether Lua could read it too. src/formula parses it. */
#include "syntax/candidate.h"

#include <string.h>

#include "base/names.h"

typedef struct Candidate {
    Lexer lexer;
    bool is_lua;
    /* It has only the shape of a formula, as `y/2 ~ x` and `y ~ x + 5` have. That is Lua's `~`,
     * unless nothing but a formula makes sense; its own parser then has the better message. */
    bool is_loose;
} Candidate;

/* The parenthesised arguments of a term. They hold no function and no `~`, so candidates never
 * nest. */
static bool scan_arguments(Candidate *candidate) {
    Lexer *lexer = &candidate->lexer;
    size_t parentheses = 0;
    do {
        if (lexer_accept_foreign_field(lexer)) {
            candidate->is_lua = false;
            continue;
        }
        const int kind = lexer->kind;
        if (kind == TOKEN_NONE || kind == TOKEN_FUNCTION || kind == TOKEN_ELLIPSIS || kind == '~')
            return false;
        if (kind == TOKEN_COLUMN) candidate->is_lua = false;
        parentheses += (kind == '(') - (kind == ')');
        lexer_next(lexer);
    } while (parentheses);
    return true;
}

static bool scan_name_or_call(Candidate *candidate) {
    Lexer *lexer = &candidate->lexer;
    const bool is_quoted = *lexer->token.start == '`';
    if (lexer->kind == TOKEN_COLUMN) candidate->is_lua = false;
    lexer_next(lexer);
    if (is_quoted) return true;
    for (;;) {
        if (lexer_accept_foreign_field(lexer))
            candidate->is_lua = false;
        else if (!lexer_accept(lexer, '.'))
            return lexer->kind != '(' || scan_arguments(candidate);
        else if (!lexer_accept(lexer, TOKEN_NAME))
            return false;
    }
}

static bool scan_atom(Candidate *candidate, int joint) {
    Lexer *lexer = &candidate->lexer;
    const Span token = lexer->token;
    if (lexer->kind == TOKEN_NAME || lexer->kind == TOKEN_COLUMN)
        return scan_name_or_call(candidate);
    if (lexer_accept(lexer, '.')) {
        candidate->is_lua = false;
        return true;
    }
    const bool is_intercept = span_width(token) == 1 && strchr("01", *token.start);
    if (!is_intercept && joint != '^') candidate->is_loose = true;
    return lexer_accept(lexer, TOKEN_NUMBER);
}

/* Whether Lua reads the colon, which has just been passed, as that of a method call. */
static bool is_method_call(const Lexer *lexer, bool after_number) {
    return !after_number && lexer->kind == TOKEN_NAME && starts_arguments(lexer_peek(lexer));
}

static bool scan_terms(Candidate *candidate) {
    Lexer *lexer = &candidate->lexer;
    size_t depth = 0;
    for (int joint = 0;;) {
        for (; lexer->kind == '(' || lexer->kind == '-' || lexer->kind == '+'; lexer_next(lexer)) {
            depth += lexer->kind == '(';
            if (lexer->kind == '+') candidate->is_lua = false;
        }
        bool after_number = lexer->kind == TOKEN_NUMBER;
        if (!scan_atom(candidate, joint)) return false;
        for (; depth && lexer_accept(lexer, ')'); depth--) after_number = false;
        joint = lexer->kind;
        if (joint >= TOKEN_NONE || !strchr("+-*:^/", joint)) return depth == 0;
        lexer_next(lexer);
        if (joint == '/') candidate->is_loose = true;
        if (joint == ':' && !is_method_call(lexer, after_number)) candidate->is_lua = false;
    }
}

static bool scan_response(Candidate *candidate) {
    Candidate simple = *candidate;
    const bool is_number = simple.lexer.kind == TOKEN_NUMBER;
    if (!is_number && scan_atom(&simple, 0) && simple.lexer.kind == '~') {
        *candidate = simple;
        return true;
    }
    candidate->is_loose = true;
    return scan_terms(candidate);
}

/* Whether Lua would read on. A parenthesis after `1` or `.` starts the next statement. */
static bool expression_continues(const Lexer *lexer) {
    const int kind = lexer->kind;
    if (kind == '(') return lexer->previous_end[-1] == ')';
    return token_is_operator(kind) || starts_arguments(kind) || kind == '[' || kind == '.';
}

static void append_escaped(Code *code, Span text) {
    for (const char *c = text.start; c < text.end; c++) {
        const unsigned char byte = (unsigned char)*c;
        if (byte == '"' || byte == '\\') code_add(code, "\\");
        if (byte < ' ')
            code_add(code, text_format(code->task, "\\%03d", byte));
        else
            code_add_span(code, (Span){c, c + 1});
    }
}

/* The tokens as a string literal, with a space for any blanks and comments between them. */
static void append_formula_text(Code *code, Lexer lexer, const char *end) {
    code_add(code, "\"");
    for (const char *start = lexer.token.start; lexer.token.start < end; lexer_next(&lexer)) {
        if (lexer.token.start != start && lexer.token.start != lexer.previous_end)
            code_add(code, " ");
        append_escaped(code,
                       (Span){lexer.token.start, lexer.token.end < end ? lexer.token.end : end});
    }
    code_add(code, "\"");
}

/* Most names in a formula are columns, so reading one as a global must never be an error. */
static void append_variable(Code *code, const Rewrite *rewrite, Span name) {
    const bool is_global = !is_local(rewrite, name);
    if (is_global) code_add(code, RUNTIME ".global(_ENV, \"");
    code_add_span(code, name);
    if (is_global) code_add(code, "\")");
}

static void append_captures(Code *code, Rewrite *rewrite, Lexer lexer, const char *end) {
    Rewrite captured = {.task = rewrite->task};
    code_add(code, "{");
    for (bool is_field = false; lexer.token.start < end; lexer_next(&lexer)) {
        const Span name = lexer.token;
        const bool is_variable = lexer.kind == TOKEN_NAME && !is_field;
        is_field = lexer.kind == '.';
        if (!is_variable || is_local(&captured, name)) continue;
        if (captured.local_count) code_add(code, ", ");
        declare_local(&captured, name);
        code_add_span(code, name);
        code_add(code, "=");
        append_variable(code, rewrite, name);
    }
    code_add(code, "}");
}

static void append_formula(Code *code, Rewrite *rewrite, const Lexer *start, const char *end) {
    code_add(code, RUNTIME ".formula(");
    append_formula_text(code, *start, end);
    code_add(code, ", ");
    append_captures(code, rewrite, *start, end);
    code_add(code, ")");
}

static void append_first_name_test(Code *code, const Rewrite *rewrite, const Lexer *start) {
    const int next = lexer_peek(start);
    code_add(code, RUNTIME);
    code_add(code, next == '(' ? ".is_term(" : next == '.' ? ".is_dotted_column(" : ".is_column(");
    append_variable(code, rewrite, start->token);
    code_add(code, ")");
}

/* The question that is left for run time. */
static void append_test(Code *code, const Rewrite *rewrite, const Lexer *start, bool is_loose,
                        Place place) {
    code_add(code, "(");
    if (place == PLACE_FIRST_ARGUMENT) code_add(code, RUNTIME ".callee_takes_formula()");
    if (place == PLACE_FIRST_ARGUMENT && !is_loose) code_add(code, " or ");
    if (!is_loose) append_first_name_test(code, rewrite, start);
    code_add(code, ") and ");
}

static Reading classify(Candidate *candidate, Place *place) {
    const Lexer *after = &candidate->lexer;
    if (!scan_response(candidate) || !lexer_accept(&candidate->lexer, '~')) return READING_LUA;
    if (!scan_terms(candidate))
        return after->kind == TOKEN_NONE && !candidate->is_lua ? READING_UNFINISHED : READING_LUA;
    if (expression_continues(after)) return READING_LUA;
    if (after->kind == TOKEN_AND || after->kind == TOKEN_OR) *place = PLACE_ANY;
    if (!candidate->is_lua || *place == PLACE_FORMULA_ARGUMENT) return READING_FORMULA;
    return candidate->is_loose && *place == PLACE_ANY ? READING_LUA : READING_EITHER;
}

Reading open_candidate(Rewrite *rewrite, Lexer *lexer, Place place, Edit *before) {
    Candidate candidate = {.lexer = *lexer, .is_lua = true};
    const Reading reading = classify(&candidate, &place);
    if (reading == READING_LUA) return reading;
    const Span span = {lexer->token.start, candidate.lexer.previous_end};
    Code code = {.task = rewrite->task};
    drop_edits_after(rewrite, before);
    code_add(&code, "(");
    if (reading == READING_EITHER) {
        append_test(&code, rewrite, lexer, candidate.is_loose, place);
        append_formula(&code, rewrite, lexer, span.end);
        code_add(&code, " or ");
        insert_text(rewrite, span.start, code.text);
        return reading;
    }
    if (reading == READING_FORMULA) append_formula(&code, rewrite, lexer, span.end);
    replace_span(rewrite, span, code.text);
    *lexer = candidate.lexer;
    return reading;
}
