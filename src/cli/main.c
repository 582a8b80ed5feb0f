#include <lauxlib.h>
#include <stdio.h>
#include <string.h>

#include "bind/library.h"

int main(int argc, char **argv) {
    if (argc < 2) return 2;
    lua_State *L = luaL_newstate();
    lua_pushcfunction(L, open_library);
    int status = lua_pcall(L, 0, 0, 0);
    if (!status)
        status = strcmp(argv[1], "-e") ? luaL_dofile(L, argv[1]) : luaL_dostring(L, argv[2]);
    if (status) fprintf(stderr, "%s\n", lua_tostring(L, -1));
    lua_close(L);
    return status != 0;
}
