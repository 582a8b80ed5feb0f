local methods = require "support.methods"
local t = require "support.harness"

t.test("every function and operator works, or gives one line with the user's place", function()
    local thorough = os.getenv("TENFOLD_THOROUGH")
    for seed = 1, thorough and 20 or 1 do
        -- In a process of its own, as the calls print and warn.
        local script =
            [[error(table.concat(require("support.misuse").run(%d, %d), "\n") .. "\nend", 0)]]
        local result = t.run({ "--threads", "1", "-" }, script:format(seed, thorough and 20 or 3))
        t.equal(result.err:gsub("[^\n]*: warning: [^\n]*\n", ""), "stdin:1: \nend\n")
    end
end)

local function own_learner(fn)
    return learner("y ~ x1", methods.data(1, 20), fn)
end

local function line(train)
    return ols("y ~ x1", train)
end

local fit_through = load("local f, d = ... return ols(y ~ f(x1), d)")

-- Each runs `fn` inside one of our functions, which then gets a valid result.
local CALLERS = {
    function(fn)
        return assess(line(methods.data(1)), {
            loss = function()
                return fn() or 1
            end,
        })
    end,
    function(fn)
        return assess(own_learner(function(train)
            return fn() or line(train)
        end))
    end,
    function(fn)
        return own_learner(function()
            return function()
                return fn() or 0
            end
        end)
    end,
    function(fn)
        return tune(function(train)
            return fn() or line(train)
        end, methods.data(1), { 1 })
    end,
    function(fn)
        return bootstrap({ 1, 2, 3 }, 2, function()
            return fn() or 1
        end)
    end,
    function(fn)
        return replicate(2, function()
            return fn() or 1
        end)
    end,
    function(fn)
        return map({ 1, 2 }, function()
            return fn() or 1
        end)
    end,
    function(fn)
        return subset(methods.data(1), function()
            return fn() or true
        end)
    end,
    function(fn)
        return aggregate(methods.data(1), "g", function()
            return fn() or 1
        end)
    end,
    function(fn)
        return fit_through(function(x)
            return fn() or x
        end, methods.data(1))
    end,
}

t.test("an error in a callback comes back as it was raised", function()
    local own = {}
    for _, caller in ipairs(CALLERS) do
        assert(select(
            2,
            pcall(caller, function()
                error(own)
            end)
        ) == own)
    end
end)

t.test("a yield in a callback is an error, and a coroutine inside one works", function()
    for _, caller in ipairs(CALLERS) do
        t.fails("attempt to yield", coroutine.wrap(caller), function()
            coroutine.yield()
        end)
        assert(coroutine.wrap(caller)(function()
            coroutine.wrap(function()
                coroutine.yield(mean({ 1 }))
            end)()
        end))
    end
end)

t.test("a callback may call assess, and endless recursion is an error", function()
    local fit = line(methods.data(1, 6))
    for _, caller in ipairs(CALLERS) do
        assert(caller(function()
            assess(fit, { cv = 2, boot = 1 })
        end))
        local function again()
            caller(again)
        end
        t.fails("overflow", again)
    end
end)

t.test("a callback that empties the data does not change the result", function()
    local function result(spoil)
        local d = methods.data(1, 20)
        local folds = rep({ 1, 2 }, 10)
        local fit = learner("y ~ x1", d, function(train)
            local model = line(train)
            for _, data in ipairs(spoil and { train, d } or {}) do
                for _, name in ipairs(names(data)) do
                    data[name][1], data[name] = NA, nil
                end
            end
            collectgarbage()
            return model
        end)
        return assess(fit, {
            folds = folds,
            loss = function(y, p)
                folds[1] = spoil and 99 or 1
                return (y - p) ^ 2
            end,
        }).cv
    end
    t.equal(result(true), result(false))
end)

t.test("views outlive what they came from", function()
    local d, a = frame { x = { 1, 2 }, g = { "a", "b" } }, matrix { { 1, 2 }, { 3, 4 } }
    local x, g, second = d.x, d.g, a[2]
    d.x, d.g = nil, nil
    d, a = nil, nil
    collectgarbage()
    x[1], g[1], second[1] = 5, "c", 6
    t.equal({ x, g, second, d or a }, { { 5, 2 }, { "c", "b" }, { 6, 4 } })
end)

t.test("an object that has been finalised is an error wherever it is used", function()
    local found
    do
        local holder = setmetatable({}, {
            __gc = function(self)
                found = self
            end,
        })
        local d = methods.data(1)
        holder[1] = { d, d.y, eye(2), eye(2)[1], line(d), formula("y ~ x1") }
    end
    collectgarbage()
    collectgarbage()
    local uses = {
        summary,
        assess,
        plot,
        coef,
        ols,
        mean,
        function(x)
            return x[1] + x
        end,
        function(x)
            x[1] = x
        end,
        function(x)
            return #x
        end,
        function(x)
            return pairs(x)(x)
        end,
    }
    for i, object in ipairs(found[1]) do
        for k, use in ipairs(uses) do
            t.equal(pcall(use, object), false, ("object %d, use %d"):format(i, k))
        end
    end
end)

t.test("finalisers may fit models while others are being fitted", function()
    local d, finalised = methods.data(1, 20), 0
    local fit = own_learner(function(train)
        setmetatable({}, {
            __gc = function()
                finalised = finalised + assess(line(d)).n
            end,
        })
        collectgarbage()
        return line(train)
    end)
    local folds = rep({ 1, 2 }, 10)
    t.close(assess(fit, { folds = folds }).cv, assess(line(d), { folds = folds }).cv)
    assert(finalised > 0)
end)

t.test("models cannot be nested without end", function()
    local fit = line(methods.data(1, 20))
    t.fails("nested more than 100 deep", function()
        for _ = 1, 200 do
            local inner = fit
            fit = own_learner(function()
                return inner
            end)
        end
    end)
end)

t.test("a copy of an assessment says what it is", function()
    local copy = setmetatable({}, getmetatable(assess(line(methods.data(1)))))
    t.fails("this is a copy of an assessment", tostring, copy)
end)

t.test("an assessment whose number was replaced names the field", function()
    local fit = line(methods.data(1))
    for _, name in ipairs { "df", "train", "cv", "cv_se", "aic" } do
        for _, value in ipairs { "text", "12", {}, true } do
            local result = assess(fit)
            result[name] = value
            t.fails("the assessment's field '" .. name .. "' must be a number", tostring, result)
        end
    end
    local labelled = assess(fit)
    labelled.label, labelled.cv = "mine", 12.5
    t.contains(tostring(labelled), "12.5")
end)

t.test("so do a summary and a posterior", function()
    local cars = dataset("cars")
    local tested = summary(ols("dist ~ speed", cars))
    local belief = posterior(ridge("dist ~ speed", cars, { lambda = 1 }))
    tested.adjr2, belief.level = "text", "text"
    t.fails("the summary's field 'adjr2' must be a number", tostring, tested)
    t.fails("the posterior's field 'level' must be a number", tostring, belief)
end)

t.test("summary passes on an error in loading its module", function()
    local modules = require "support.modules"
    modules["summary.matrix"] = nil
    setmetatable(modules, {
        __index = function(_, name)
            if name == "summary.matrix" then error("the module is damaged") end
        end,
    })
    local _, message = pcall(summary, diag(2))
    setmetatable(modules, nil)
    t.contains(tostring(message), "the module is damaged")
end)

t.test("the covariance of two tables with no rows is missing", function()
    local result = cov(matrix({}, { nrow = 0, ncol = 3 }), matrix({}, { nrow = 0, ncol = 5 }))
    t.equal({ nrow(result), ncol(result), result[3][5] }, { 3, 5, NA })
end)

t.test("a missing argument is called NA in a message", function()
    t.fails("not NA", sample, NA)
    t.lacks(tune(line, methods.data(1), { NA, "a" }, { by = "none" }), "nan")
    t.fails("an index cannot be NA", function()
        return eye(2)[NA]
    end)
    t.fails("the value for 'x1' is missing", ridge, "y ~ x1", methods.data(1), { penalty = { NA } })
end)
