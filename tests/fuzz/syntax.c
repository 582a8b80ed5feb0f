/* A libFuzzer harness for the front end, with Lua's parser as the judge:
 *
 *   - a Lua program stays one, and loses none of its text;
 *   - no line moves;
 *   - a script loads in every mode, or in none. */
#include <lauxlib.h>
#include <stdint.h>
#include <stdlib.h>

#include "syntax/translate.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef enum { ACCEPTED, REFUSED, PAST_A_LIMIT } Verdict;

static Verdict judge(Span text) {
    static lua_State *L;
    if (!L) L = luaL_newstate();
    lua_settop(L, 0);
    if (luaL_loadbufferx(L, text.start, span_length(text), "=input", "t") == LUA_OK)
        return ACCEPTED;
    const char *message = lua_tostring(L, -1);
    return strstr(message, "overflow") || strstr(message, "too many") ? PAST_A_LIMIT : REFUSED;
}

static void require(bool condition) {
    if (!condition) abort();
}

static Verdict judge_translation(Span text, TranslationMode mode, Verdict original) {
    Task task;
    task_begin(&task);
    const Span plain = translate_source(&task, text, mode);
    const Verdict verdict = failed(&task) ? REFUSED : judge(plain);
    require(*plain.end == '\0');
    require(line_number(plain.start, plain.end) == line_number(text.start, text.end));
    if (original == ACCEPTED) {
        require(verdict != REFUSED && span_length(plain) >= span_length(text));
        require(mode != TRANSLATE_CHUNK || may_hold_formula(text) || plain.start == text.start);
    }
    task_end(&task);
    return verdict;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *copy = calloc(size + 1, 1);
    const Span text = {memcpy(copy, data, size), copy + size};
    const Verdict original = judge(text),
                  chunk = judge_translation(text, TRANSLATE_CHUNK, original);
    for (TranslationMode mode = TRANSLATE_SCRIPT; mode <= TRANSLATE_STEPS; mode++) {
        const Verdict script = judge_translation(text, mode, original);
        require(script == chunk || script == PAST_A_LIMIT || chunk == PAST_A_LIMIT);
    }
    line_text(text, size % 7);
    free(copy);
    return 0;
}
