local t = require "support.harness"

local CODE = "return tostring(y ~ .), table.pack(k=1)[1].k"
local RESULTS = { "y ~ .", 1 }

t.test("load takes a string or a reader, with an environment", function()
    t.equal({ load(CODE)() }, RESULTS)
    t.equal({ load(CODE:gmatch("."))() }, RESULTS)
    t.equal(load("return f(k=v)", "=name", "t", { f = next, v = 1 })(), "k")
    t.contains(
        select(
            2,
            load(function()
                error("no more")
            end)
        ),
        "no more"
    )
    t.contains(select(2, load("f(k=1, k=1)")), '[string "f(k=1, k=1)"]:1:')
    t.equal(debug.getinfo(load).what, "C")
end)

t.test("binary chunks pass through, and the mode holds", function()
    local binary = string.dump(load(CODE))
    t.equal({ load(binary)() }, RESULTS)
    t.equal({ dofile(t.temporary("binary", "#!tenfold\n" .. binary)) }, RESULTS)
    t.contains(select(2, load(binary, "=b", "t")), "attempt to load a binary chunk")
    t.contains(select(2, load(CODE, "=t", "b")), "attempt to load a text chunk")
end)

t.test("loadfile, dofile and require take the syntax too", function()
    local path = t.temporary("module.lua", CODE)
    t.equal({ loadfile(path)() }, RESULTS)
    t.equal({ dofile(path) }, RESULTS)
    package.path = path:gsub("module", "?") .. ";" .. package.path
    t.equal({ require("module") }, { RESULTS[1], path })
    t.contains(select(2, loadfile(path .. "x")), "cannot open")
    t.fails("bad.lua:2:", dofile, t.temporary("bad.lua", "#!\nf(k=1, 2)"))
end)

t.test("a file run by dofile can yield", function()
    t.equal(coroutine.wrap(dofile)(t.temporary("yield.lua", "coroutine.yield(5)")), 5)
end)

t.test("lib/ can translate without loading", function()
    local core = require "support.core"
    t.equal(core.translate("f(k=1)"), "f({k=1})")
    t.equal(core.translate("x = 5 ~ 3"), "x = 5 ~ 3")
    t.contains(select(2, core.translate("f(k=1, 2)", "=name")), "name:1: a positional")
end)
