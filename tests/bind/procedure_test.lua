local refitting = require "support.refitting"
local t = require "support.harness"

local births = dataset("birthwt")

local function polynomial(train, degree)
    return ols(("bwt ~ poly(lwt, %d)"):format(degree), train)
end

t.test("a learner may return a function", function()
    local fit = learner("bwt ~ 1", births, function(train)
        local middle = median(train.bwt)
        return function()
            return middle
        end
    end)
    t.equal(predict(fit, head(births, 2)), { median(births.bwt), median(births.bwt) })
    set_seed(1)
    local got = assess(fit, { cv = 3, boot = 4 })
    t.close(
        got,
        refitting.assess(function(train)
            return ols("y ~ 1", frame { y = { median(train.bwt) } })
        end, births, births.bwt, 1, 3, 4)
    )
    t.equal({ got.df == nil, got.aic == nil }, { true, true })
end)

t.test("a learner's own random numbers do not change the resamples", function()
    local function assessed(fn)
        local fit = learner("bwt ~ .", births, fn)
        set_seed(1)
        return { assess(fit, { boot = 5 }).boot_loo, runif(1)[1] }
    end
    t.equal(
        assessed(function(train)
            return polynomial(train, #rnorm(2))
        end),
        assessed(function(train)
            return polynomial(train, 2)
        end)
    )
end)

t.test("a level that a training sample lacks counts as 0", function()
    local data = dataset("mtcars")
    local fit = learner("mpg ~ .", data, function(train)
        return ols("mpg ~ wt + factor(carb)", train)
    end)
    t.close(assess(fit, { cv = "loo" }).cv, assess(fit.model, { cv = "loo" }).cv, 1e-10)
end)

t.test("tune scores each value as assess would, and chooses", function()
    set_seed(2)
    local fit = tune(polynomial, births, { values = { 1, 2, 3 } })
    for degree = 1, 3 do
        set_seed(2)
        t.close(fit.path.cv[degree], assess(polynomial(births, degree)).cv, 1e-10)
    end
    t.equal(fit.value, fit.path.value[which_min(fit.path.cv)])
    t.equal(coef(fit), coef(polynomial(births, fit.value)))
    t.close(predict(at(fit, 3), births), fitted(polynomial(births, 3)), 1e-12)
    t.close(at(fit, { by = "bic" }).path.bic[2], assess(polynomial(births, 2)).bic, 1e-12)
    t.equal(sum(is_na(summary(fit).coefficients.p)), fit.value + 1)
end)

t.test("assess repeats tune's choice", function()
    local function method(train)
        return tune(polynomial, train, { values = { 1, 2, 3, 4 }, by = "aic" })
    end
    local fit = method(births)
    set_seed(3)
    t.close(
        assess(fit, { cv = 4, boot = 3 }),
        refitting.assess(method, births, births.bwt, 3, 4, 3)
    )
end)

t.test("values may be anything, and are judged on the rows that all of them keep", function()
    local data = dataset("birthwt")
    data.age[1], data.lwt[2] = NA, NA
    local fit = tune(function(train, model)
        return ols(model, train)
    end, data, { values = { "bwt ~ age", "bwt ~ lwt", "bwt ~ age * lwt * ftv" }, by = "loocv" })
    t.equal({ fit.value, fit.n, fit.path.value[1] }, { "bwt ~ lwt", 187, "bwt ~ age" })
    t.close(fit.path.loocv[1], assess(ols("bwt ~ age", drop_na(data))).loocv, 1e-10)
end)

t.test("an error in the function reaches the caller unchanged", function()
    local marker, calls = {}, 0
    local fit = learner("bwt ~ lwt", births, function(train)
        calls = calls + 1
        return calls < 3 and polynomial(train, 1) or error(marker)
    end)
    assert(select(2, pcall(assess, fit)) == marker)
end)

t.test("wrong results, and a yield, are errors", function()
    local function returning(value)
        return function()
            return value
        end
    end
    t.fails(
        "must return a model, or a function that predicts, not a number",
        learner,
        "bwt ~ 1",
        births,
        returning(1)
    )
    t.fails("2 predictions for 189 rows", learner, "bwt ~ 1", births, returning(returning { 1, 2 }))
    t.fails("prediction for row 1 is missing", learner, "bwt ~ 1", births, returning(returning(NA)))
    t.fails("yield across", coroutine.wrap(learner), "bwt ~ 1", births, coroutine.yield)
    t.fails("at least one value", tune, polynomial, births)
end)

t.test("a function may call assess", function()
    local function careful(train)
        local one, two = polynomial(train, 1), polynomial(train, 2)
        return assess(one, { cv = "loo" }).cv < assess(two, { cv = "loo" }).cv and one or two
    end
    local data = head(births, 40)
    local results = {}
    for i, fit in ipairs {
        learner("bwt ~ lwt", data, careful),
        tune(polynomial, data, { values = { 1, 2 }, by = "loocv" }),
    } do
        set_seed(4)
        results[i] = assess(fit, { cv = 3, boot = 3 })
    end
    t.close({ results[1].cv, results[1].boot }, { results[2].cv, results[2].boot }, 1e-9)
end)

t.test("a held-out row beyond a sample's cut() falls in the nearest interval", function()
    local folds = ifelse(gt(births.age, 32), 1, ifelse(lt(births.age, 17), 2, 3))
    local function steps(train)
        return ols("bwt ~ cut(age, 2)", train)
    end
    local got = assess(learner("bwt ~ age", births, steps), { folds = folds }).predictions
    -- Without the oldest, ages run from 14 to 32, and the upper interval starts above 23.
    local upper = subset(births, "age > 23 and age <= 32")
    t.close(got[which_max(births.age)], mean(upper.bwt), 1e-12)
end)

t.test("a model of another response is refused, not scored against the first", function()
    t.fails("predicts 'log(bwt)'", learner, "bwt ~ lwt", births, function(train)
        return ols("log(bwt) ~ lwt", train)
    end)
    t.fails("where the response 'I(bwt^1)' is 2523", tune, function(train, power)
        return ols(("I(bwt^%d) ~ lwt"):format(power), train)
    end, births, { 1, 2 })
    local function trimmed(train)
        return ols("bwt ~ lwt", transform(train, { bwt = "ifelse(bwt > 4000, 4000, bwt)" }))
    end
    t.equal(coef(learner("bwt ~ lwt", births, trimmed)), coef(trimmed(births)))
end)

t.test("a function that fits all the data in place of its sample is refused", function()
    local function careless(_, degree)
        return polynomial(births, degree or 1)
    end
    t.fails("fitted to all the data", assess, learner("bwt ~ lwt", births, careless))
    t.fails("fitted to all the data", tune, careless, births, { 1, 2 })
end)

t.test("lost columns and separation are counted inside a function too", function()
    local cars = dataset("mtcars")
    cars.manual, cars.carb = eq(cars.am, 1), factor(cars.carb)
    local function both(method, model)
        local function counts(fit)
            set_seed(1)
            local result = assess(fit, { boot = 20 })
            return { result.left_out, result.separated }
        end
        return counts(method(model, cars)),
            counts(learner(model, cars, function(train)
                return method(model, train)
            end))
    end
    local want, got = both(ols, "mpg ~ carb")
    t.equal({ got[1], want[1] > 0 }, { want[1], true })
    want, got = both(logistic, "manual ~ wt")
    t.equal({ got[2], want[2] > 0 }, { want[2], true })
end)

t.test("retune=false does not claim to have frozen a learner", function()
    local fit = learner("bwt ~ lwt", births, function(train)
        return polynomial(train, 1)
    end)
    local shown = tostring(assess(fit, { retune = false }))
    t.contains(shown, "retune=false has no effect")
    t.lacks(shown, "was kept")
end)

t.test(
    "a sample too poor for poly(), relevel() or bs() is still fitted inside a function",
    function()
        local cars = dataset("mtcars")
        local function held_out(model)
            local fit = learner("mpg ~ carb", cars, function(train)
                return ols(model, train)
            end)
            return assess(fit, { cv = "loo" }).predictions
        end
        -- Row 31 alone has 8 carburettors, and the five other values support a quartic.
        local quartic = ols("mpg ~ poly(carb, 4)", rows(cars, { -31 }))
        t.close(held_out("mpg ~ poly(carb, 5)")[31], predict(quartic, cars)[31], 1e-9)
        t.close(
            held_out("mpg ~ relevel(factor(carb), 8)")[31],
            mean(cars.mpg[eq(cars.carb, 1)]),
            1e-9
        )
        t.equal(is_na(held_out("mpg ~ bs(carb, knots={7})")[31]), false)
    end
)

t.test("a binary response takes probabilities of its own event", function()
    t.fails("predicts 'smoke'", learner, "ht ~ age", births, function(train)
        return logistic("smoke ~ age", train)
    end)
    local script =
        "learner(ht ~ age, dataset'birthwt', function() return function(d) return d.age end end)"
    t.contains(t.run({ "-e", script }).err, "189 of the 189 predictions are outside [0, 1]")
end)

t.test("tune() by Cp judges every value against one noise variance", function()
    local path = tune(polynomial, births, { 1, 2, 5 }, { by = "cp" }).path
    local variance = polynomial(births, 5).sigma ^ 2
    t.close(path.cp, (path.rss + 2 * path.df * variance) / 189, 1e-12)
end)

t.test("tune() over a smoother needs sigma2 to choose by AIC, as the smoother does", function()
    local function near(train, k)
        return knn("bwt ~ age + lwt", train, { k = k })
    end
    t.fails("can reach a perfect fit", tune, near, births, { 50, 10, 1 }, { by = "aic" })
    local options = { k = { 100, 30, 1 }, by = "aic", sigma2 = 5e5 }
    local got = tune(near, births, options.k, { by = "aic", sigma2 = 5e5 })
    t.close(got.path.aic, knn("bwt ~ age + lwt", births, options).path.aic, 1e-10)
end)

t.test("a sample that cannot reach the df or components gets the nearest fit", function()
    local data = head(dataset("mtcars"), 12)
    for method, options in pairs { [ridge] = { df = 11 }, [pcr] = { components = 10 } } do
        local results = {}
        for i, fit in ipairs {
            method("mpg ~ .", data, options),
            learner("mpg ~ .", data, function(train)
                return method("mpg ~ .", train, options)
            end),
        } do
            results[i] = assess(fit, { folds = rep({ 1, 2, 3 }, 4) }).cv
        end
        t.close(results[2], results[1], 1e-7)
    end
end)

t.test("one number for the values is fixed", function()
    local fit = tune(polynomial, births, { values = 3 })
    t.equal({ fit.value, fit.by == nil }, { 3, true })
    t.fails("use coef(at(fit, value))", coef_path, fit)
end)
