#include "syntax/lexer.h"

#include <string.h>

#include "base/compiler.h"
#include "base/decimal.h"

static bool is_name_character(char c) {
    return (unsigned)((c | 0x20) - 'a') < 26 || c == '_' || is_digit(c) || (c & 0x80);
}

static bool is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/* How many characters the [==[ or ]==] at `c` has; 0 if there is none. */
static size_t long_bracket_width(const char *c) {
    size_t width = 1;
    while (c[width] == '=') width++;
    return c[width] == *c ? width + 1 : 0;
}

/* These three return the end of what starts at `c`, or NULL if it never ends. */

static const char *skip_long_string(const char *c, const char *limit) {
    const size_t width = long_bracket_width(c);
    for (c += width; (c = memchr(c, ']', (size_t)(limit - c))); c++)
        if (long_bracket_width(c) == width) return c + width;
    return NULL;
}

static const char *skip_quoted(const char *c, const char *limit) {
    const char quote = *c++;
    for (; c < limit && *c != quote; c++) {
        if (quote == '`' && is_line_break(*c)) return NULL;
        c += *c == '\\' && quote != '`';
    }
    return c < limit ? c + 1 : NULL;
}

static const char *skip_blanks(const char *c, const char *limit) {
    while (c) {
        while (is_space(*c)) c++;
        if (c[0] != '-' || c[1] != '-') break;
        c += 2;
        c = *c == '[' && long_bracket_width(c) ? skip_long_string(c, limit) : end_of_line(c, limit);
    }
    return c;
}

static const char *skip_number(const char *c) {
    const char exponent = c[0] == '0' && (c[1] | 0x20) == 'x' ? 'p' : 'e';
    for (; is_name_character(*c) || *c == '.'; c++)
        c += (*c | 0x20) == exponent && (c[1] == '+' || c[1] == '-');
    return c;
}

static int keyword_kind(const char *word, size_t length) {
    /* Each row has the keywords of one length. */
    static const struct {
        const char *text;
        TokenKind kind;
    } keywords[][6] = {
        [2] = {{"if", TOKEN_IF}, {"do", TOKEN_DO}, {"in", TOKEN_IN}, {"or", TOKEN_OR}},
        [3] = {{"end", TOKEN_END},
               {"for", TOKEN_FOR},
               {"and", TOKEN_AND},
               {"not", TOKEN_NOT},
               {"nil", TOKEN_CONSTANT}},
        [4] = {{"then", TOKEN_THEN},
               {"else", TOKEN_ELSE},
               {"true", TOKEN_CONSTANT},
               {"goto", TOKEN_GOTO}},
        [5] = {{"local", TOKEN_LOCAL},
               {"false", TOKEN_CONSTANT},
               {"while", TOKEN_WHILE},
               {"break", TOKEN_BREAK},
               {"until", TOKEN_UNTIL}},
        [6] = {{"return", TOKEN_RETURN}, {"elseif", TOKEN_ELSEIF}, {"repeat", TOKEN_REPEAT}},
        [8] = {{"function", TOKEN_FUNCTION}},
    };
    if (length >= COUNT_OF(keywords)) return TOKEN_NAME;
    for (size_t i = 0; keywords[length][i].text; i++) {
        const char *text = keywords[length][i].text;
        if (*text == *word && memcmp(text, word, length) == 0) return (int)keywords[length][i].kind;
    }
    return TOKEN_NAME;
}

static int token_until(Lexer *lexer, const char *end, int kind) {
    lexer->token.end = end ? end : lexer->limit;
    return end ? kind : TOKEN_NONE;
}

static int read_word(Lexer *lexer, const char *start) {
    const char *end = start;
    unsigned bits = 0;
    while (is_name_character(*end)) bits |= (unsigned char)*end++;
    lexer->token.end = end;
    return bits & 0x80 ? TOKEN_COLUMN : keyword_kind(start, (size_t)(end - start));
}

static int read_token(Lexer *lexer, const char *c) {
    if (is_digit(*c)) return token_until(lexer, skip_number(c), TOKEN_NUMBER);
    if (is_name_character(*c)) return read_word(lexer, c);
    switch (*c) {
    case '"':
    case '\'':
        return token_until(lexer, skip_quoted(c, lexer->limit), TOKEN_STRING);
    case '`':
        return token_until(lexer, skip_quoted(c, lexer->limit), TOKEN_COLUMN);
    case '[':
        if (!long_bracket_width(c)) break;
        return token_until(lexer, skip_long_string(c, lexer->limit), TOKEN_STRING);
    case '.':
        if (is_digit(c[1])) return token_until(lexer, skip_number(c), TOKEN_NUMBER);
        if (c[1] != '.') break;
        if (c[2] == '.') return token_until(lexer, c + 3, TOKEN_ELLIPSIS);
        return token_until(lexer, c + 2, TOKEN_OPERATOR);
    case ':':
        if (c[1] == ':') return token_until(lexer, c + 2, TOKEN_LABEL);
        break;
    case '/':
    case '<':
    case '>':
    case '=':
    case '~':
        if ((c[1] == '=' && *c != '/') || (c[1] == *c && *c != '~'))
            return token_until(lexer, c + 2, TOKEN_OPERATOR);
        break;
    case '\0':
        return token_until(lexer, NULL, TOKEN_NONE);
    }
    return token_until(lexer, c + 1, *c);
}

void lexer_next(Lexer *lexer) {
    const char *start = skip_blanks(lexer->token.end, lexer->limit);
    lexer->previous_end = lexer->token.end;
    lexer->token.start = start ? start : lexer->limit;
    lexer->kind = read_token(lexer, lexer->token.start);
}

Lexer lexer_start(Span text) {
    Lexer lexer = {.token = {text.start, text.start}, .limit = text.end};
    lexer_next(&lexer);
    return lexer;
}

int lexer_peek(const Lexer *lexer) {
    Lexer ahead = *lexer;
    lexer_next(&ahead);
    return ahead.kind;
}

bool token_is_operator(int kind) {
    switch (kind) {
    case '+':
    case '-':
    case '*':
    case '/':
    case '%':
    case '^':
    case '&':
    case '|':
    case '~':
    case '<':
    case '>':
    case TOKEN_OPERATOR:
        return true;
    default:
        return false;
    }
}

bool lexer_accept_foreign_field(Lexer *lexer) {
    const char *dot = lexer->token.start;
    if (*dot != '.' || dot != lexer->previous_end || !is_name_character(dot[1])) return false;
    Lexer field = *lexer;
    if (read_word(&field, dot + 1) == TOKEN_NAME && !is_digit(dot[1])) return false;
    *lexer = field;
    lexer_next(lexer);
    return true;
}
