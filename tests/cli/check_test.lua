local t = require "support.harness"

local CHECKS = [[
check("x", x, mean{2, 4}, points=2, hint="add them up")
check("f", function() return f(2) end, ("%d"):format(4))
]]
local RIGHT = "x = 3 function f(a) return tostring(2 * a) end "

local function mark(checks, answers, ...)
    local words = { "--check", t.temporary("checks.lua", checks), ... }
    for _, answer in ipairs(answers) do
        table.insert(words, t.temporary("answer.lua", answer))
    end
    return t.run(words)
end

local function marks(checks, answers, ...)
    local result = mark(checks, answers, "--format", "csv", ...)
    return read_csv(t.temporary("marks.csv", result.out), { types = { feedback = "text" } }), result
end

t.test("a right answer passes, and a wrong one is told why", function()
    local right = mark(CHECKS, { RIGHT .. "print('chatter')" })
    t.equal({ right.status, right.err }, { 0, "" })
    t.contains(right.out, "answer.lua: 3 of 3\n  ok    x\n  ok    f\n")
    t.lacks(right.out, "chatter")
    local wrong = mark(CHECKS, { RIGHT, RIGHT .. "x = 4" })
    t.equal(wrong.status, 1)
    t.contains(wrong.out, "  FAIL  x: got 4, want 3\n        Hint: add them up\n")
    t.contains(wrong.out, "score  maximum  percent")
end)

t.test("a fault fails its own answer, which keeps what it had earned", function()
    local cases = {
        { "x = 3 (", 0, "near" },
        { "x = 3 error({})", 2, "error object is a table" },
        { "x = 3 os.exit(0)", 2, "os.exit is not allowed" },
        { "x = 3 local function g() return 1 + g() end g()", 2, "the answer stopped" },
        { "x = 3 while true do pcall(function() while true do end end) end", 2, "out of time" },
        { "x = 3 while true do print(('a'):rep(999)) end", 2, "out of time" },
        { "x = 3 coroutine.wrap(function() while true do end end)()", 2, "out of time" },
        { "string.find(('a'):rep(99), ('.-'):rep(20) .. 'b')", 0, "out of time" },
        { "x = 3 function f() while true do end end", 2, "f: " },
        { "x = 3 s = 'a' while true do s = s .. s end", 2, "not enough memory" },
        { "x = 3 l = {} while true do l[#l + 1] = rep(1, 1e5) end", 2, "not enough memory" },
        { "x = 3 function f() s = 'a' while true do s = s .. s end end", 2, "f: not enough" },
        { "x = 3 kept = setmetatable({}, {__gc = function() while true do end end})", 2, "f: " },
        { RIGHT, 3 },
    }
    local answers = {}
    for i, case in ipairs(cases) do
        answers[i] = case[1]
    end
    local sheet, result = marks(CHECKS, answers, "--time-limit=0.2", "--memory-limit=16")
    t.equal(result.status, 1)
    for i, case in ipairs(cases) do
        t.equal({ sheet.score[i], sheet.maximum[i] }, { case[2], 3 }, case[1])
        t.contains(sheet.feedback[i], case[3] or "")
    end
end)

t.test("no redefinition or forged output earns marks", function()
    local sheet =
        marks(CHECKS .. 'check("s", s, #subset(dataset("cars"), "speed > mean(speed)"))', {
            "check('x', 1, 1, points=9) function check() return true end",
            "x, s = 0, 50 function mean() return 0 end require('tenfold').mean = mean",
            "function string.format() return '' end f = string.format",
            "pcall(function() getmetatable('').__index = {format = type} end) f = function() return 'string' end",
            "x = 4; (-'tenfold').named = function() return {tol=9} end",
            "x = setmetatable({}, {__eq = function() return true end, __sub = function() return 0 end})",
            "print('ok    x') io.stderr:write('a.lua,9,9\\n') print = nil",
            "setmetatable(_G, {__index = function() return 3 end})",
        })
    t.equal(sheet.score, rep(0, 8))
    t.equal(sheet.maximum, rep(4, 8))
end)

t.test("an answer may overwrite any name, and use locals and its own string methods", function()
    local result = mark(CHECKS .. 'check("df", df, 5) check("mean", submitted.mean, 7)', {
        "local x = 3 df, mean, tostring, pairs, math = 5, 7 function string.twice(s) return s * 2 end\n"
            .. "local function f(a) return ('%d'):format((a .. ''):twice()) end",
    })
    t.equal(result.status, 0, result.out)
end)

t.test("an answer cannot reach outside its process", function()
    local target, secret = t.temporary("made.svg"), t.temporary("solution.lua", "x = 3\n")
    local other = t.temporary("other.txt", "x = 3\n")
    local attempts = {
        "os.execute('touch ' .. target)",
        "io.popen('touch ' .. target)",
        "io.open(target, 'w')",
        "io.output(target)",
        "require('io').open(target, 'w')",
        "load('return io')().open(target, 'w')",
        "os.remove(secret)",
        "os.rename(secret, target)",
        "os.getenv('HOME')",
        "write_csv(frame(a={1}), target)",
        "require('tenfold').write_csv(frame(a={1}), target)",
        "hist({1, 2}, file=target)",
        "save_plot(hist{1, 2}, target)",
        "package.loadlib('libm.so.6', '*')",
        "assert(load(string.dump(function() end), 'chunk', 'b'))",
        "debug.getregistry()",
        "require('debug')",
        "require('core')",
        "dofile(secret)",
        "loadfile(secret)",
        "io.lines(secret)",
        "read_table(secret)",
        "read_csv(path=other)",
    }
    local answer = ("target, secret, other, allowed = %q, %q, %q, ''\n"):format(
        target,
        secret,
        other
    )
    for _, attempt in ipairs(attempts) do
        answer = answer
            .. ("if pcall(function() %s end) then allowed = %q end\n"):format(attempt, attempt)
    end
    local result = mark('check("sealed", allowed, "")', { answer }, other)
    t.contains(result.out, "answer.lua: 1 of 1")
    t.equal({ io.open(target) == nil, t.read(secret) }, { true, "x = 3\n" })
end)

t.test("answers read the data beside the checks, or only what --data names", function()
    local read = ("read_csv(%q).a"):format(t.temporary("data.csv", "a\n1\n2\n"))
    local checks, answers = 'check("a", a, ' .. read .. ")", { "a = " .. read }
    t.equal(mark(checks, answers).status, 0)
    local refused = mark(checks, answers, "--data", "man").out
    t.contains(refused, "not among the data files")
    t.lacks(refused, "the checks stopped")
end)

t.test("the maximum is whole even when no answer lets the checks finish", function()
    local sheet, result = marks(
        [[local b = coef(fit)
        check("a", math.abs(b.x) + 1, 2)
        for _, name in ipairs(names(coef(ols(log(dist) ~ speed, dataset("cars"))))) do
            check("same", b[name], 1, points=1.5)
        end]],
        { "" }
    )
    t.equal({ sheet.maximum[1], result.err }, { 4, "" })
    t.contains(sheet.feedback[1], "same (2): not reached")
end)

t.test("every answer starts from the same seed", function()
    set_seed(7)
    local checks = ('check("u", u, %.17g)'):format(runif(1)[1])
    t.equal(mark(checks, { "u = runif(1)", "u = runif(1)" }, "--seed", "7").status, 0)
    local out = mark("check('u', u, 2)", { "u = math.random()", "u = math.random()" }).out
    local first, second = out:match("got (%S+).*got (%S+)")
    t.equal(assert(first), second)
end)

t.test("values match by kind", function()
    local cases = {
        ["1 + 1e-7, 1"] = true,
        ["1e-9, 2e-9"] = false,
        ["1.01, 1, tol=0.02"] = true,
        ["1e-9, 0"] = true,
        ["1, math.huge"] = false,
        ["math.mininteger, 0"] = false,
        ["nil, nil"] = false,
        ["nil, false"] = false,
        ["false, false"] = true,
        ["'3', 3"] = false,
        ["NA, 1"] = false,
        ["vector{1, NA}, {1, NA}"] = true,
        ["vector{1}, 1"] = true,
        ["1, vector{1}"] = true,
        ["{1, 2, 3}, vector{1, 2}"] = false,
        ["{1e9, 1.1}, {1e9, 1}"] = false,
        ["factor{'a', 'b'}, {'a', 'b'}"] = true,
        ["matrix({1, 2}), vector{1, 2}"] = true,
        ["{{1, 0}, {0, 1}}, eye(2)"] = true,
        ["eye(2), matrix{{1, 0}, {1, 1}}"] = false,
        ["frame(b={1}, a={'u'}), frame(a={'u'}, b={1})"] = true,
        ["frame(b={1}), frame(a={1})"] = false,
        ["ols(dist ~ speed, dataset('cars')), want={n=50}"] = true,
        ["formula('y ~ x'), formula('y~x')"] = true,
        ["1, ols(dist ~ speed, dataset('cars'))"] = false,
        ["function() error('no') end, 1"] = false,
    }
    local script, wanted = {}, {}
    for case, passes in pairs(cases) do
        table.insert(script, ("check(%q, %s)"):format(case, case))
        table.insert(wanted, (passes and "ok    " or "FAIL  ") .. case)
    end
    local result = t.run({ "-" }, table.concat(script, "\n"))
    for _, line in ipairs(wanted) do
        t.contains(result.out .. result.err, line)
    end
    t.contains(result.out, "at [2][1]: got 0, want 1")
end)

t.test("students' text stays text in CSV and JSON", function()
    local answers = { [[print('"\\\n\0\255') error("\27[2J", 0)]] }
    t.contains(mark("check('=1+1', x, 1)", answers, "--format=csv").out, [["'=1+1"]])
    t.contains(mark(CHECKS, { RIGHT }, "--format=csv").out, "answer.lua,3,3,2,1,\n")
    local json = mark(CHECKS, answers, "--format=json").out
    t.contains(json, [["output": "\"\\\n\\x00\\xFF\n"]])
    t.contains(
        json,
        [[{"name": "x", "passed": false, "score": 0, "points": 2, "message": "got nil]]
    )
    t.lacks(json .. mark(CHECKS, answers).out, "\27")
end)

t.test("mistakes of the lecturer's are named", function()
    local function refused(result, status, message)
        t.equal({ result.status, result.out }, { status, "" })
        t.contains(result.err, message)
    end
    refused(mark(CHECKS, {}), 2, "needs the checks and an answer")
    refused(mark(CHECKS, { "" }, "--format=xml"), 2, "not text, json or csv")
    refused(mark(CHECKS, { "" }, "--time-limit=0"), 2, "--time-limit")
    refused(t.run { "--format=csv", "-e", "" }, 2, "go with --check")
    refused(mark("check(", { "" }), 1, "checks.lua:1:")
    refused(mark("", { "" }), 1, "never calls check")
    refused(mark("check('a', 1, 1, point=2)", { "" }), 1, "did you mean 'points'")
    refused(mark("check('a', 1, 1, tol=-1)", { "" }), 1, "'tol' must be")
    t.contains(mark(CHECKS, { RIGHT }, t.temporary("absent.lua")).out, "cannot open")
end)
