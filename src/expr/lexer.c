#include "expr/lexer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/decimal.h"

static const char *const keywords[] = {"and", "or", "not", "true", "false"};

/* Longer symbols come before those that they start with. */
static const char *const symbols[] = {"+", "(",  ")", ",",  "~=", "~",  "-", "*",
                                      ":", "^",  ".", "==", "=",  "<=", "<", ">=",
                                      ">", "//", "/", "%",  "{",  "}",  "[", "]"};

static const struct {
    const char *habit, *advice;
} foreign[] = {
    {"!=", "write ~= for 'not equal'"},
    {"!", "write 'not'"},
    {"&", "write 'and'"},
    {"|", "write 'or'"},
    {"$", "write the column's name alone"},
    {"%in%", "write is_in(x, {...})"},
    {"**", "write ^ for a power"},
};

static bool starts_name(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || (unsigned char)c >= 0x80;
}

static const char *end_of_name(const char *at) {
    while (starts_name(*at) || is_digit(*at) || *at == '.') at++;
    return at;
}

static bool starts_with(const char *text, const char *start) {
    return *text == *start && strncmp(text, start, strlen(start)) == 0;
}

static bool is_keyword(const char *name) {
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (*name == *keywords[i] && strcmp(name, keywords[i]) == 0) return true;
    return false;
}

bool is_bare_name(const char *name) {
    return starts_name(*name) && !*end_of_name(name) && !is_keyword(name);
}

static const char *skip_space(const char *at) {
    for (;;) {
        at += strspn(at, " \t\r\n\f\v");
        if (!starts_with(at, "--")) return at;
        const char *close = starts_with(at, "--[[") ? strstr(at, "]]") : NULL;
        at = close ? close + 2 : at + strcspn(at, "\r\n");
    }
}

static void read_name(Task *task, Token *token) {
    token->end = end_of_name(token->start);
    const size_t length = (size_t)(token->end - token->start);
    char *name = NEW_COPY(task, char, token->start, length + 1);
    if (!name) return;
    name[length] = '\0';
    token->text = name;
    token->kind = is_keyword(name) ? TOKEN_SYMBOL : TOKEN_NAME;
}

static void read_number(Task *task, Token *token) {
    char *end;
    token->kind = TOKEN_NUMBER;
    token->number = strtod(token->start, &end);
    token->end = end_of_name(end);
    const int length = (int)min_size((size_t)(token->end - token->start), 40);
    if (token->end != end)
        fail(task, "'%.*s' is not a number (a column of that name needs backquotes: `%.*s`)",
             length, token->start, length, token->start);
    else if (isinf(token->number))
        fail(task, "the number %.*s is too large", length, token->start);
}

static char unescape(Task *task, char letter) {
    static const char letters[] = "ntr\\\"'`", meanings[] = "\n\t\r\\\"'`";
    const char *found = strchr(letters, letter);
    if (found) return meanings[found - letters];
    fail(task, "unknown escape '\\%c' (write the character itself)", letter);
    return letter;
}

static void read_quoted(Task *task, Token *token) {
    const char quote = *token->start, *close = token->start + 1;
    while (*close && *close != quote) close += close[0] == '\\' && close[1] ? 2 : 1;
    if (!*close) fail(task, "the quote at %.30s is never closed", token->start);
    char *text = NEW(task, char, (size_t)(close - token->start));
    if (failed(task)) return;
    token->kind = quote == '`' ? TOKEN_NAME : TOKEN_TEXT;
    token->text = text;
    token->end = close + 1;
    for (const char *at = token->start + 1; at < close; at++)
        *text++ = *at == '\\' ? unescape(task, *++at) : *at;
    *text = '\0';
}

static void read_symbol(Task *task, Token *token) {
    for (size_t i = 0; i < COUNT_OF(foreign); i++)
        if (starts_with(token->start, foreign[i].habit))
            fail(task, "unexpected '%s' (%s)", foreign[i].habit, foreign[i].advice);
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        if (!starts_with(token->start, symbols[i])) continue;
        token->kind = TOKEN_SYMBOL;
        token->text = symbols[i];
        token->end = token->start + strlen(symbols[i]);
        return;
    }
    fail(task, "unexpected '%c' (a name with that in it needs `backquotes`)", *token->start);
}

Token read_token(Task *task, const char *source) {
    const char *at = skip_space(source);
    const Token end = {.kind = TOKEN_END, .start = at, .end = at};
    Token token = end;
    if (starts_name(*at))
        read_name(task, &token);
    else if (is_digit(*at) || (*at == '.' && is_digit(at[1])))
        read_number(task, &token);
    else if (*at == '"' || *at == '\'' || *at == '`')
        read_quoted(task, &token);
    else if (*at)
        read_symbol(task, &token);
    return failed(task) ? end : token;
}
