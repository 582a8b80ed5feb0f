local t = require "support.harness"

local function output(arguments, input)
    local result = t.run(arguments, input)
    t.equal({ result.status, result.err }, { 0, "" })
    return result.out
end

local function script(text)
    return t.temporary("script.lua", text)
end

t.test("a script gets its arguments, as under lua", function()
    local path = script("#!/usr/bin/env tenfold\nprint(#arg, arg[1], arg[-1], select(2, ...))")
    t.equal(output({ "--seed=1", path, "a", "--help" }), "2\ta\t--seed=1\t--help\n")
    t.equal(output({ "--", script("\u{FEFF}print(...)"), "-e" }), "-e\n")
end)

t.test("-e runs in order, before the script", function()
    t.equal(output({ "-e", "x = 1", "-ex = x + 1", script("print(x)") }, "error()"), "2\n")
end)

t.test("standard input is a script", function()
    t.equal(output({}, "print(formula(y ~ x))"), "y ~ x\n")
    t.equal(output({ "-", "a" }, "print(...)"), "a\n")
end)

t.test("-i reads statements afterwards", function()
    t.equal(output({ "-i", "-e", "x = 41" }, "x +\n1\n"), "> >> 42\n> \n")
    t.contains(t.run({ "-i" }, "x = {").err, "near <eof>")
end)

t.test("--seed seeds both generators", function()
    local code = "print(('%.7f'):format(runif(1)[1]), math.random(1 << 40))"
    t.contains(output({ "--seed", "1", "-e", code }), "0.2655087")
    t.equal(
        output({ "--seed", "-5", "-e", code }),
        output({ "--seed=-5", "--threads", "1", "-e", code })
    )
end)

t.test("--help and --version", function()
    t.contains(output({ "--version" }), "Tenfold ")
    local manual = t.read("man/tenfold.md")
    for option in output({ "--help" }):gmatch("\n  (%-%S+)") do
        t.contains(manual, "`" .. option)
    end
end)

t.test("wrong usage has status 2", function()
    for part, arguments in pairs({
        ["did you mean '--seed'"] = { "--sede", "1" },
        ["unknown option '-x'"] = { "-x" },
        ["-e needs a value"] = { "-e" },
        ["'1.5' is not a whole number"] = { "--seed", "1.5" },
        ["--threads: '0'"] = { "--threads", "0" },
        ["--echo takes no value"] = { "--echo=1" },
    }) do
        local result = t.run(arguments)
        t.equal({ result.status, result.out }, { 2, "" })
        t.contains(result.err, part)
    end
end)

t.test("an error is one line with the user's place, and has status 1", function()
    for code, part in pairs({
        ["error('stop')"] = "stop",
        ["error('bare', 0)"] = "bare",
        ["error({})"] = "(error object is a table value)",
        ["error(setmetatable({}, {__tostring = function() return 'own' end}))"] = "own",
        ["assert(false)"] = "assertion failed",
        ["head(dataset('cars'), m=1)"] = "head: unknown option 'm'",
        ["x = = 1"] = "unexpected symbol",
        ["require 'absent'"] = "module 'absent' not found",
        ["local function f() return 1 + f() end f()"] = "stack overflow",
    }) do
        local result = t.run({ script("f = y ~\n.\n" .. code) })
        t.equal(result.status, 1)
        assert(result.err:find("^[^\n]*script.lua:3: [^\n]*\n$"), result.err)
        t.contains(result.err, part)
    end
    t.contains(t.run({ "absent.lua" }).err, "tenfold: cannot open absent.lua: No such file")
    t.contains(t.run({ "tests" }).err, "cannot read tests")
    t.equal(t.run({ "-e", "os.exit(7)" }).status, 7)
end)

t.test("a top-level call prints an object of ours that is thrown away", function()
    local function printed(code)
        return select(
            2,
            output({ "-e", "function v() return vector{123} end " .. code }):gsub("123", "")
        )
    end
    t.equal(printed("v() v();(v)() vector{123}"), 4)
    t.equal(printed("x = v() local y = v() tostring(123) mean(v()) table.pack(123)"), 0)
    t.equal(printed("for i = 1, 2 do v() end repeat v() until true;(function() v() end)()"), 0)
    t.equal(printed("if true then v() v(); else v() end do v() end"), 2)
    t.equal(printed(("dofile(%q)"):format(script("v()"))), 0)
    t.equal(output({ "-e", ("scatter({1, 2}, {3, 4}, file=%q)"):format(t.temporary("a.svg")) }), "")
end)

t.test("printing leaves plain Lua its meaning", function()
    local names = {}
    for i = 1, 200 do
        names[i] = "a" .. i
    end
    t.equal(output({ "-e", "getmetatable('').__index = nil print(1)" }), "1\n")
    t.equal(output({ "-e", "local p, _ENV = print, nil p(1)" }), "1\n")
    t.equal(
        output({ "-e", "print(1) local " .. table.concat(names, ",") .. " print(2)" }),
        "1\n2\n"
    )
    t.contains(t.run({ "-e", "absent(1)" }).err, "(global 'absent')")
end)

t.test("--echo makes a transcript", function()
    local text =
        "-- Start\nlocal x = 1; print(x) -- one\r\n\r\nprint(x +\n  1)\ngoto e\nlocal y\n::e::\n-- End\n"
    t.equal(
        output({ "--echo", script(text) }),
        "> -- Start\n> local x = 1;\n> print(x) -- one\n1\n\n> print(x +\n+   1)\n2\n> goto e\n"
            .. "> local y\n> ::e::\n> -- End\n"
    )
    t.equal(t.run({ "--echo", "-e", "x = 1 error() y = 2" }).out, "> x = 1\n> error()\n")
end)

t.test("--translate prints plain Lua, line for line", function()
    local text = "f(k=1)\nreturn y ~\n.\n"
    local plain = output({ "--translate", script(text) })
    t.contains(plain, "f({k=1})")
    t.equal(select(2, plain:gsub("\n", "")), 3)
    t.equal(output({ "--translate", "-" }, plain), plain)
    t.equal(t.run({ "--translate", script("x <- 1") }).status, 1)
end)

t.test("a closed pipe ends the script quietly", function()
    local result = t.shell(
        ("(%s -e 'while true do print(1) end'; echo $? >&2) | head -n 1"):format(t.quote(t.program))
    )
    t.equal({ result.out, result.err }, { "1\n", "1\n" })
end)

t.test("another closed pipe is only a failed write", function()
    t.contains(
        output({ "-e", "print(io.popen('true', 'w'):write(('x'):rep(1e6)))" }),
        "Broken pipe"
    )
end)

t.test("a full disk is reported", function()
    for _, code in ipairs({ "print(1)", "io.write(1) os.exit(0)" }) do
        local result = t.shell(("%s -e '%s' >/dev/full"):format(t.quote(t.program), code))
        t.equal(result.status, 1)
        t.contains(result.err, "could not write")
    end
end)

t.test("coroutine.wrap behaves as Lua's does", function()
    local closed
    local generator = coroutine.wrap(function(a)
        local _ <close> = setmetatable({}, {
            __close = function(_, problem)
                closed = problem
            end,
        })
        error(coroutine.yield(a, nil, 3), 0)
    end)
    t.equal(select("#", generator(1)), 3)
    t.fails("stop", generator, "stop")
    t.equal(closed, "stop")
    t.fails("cannot resume dead coroutine", generator)
end)

t.test("an interrupt ends a script as an error does", function()
    local path = script("local shell = io.popen('kill -INT $PPID') while true do end")
    local result =
        t.shell(("env --default-signal=INT %s %s"):format(t.quote(t.program), t.quote(path)))
    t.equal(result.status, 1)
    t.contains(result.err, "script.lua:1: interrupted")
end)
