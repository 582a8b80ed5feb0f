local t = require "support.harness"

local function run(code)
    local environment = setmetatable({ f = table.pack }, { __index = _G })
    return assert(load(code, "=test", "t", environment))()
end

t.test("named arguments become a last table", function()
    t.equal(run("return f(1, 2, k=3, j='a')"), { 1, 2, { k = 3, j = "a" } })
    t.equal(run("return f(k = --[[c]] f(j\n=1)[1])"), { { k = { j = 1 } } })
    t.equal(run("return f(k -- c\n = 1, j=function() local a, b = 1, 2 return b end)[1].j()"), 2)
    t.equal(run("local o = {m=f} return o:m(k=1)[2].k"), 1)
    t.equal(run("return f(table.unpack{1, 2}, k=table.unpack{3, 4})"), { 1, { k = 3 } })
    t.equal(run("return #f(a=1, b=table.unpack{3, 4})[1]"), 0)
    t.equal(run("return f(k == 1, {k=1}, 'k=1', [[(k=1)]], k=0).n"), 5)
end)

t.test("values are computed once, in order", function()
    t.equal(
        run("s = '' local function g(x) s = s .. x end f(g'a', z=g'b', y=g'c') return s"),
        "abc"
    )
end)

t.test("the written order is remembered", function()
    t.equal(run("return names(frame(z={1}, a={2}, m={3}))"), { "z", "a", "m" })
    t.equal(
        run("local kept = f(z={1}, a={2})[1] collectgarbage() return names(frame(kept))"),
        { "z", "a" }
    )
end)

t.test("misuse is refused when the code is loaded, with its line", function()
    for code, message in pairs({
        ["f(k=1,\nk=2)"] = "test:2: 'k' is given twice",
        ["\r\n\r\nf(k=1, 2)"] = "test:3: a positional argument follows the named argument 'k'",
        ["f(k=1, ...)"] = "a positional argument follows",
        ["f(..., k=1)"] = "test:1: '...' before a named argument",
        ["f(k=1"] = "')' expected near <eof>",
        ["f(k=1,"] = "near <eof>",
        ["f(k=1,)"] = "unexpected symbol near ')'",
        ["f(k=)"] = "unexpected symbol near ')'",
        ["f(k=1 j=2)"] = "')' expected near 'j'",
        ["f(y ~ ., k=1)\nx = = 1"] = "test:2: unexpected symbol near '='",
    }) do
        t.contains(select(2, load(code, "=test")), message)
    end
    assert(load("f((...), k=...) f(..., 1, k=2)"))
end)

t.test("an undefined global is no value", function()
    t.fails(
        "test:2: the value of a named argument is the undefined global 'FALSE' (write false)",
        run,
        "f(j=1,\nk=FALSE)"
    )
    t.fails("did you mean 'ridge'", run, "f(k=rigde)")
    t.fails('text needs quotes: "forward"', run, "f(k=forward)")
    t.equal(run("g = false return f(k=g)[1].k"), false)
    t.equal(next(run("return f(k=nil, j=absent and 1, i=math.absent)[1]")), nil)
end)

t.test("a local may be nil, for exactly its scope", function()
    for _, code in ipairs({
        "local v; f(k=v)",
        "local a <const>, v <const> = 1, nil; f(k=v)",
        "(function(a, v, ...) return function() f(k=v) end end)()()",
        "for _, v in string.gmatch('a', '.') do f(k=v) end",
        "repeat local v until f(k=v)",
        "local o = {} function o:m() f(k=self) end o.m()",
    }) do
        t.equal(pcall(run, code), true, code)
    end
    for _, code in ipairs({
        "local v = f(k=v)",
        "do local v end f(k=v)",
        "if false then local v else f(k=v) end",
        "local function g(v) end f(k=v)",
        "for v = 1, #f(k=v) do end",
        "for v = 1, 1 do end f(k=v)",
        "repeat local v until true f(k=v)",
    }) do
        t.fails("undefined global 'v'", run, code)
    end
end)
