-- Drives the real prompt through a pseudo-terminal.
local t = require "support.harness"

local driver = t.temporary("terminal")
local built = t.shell("${CC:-cc} -o " .. t.quote(driver) .. " tests/support/terminal.c -lutil")
assert(built.status == 0, built.err)

local CTRL_C, CTRL_D, CTRL_U, UP = "\3", "\4", "\21", "\27[A"
-- Readline asks for pasted text to be marked just before it shows a prompt.
local READY = "\27[?2004h> "

-- Each step is { keys, awaited... }, and must leave the prompt ready. Returns all that was shown.
local function session(steps, environment)
    local words = { t.quote(driver), t.quote(t.program), "''", t.quote(READY) }
    local function add(keys, awaited)
        words[#words + 1] = t.quote(keys) .. " " .. t.quote(awaited)
    end
    for _, step in ipairs(steps) do
        for i = 2, #step do
            add(i == 2 and step[1] or "", step[i])
        end
    end
    add(CTRL_D, "")
    local settings = "TERM=xterm INPUTRC=/dev/null LC_ALL=C.UTF-8 NO_COLOR= XDG_STATE_HOME=%s %s "
    settings = settings:format(t.quote(t.temporary("state")), environment or "")
    local result = t.shell(settings .. table.concat(words, " "))
    assert(result.status == 0, ("status %d after:\n%q"):format(result.status, result.out))
    return result.out
end

local function enter(line, ...)
    local step = { line .. "\r", ... }
    step[#step + 1] = READY
    return step
end

local function pasted(text)
    return "\27[200~" .. text .. "\27[201~"
end

t.test("an expression prints its value, and Ctrl-D leaves", function()
    local shown = session({
        enter("6 * 7", "42\r\n"),
        enter("y ~ x+z", "\ry ~ x"),
        enter('{1, "a", b={2}}', '{1, "a", b = {2}}'),
        enter('head(dataset("cars"), n=1)', "speed"),
    })
    t.contains(shown, "Type help()")
end)

t.test("a statement may take several lines", function()
    session({
        { "function double(x)\r", ">> " },
        { "return 2 * x\r", ">> " },
        enter("end"),
        { "double(20) +\r", ">> " },
        enter("2", "42\r\n"),
        { "formula(y ~ . -\r", ">> " },
        enter("x)", "y ~ . - x"),
        { "head(vector{71, 72}, n=\r", ">> " },
        enter("1)", "71"),
    })
end)

t.test("an error keeps the variables", function()
    session({
        enter("x = 41"),
        enter("dataset(x)", "dataset: "),
        enter("x +* 1", "unexpected symbol near '*'"),
        enter("error({})", "error object is a table"),
        enter("x + 1", "42\r\n"),
    })
end)

t.test("a frame is not buried under a second result", function()
    session({ enter("bootstrap(vector{1, 2, 3}, 20, mean)", "a second result, a matrix") })
end)

t.test("local is explained, and <- is refused", function()
    session({
        enter("local x = 1", "leave out 'local' to keep 'x'"),
        enter("x = 5"),
        enter("x <- 1", "(write x = 1)"),
        enter("x < -1", "false"),
        enter("d$age", "d.age"),
        enter("1:10", "seq(1, 10)"),
        enter("# a remark", "a comment starts with --"),
        enter("#remark", "a comment starts with --"),
    })
end)

t.test("?name shows help", function()
    session({ enter("?head", "head(x"), enter("?", "The Tenfold manual") })
end)

t.test("a pasted script runs statement by statement, until an error", function()
    local script = "-- a comment\rx = 0\r\rfor i = 1, 3 do\r\tx = x + i\rend\rx * 7\r"
    session({
        enter(pasted(script), "42\r\n"),
        enter(pasted("x = 1\rerror('no' .. 'pe')\rx = 2"), "nope", "was not run"),
        enter(pasted("local a = 6\rlocal b = 9\rprint(a * b)\r"), "54\r\n"),
        enter("x + 100", "101\r\n"),
        { (script:gsub("7", "8")), "48\r\n", READY },
    })
end)

t.test("history lasts from one session to the next, a statement at a time", function()
    local state = t.temporary("state")
    local environment = "XDG_STATE_HOME=" .. t.quote(state)
    session({ { "print(6 *\r", ">> " }, enter("7)", "42") }, environment)
    session({ enter(UP, "42\r\n") }, environment)
    t.contains(t.read(state .. "/tenfold/history"), "print(6 *")
end)

t.test("the prompt works where history cannot be kept", function()
    t.contains(session({ enter("6 * 7", "42"), enter(UP, "42") }, "XDG_STATE_HOME=/dev/null"), "42")
end)

t.test("Tab completes", function()
    local file = t.temporary("some data.csv", "")
    local steps = {
        enter('d = dataset("birthwt") e = frame{["birth weight"]={1}} flowers = dataset("iris")'),
        enter("fit = ols(bwt ~ age, d) settings = {inner={tolerance=1}}"),
    }
    for _, case in ipairs({
        { "x = model_mat", "rix" },
        { "string.rev", "erse" },
        { "settings.inner.tol", "erance" },
        { "mean(d.smo", "ke" },
        { "fit.sig", "ma" },
        { "ridge(bwt ~ ., d, standa", "rdize=" },
        { "assess(fit, cv=5, rep", "eats=" },
        { 'ridge(bwt ~ ., d, by="gc', "v" },
        { "ols(bw", "t" },
        { "ols(bwt ~ age + log(lw", "t" },
        { "f = y ~ Sepal.Le", "ngth" },
        { "f = y ~ `birth w", "eight`" },
        { 'subset(d, "age > 20 and smo', "ke" },
        { 'dataset("mcy', "cle" },
        { "?synt", "ax" },
        { 'read_csv("' .. file:sub(1, -7), "ta.csv" },
    }) do
        steps[#steps + 1] = { case[1], case[1] }
        steps[#steps + 1] = { "\t", case[2] }
        steps[#steps + 1] = enter(CTRL_U)
    end
    session(steps)
end)

t.test("Ctrl-C drops what is being typed", function()
    session({
        { "for i = 1, 2 do\r", ">> " },
        { "half a li", "half a li" },
        { CTRL_C, READY },
        enter("6 * 7", "42\r\n"),
    })
end)

for name, loop in pairs({
    ["a loop"] = "go() while true do end",
    ["a loop under pcall"] = "while true do pcall(function() go() while true do end end) end",
    ["a large factorisation"] = "A = matrix(runif(4e6), nrow=2000) go() while true do svd(A) end",
    ["a wrapped coroutine"] = "coroutine.wrap(function() go() while true do end end)()",
    ["nested coroutines"] = "while true do coroutine.resume(coroutine.create(function() "
        .. "coroutine.wrap(function() go() while true do end end)() end)) end",
}) do
    t.test("Ctrl-C stops " .. name, function()
        session({
            enter("x = 41 function go() print('run' .. 'ning') end"),
            { loop .. "\r", "running" },
            { CTRL_C, "interrupted", READY },
            enter("x + 1", "42\r\n"),
        })
    end)
end

t.test("a long assess shows progress, and Ctrl-C stops it", function()
    session({
        enter("fit = ridge(bwt ~ .^2, dataset('birthwt'))"),
        { "assess(fit, boot=1000000)\r", "%  " },
        { CTRL_C, "assess: interrupted", READY },
        enter("fit.n", "189\r\n"),
    })
end)

t.test("errors are coloured, unless NO_COLOR is set", function()
    local steps = { enter("error('x')", "stdin:1: x") }
    t.contains(session(steps), "\27[31m")
    t.lacks(session(steps, "NO_COLOR=1"), "\27[31m")
end)
