/* check(), whose body is in lib/marking. */
#include "bind/call.h"
#include "bind/library.h"

#define SIGNATURE                                                                                  \
    "name: string, got: any?, want: any?, *, tol: number = 1e-6, points: number = 1, "             \
    "hint: string?"

/* The public one prints its verdict. Only the other, which a file of checks gets, awards marks. */
void open_checks(lua_State *L) {
    static const Function printing[] = {{"check", SIGNATURE, .module = "marking.verdict"}, {0}};
    static const Function marking[] = {{"check", SIGNATURE, .module = "marking.worker"}, {0}};
    define_functions(L, printing);
    define_core_functions(L, marking);
}
