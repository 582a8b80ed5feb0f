local t = require "support.harness"

local function run(code)
    return assert(load(code, "=test", "t", setmetatable({}, { __index = _G })))()
end

local function is_formula(value)
    return getmetatable(value) == "formula"
end

-- Each name is tried as a global, a local and an upvalue.
local function evaluations(setting, expression)
    return ipairs({
        run(("%s; return %s"):format(setting, expression)),
        run(("local %s; return %s"):format(setting, expression)),
        run(("local %s; return (function() return %s end)()"):format(setting, expression)),
    })
end

local function formulas(setting, expressions)
    for _, expression in ipairs(expressions) do
        for _, value in evaluations(setting, expression) do
            assert(is_formula(value), expression)
        end
    end
end

local function values(setting, wanted)
    for expression, want in pairs(wanted) do
        for _, value in evaluations(setting, expression) do
            t.equal(value, want, expression)
        end
    end
end

t.test("a candidate whose first name holds nothing is a formula", function()
    formulas("x = 1", {
        "y ~ x",
        "y~1",
        "y ~ 0 + x",
        "y ~ -1 + (a + b)^2 - a*b",
        "y ~ a:log(x)",
        "(y ~ x)",
        "log(y) ~ I(x < 2 and not z)",
        "cbind(y, z) ~ x",
        "Sepal.Length ~ Petal.Width",
        "I(y > 1) ~ bs(x, 3)",
        "y ~ poly(x, 2, raw=true)",
        "true and y ~ x",
        "nil or y ~ x",
        "y ~ x or 1",
        "({y ~ x})[1]",
        "({k = y ~ x}).k",
        "select(2, 0, y ~ x)",
        "y\n~ -- remark\nx\n+ z",
    })
end)

t.test("what is not Lua is a formula, whatever the names hold", function()
    formulas("y, x, a, b = 6, 3, 1, 1", {
        "y ~ .",
        "y~.-1",
        "y ~ .^2",
        "y ~ a:b",
        "y ~ a:(b + x)",
        "y ~ `a b`",
        "`a b` ~ x",
        "log(`a b`) ~ x",
        "y ~ x.1",
        "y.2 ~ x",
        "y ~ time.end",
        "größe ~ x",
        "y ~ +x",
        ". ~ . - a",
        "table.pack(formula=y ~ x)[1].formula",
    })
end)

t.test("a plain name that holds a number or has __bxor makes it xor", function()
    values("y, x = 6, 3", {
        ["y ~ x"] = 5,
        ["y ~ 1"] = 7,
        ["y ~ x + x*1"] = 0,
        ["(y ~ x) & 4"] = 4,
        ["y ~ x and y ~ 0"] = 6,
        ["math.abs(y ~ -x)"] = 5,
    })
    values("y, s = 6.0, 'a'", { ["y ~ s:byte(1)"] = 103, ["y ~ math.abs(-3)"] = 5 })
    values(
        "y = setmetatable({}, {__bxor = function() return 'own' end, __metatable = 1})",
        { ["y ~ x"] = "own" }
    )
    for _, value in ipairs({ "vector{1}", "{1}", "'text'", "print", "true" }) do
        formulas("y = " .. value, { "y ~ x" })
    end
end)

t.test(
    "a called or dotted name makes it xor if it is callable or indexable, and not ours",
    function()
        values("f, x = math.abs, 3", { ["f(6) ~ x"] = 5 })
        values(
            "log, x = setmetatable({}, {__call = function() return 6 end}), 3",
            { ["log(y) ~ x"] = 5 }
        )
        values("p = {q = {y = 6}, x = 3}", { ["p.q.y ~ p.x"] = 5 })
        formulas(
            "d, n, g = dataset('cars'), 5, sqrt",
            { "d.dist ~ d.speed", "n.y ~ x", "g(y) ~ x", "print.y ~ x", "log.y ~ x" }
        )
    end
)

t.test("named arguments work on either side of an xor", function()
    values(
        "y, f = 6, function(o) return o.k end",
        { ["y ~ f(k=3)"] = 5, ["f(k=6, j=y) ~ f({k=f(k=3)})"] = 5, ["f(k=6) ~ 0xff"] = 249 }
    )
end)

t.test("an unfinished formula is reported as such", function()
    for _, code in ipairs({ "f = y ~ . -", "g(y ~ (a:b", "g(k = y ~ . + log(x,", "f = `a b` ~" }) do
        t.contains(select(2, load(code)), "near <eof>")
    end
end)

t.test("any other ~ is Lua's", function()
    values("y, x, p = 6, 3, {6}", {
        ["y ~ 0xff"] = 249,
        ["y ~ x ~ x"] = 6,
        ["y ~ x >> 1"] = 7,
        ["y ~ x | 8"] = 13,
        ["y ~ x == 5"] = true,
        ["5 == y ~ x"] = true,
        ["p[1] ~ x"] = 5,
        ["x ~ p[1]"] = 5,
        ["~y"] = -7,
        ["y ~ ~x"] = -6,
        ["1 ~ x"] = 2,
        ["y + 1 ~ x"] = 4,
        ["y ~ x % 2"] = 7,
        ["y ~ #p"] = 7,
        ["math.abs(y + 1 ~ 2)"] = 5,
        ["'y ~ .'"] = "y ~ .",
        ["[==[]]y ~ .]==]"] = "]]y ~ .",
        ["y ~ math.abs(y ~ x)"] = 3,
        ["y ~ tonumber'3'"] = 5,
    })
    for _, expression in ipairs({
        "y ~ 2",
        "y ~ x / z",
        "y + z ~ x",
        "y ~ x ~ z",
        "y ~ x == 1",
        "not y ~ x",
        "y ~ x[1]",
    }) do
        t.fails("test:1: attempt to", run, "return " .. expression)
    end
end)

t.test(
    "the first argument of a function that takes a formula is one, however it is reached",
    function()
        formulas("y, x, alias, box = 6, 3, formula, {formula}", {
            "formula(y ~ x)",
            "alias(y ~ x)",
            "box[1](y ~ x)",
            "require('tenfold').formula(y ~ x)",
            "(function() return formula end)()(y ~ x)",
            "select(3, 1, 2, formula(y ~ x))",
        })
        values(
            "y, x, formula = 6, 3, tostring",
            { ["formula(y ~ x)"] = "5", ["sqrt(y ~ x + 1 - 1) > 2"] = true }
        )
        t.fails("not 5", run, "local y, x = 6, 3 return formula(y ~ x or 0)")
    end
)

t.test("every function that takes a formula first is known to", function()
    local known =
        "ols logistic ridge lasso best_subsets stepwise pcr pls learner model_matrix update formula plot boxplot scatter lines"
    for name in known:gmatch("%S+") do
        local _, problem = pcall(run, ("local y = 6 %s(y ~ absent)"):format(name))
        t.lacks(problem, "bitwise")
    end
end)

t.test("no call is made twice", function()
    local counted = "local n, x = 0, 3 local function f(v) n = n + 1 return v end "
    t.equal({ run(counted .. "return f(6) ~ f(x), n") }, { 5, 2 })
    t.equal({ run(counted .. "return f(math.abs)(x ~ 1), n") }, { 2, 1 })
    t.equal({
        run(
            counted
                .. "local p = setmetatable({}, {__index = function() return f(6) end}) return p.y ~ x, n"
        ),
    }, { 5, 1 })
    t.equal(run(counted .. "formula(f(y) ~ f(x)) return n"), 0)
end)

t.test("a lone dot never joins the next name, and a statement may follow", function()
    t.equal(tostring(run("f = y ~ .\ng = f return g")), "y ~ .")
    t.equal(tostring(run("f = y ~ x + . tostring(f) return f")), "y ~ x + .")
    t.equal(run("f = y ~ .\n(function() r = 1 end)() return r"), 1)
    t.equal(run("local y = 6 y = y ~ 1\n(function() r = y end)() return r"), 7)
end)

t.test("lines keep their numbers", function()
    for _, ending in ipairs({ "\n", "\r\n", "\r" }) do
        local code = "f = y ~ --[[\n]] . +\n x\ng = y ~\nx\nerror('here')"
        t.fails("test:6: here", run, (code:gsub("\n", ending)))
    end
    t.fails("test:4: here", run, "f = y ~\r . \n-1\nerror('here')")
end)

t.test("variables are captured when the formula is evaluated", function()
    t.equal(
        run([[
        local d, kept, widths = dataset("cars"), {}, {}
        for k = 1, 3 do kept[k] = dist ~ poly(speed, k) end
        power = 4
        kept[4] = (function() return dist ~ poly(speed, power) end)()
        local p = {degree = 5}
        kept[5] = dist ~ poly(speed, p.degree)
        power, p = 1, nil
        for k, f in ipairs(kept) do widths[k] = ncol(model_matrix(f, d)) end
        return widths]]),
        { 2, 3, 4, 5, 6 }
    )
end)

t.test("text inside a term survives", function()
    t.equal(
        sum(
            column(
                run(
                    [[return model_matrix(y ~ I(g == "a\"b\\"), frame(y={1, 2}, g={'a"b\\', "c"}))]]
                ),
                2
            )
        ),
        1
    )
end)

t.test("generated code needs nothing of its environment", function()
    local strict = setmetatable({}, { __index = error })
    assert(is_formula(load("return y ~ x", "=test", "t", strict)()))
    assert(is_formula(run("local _ENV = nil return y ~ .")))
    t.equal(run("local a, _ENV = 6, nil return a ~ 1"), 7)
    t.equal(load(string.dump(run("return function(a, b) return a ~ b end"), true))(6, 3), 5)
    t.equal(-"2", -2)
    t.fails("attempt to", run, "return -'text'")
end)

t.test("deep nesting is an error", function()
    for _, opening in ipairs({ "(", "f(k=", "{", "function() return ", "f(y ~ " }) do
        t.equal(load("return y ~ ., " .. opening:rep(100000)), nil)
    end
    t.equal(load("f = y ~ . " .. ("do "):rep(100000)), nil)
end)
