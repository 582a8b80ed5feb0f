std = "lua54"
max_line_length = false -- StyLua sets the width

-- Scripts see Tenfold's functions as globals, but lib/ must require them. The list comes from the
-- program, so build it first.
local listing = io.popen([[./tenfold -e 'for name in pairs(require "tenfold") do print(name) end']])
local names = {}
for name in listing:lines() do
    names[#names + 1] = name
end
listing:close()

files["tests"] = { read_globals = names }
files["scripts"] = { read_globals = names }
-- Examples are written as users write: with globals, some of which are there to be marked.
-- A formula's columns look like undefined variables (113).
files["build/translated"] = {
    globals = names,
    allow_defined = true,
    unused_globals = false,
    ignore = { "113" },
}
-- A starter leaves unused the variables (131) and parameters (212) that the student is to use.
files["build/translated/examples/exercises"] = { ignore = { "131", "212" } }
