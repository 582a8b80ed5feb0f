local t = require "support.harness"

-- A folder uses only those before it.
local LAYERS = {
    "base",
    "linalg",
    "frame",
    "expr",
    "formula",
    "resample",
    "models",
    "syntax",
    "plot",
    "bind",
    "cli",
}

local function lines_of(command)
    local lines = {}
    for line in t.shell(command).out:gmatch("[^\n]+") do
        lines[#lines + 1] = line
    end
    return lines
end

local function users_of(pattern)
    return lines_of(("grep -rlE %s src | cut -d/ -f2 | sort -u"):format(t.quote(pattern)))
end

t.test("dependencies between the folders of src run one way", function()
    local rank = {}
    for i, name in ipairs(LAYERS) do
        rank[name] = i
    end
    t.equal(#lines_of("ls src"), #LAYERS)
    local includes = lines_of([[grep -r '#include "' src]])
    assert(#includes > 100)
    for _, line in ipairs(includes) do
        local user, used = line:match('^src/(%w+)/[^/]*:#include "(%w+)/[^/]*"')
        assert(rank[used] and rank[used] <= rank[user], line)
    end
end)

t.test("each library is reached from its own layer", function()
    t.equal(users_of("#include <(lua|lauxlib|lualib)\\.h>"), { "bind", "cli" })
    t.equal(users_of("#include <(cblas|lapacke?)\\.h>"), { "linalg" })
    t.equal(users_of("#include <cairo"), { "plot" })
    t.equal(lines_of("grep -rlE '<omp.h>|omp parallel' src"), { "src/base/parallel.c" })
end)

t.test("the top level holds only the project's parts", function()
    local parts = lines_of("LC_ALL=C ls | grep -vxE 'build|tenfold|tenfold-.*\\.tar\\.gz'")
    t.equal(
        table.concat(parts, " "),
        "CHANGELOG.md LICENSE Makefile README.md examples lib man scripts src tests"
    )
end)
