local refitting = require "support.refitting"
local simulated = require "support.simulated"
local t = require "support.harness"

local births = dataset("birthwt")

local function agrees(method, data, y, options, loss)
    local fit = method(data)
    set_seed(7)
    local got = assess(fit, options)
    t.close(got, refitting.assess(method, data, y, 7, options.cv, options.boot or 0, loss), 1e-8)
    return got
end

local function fitter(method, model, options)
    return function(train)
        return method(model, train, options)
    end
end

t.test("terms are learned again in each training sample", function()
    local model = "bwt ~ bs(age, df=5) + poly(lwt, 2) + I(abs(lwt - median(lwt))) + race"
    agrees(fitter(ridge, model, { lambda = 5 }), births, births.bwt, { cv = 5, boot = 8 })
end)

t.test("each loss equals its definition", function()
    local function absolute(y, yhat)
        return math.abs(y - yhat)
    end
    local linear = fitter(ols, "bwt ~ lwt + smoke")
    agrees(linear, births, births.bwt, { cv = 4, boot = 6, loss = "absolute" }, absolute)
    agrees(linear, births, births.bwt, { cv = 4, boot = 6, loss = absolute }, absolute)

    local binary, low = fitter(logistic, "I(bwt < 2500) ~ lwt + smoke"), lt(births.bwt, 2500) + 0
    local result = agrees(binary, births, low, { cv = 4, boot = 6 }, function(y, p)
        return -math.log(y == 1 and p or 1 - p)
    end)
    t.equal(result.auc, auc(low, result.predictions))
    agrees(binary, births, low, { cv = 4, boot = 6, loss = "brier" })
    agrees(binary, births, low, { cv = 4, boot = 6, loss = "misclass" }, function(y, p)
        return (p > 0.5) == (y == 1) and 0 or 1
    end)
    t.fails("is for a binary response", assess, linear(births), { loss = "log" })
end)

t.test("an outlier in one fold costs the others no digits", function()
    local data = simulated.frame(3, 40, 3)
    data.x1[5], data.y[9] = 1e9, -1e8
    agrees(fitter(ols, "y ~ ."), data, data.y, { cv = 5, boot = 10 })
end)

t.test("nor does a nearly perfect or nearly singular fit", function()
    local data = simulated.frame(3, 40, 3)
    data.x3 = data.x2 + 1e-5 * data.x3
    data.y = data.x1 + 1e-5 * data.y
    local fit =
        ridge("y ~ .", data, { lambda = { 1e-3, 1e-9, 0 }, folds = rep({ 1, 2, 3, 4 }, 10) })
    for k, lambda in ipairs(fit.path.lambda) do
        local want = refitting.cross_validate(
            fitter(ridge, "y ~ .", { lambda = lambda }),
            data,
            data.y,
            rep({ 1, 2, 3, 4 }, 10)
        )
        t.close({ fit.path.cv[k], fit.path.cv_se[k] }, { want.cv, want.cv_se }, 1e-6)
    end
end)

t.test("a level with one row is kept, counts as 0 where it is held out, and is reported", function()
    local data = simulated.frame(5, 30, 2)
    data.g = rep("a", 30)
    data.g[4] = "b"
    local result = assess(ols("y ~ .", data), { cv = "loo" })
    t.close(result.predictions[4], predict(ols("y ~ x1 + x2", rows(data, { -4 })), data)[4], 1e-11)
    t.close(result.loocv, result.cv, 1e-10)
    t.equal(result.left_out, 1)
    t.contains(result, "In 1 of the 30 training samples a column was constant")
end)

t.test("weights weight the loss", function()
    local data = simulated.frame(6, 30, 2)
    local weights = runif(30) * 5
    local fit = ols("y ~ .", data, { weights = weights })
    local result = assess(fit, { cv = "loo" })
    t.close(result.train, sum(weights * residuals(fit) ^ 2) / sum(weights), 1e-12)
    t.close(result.cv, sum(weights * (data.y - result.predictions) ^ 2) / sum(weights), 1e-12)
    t.close(result.loocv, result.cv, 1e-10)
    set_seed(1)
    local first = assess(fit, { boot = 10 })
    set_seed(1)
    local scaled = assess(update(fit, { weights = 100 * weights }), { boot = 10 })
    for _, field in ipairs { "cp", "gcv", "aic", "cv", "boot", "boot632plus", "boot_optimism" } do
        t.close(scaled[field], first[field], 1e-10, 0, field)
    end
end)

t.test("repeats draw their folds one after another", function()
    local method = fitter(ols, "bwt ~ lwt")
    set_seed(2)
    local first = refitting.cross_validate(method, births, births.bwt, refitting.draw_folds(189, 4))
    local second =
        refitting.cross_validate(method, births, births.bwt, refitting.draw_folds(189, 4))
    local after = runif(1)
    set_seed(2)
    local result = assess(method(births), { cv = 4, repeats = 2 })
    t.close(result, { cv = (first.cv + second.cv) / 2, cv_se = (first.cv_se + second.cv_se) / 2 })
    t.equal(runif(1), after)
end)

t.test("strata are drawn one by one, in level order", function()
    local method, folds, drawn = fitter(ols, "bwt ~ lwt"), rep(0, 189), {}
    set_seed(3)
    for _, level in ipairs(levels(births.race)) do
        local members = which(eq(births.race, level))
        folds[members] = refitting.draw_folds(#members, 5)
    end
    for _, level in ipairs(levels(births.race)) do
        local members = which(eq(births.race, level))
        table.move(
            members[sample(#members, #members, { replace = true })],
            1,
            #members,
            #drawn + 1,
            drawn
        )
    end
    set_seed(3)
    local result = assess(method(births), { cv = 5, boot = 1, strata = "race" })
    t.close(result, refitting.cross_validate(method, births, births.bwt, folds))
    t.close(result.boot, mean((births.bwt - predict(method(rows(births, drawn)), births)) ^ 2))
end)

t.test("groups are drawn whole, in inner tuning too", function()
    -- With each row three times, only tuning that keeps the groups together shrinks enough.
    local once = simulated.frame(8, 30, 20)
    local thrice = rows(once, rep(seq(1, 30), { each = 3 }))
    local results = {}
    for i, case in ipairs { { once, 1 }, { thrice, 3 } } do
        local fit =
            ridge("y ~ .", case[1], { lambda = case[2] * vector { 1000, 30, 1, 0.01 }, by = "cv" })
        set_seed(4)
        results[i] =
            assess(fit, { cv = 5, boot = 10, groups = rep(seq(1, 30), { each = case[2] }) })
    end
    t.close({ results[2].cv, results[2].boot_loo }, { results[1].cv, results[1].boot_loo }, 1e-9)
end)

t.test("GCV in a resample does not interpolate the copies", function()
    local data = simulated.frame(9, 60, 40)
    set_seed(1)
    local result = assess(ridge("y ~ .", data), { boot = 50 })
    assert(result.boot_loo < 2 * result.cv, result.boot_loo)
end)

t.test("retune=false freezes the choice, and says so", function()
    local fit = ridge("bwt ~ .", births)
    set_seed(5)
    local frozen = assess(fit, { retune = false })
    set_seed(5)
    t.close(frozen.cv, assess(at(fit, fit.lambda)).cv, 1e-12)
    t.contains(frozen, "retune=false")
    t.equal(assess(fit).loocv, nil)
    t.contains(assess(fit), "ignore the search")
end)

t.test("Cp on a path takes its variance from least squares on all the columns", function()
    local fit = ridge("bwt ~ .", births)
    t.close(assess(fit).cp, (fit.rss + 2 * fit.df * ols("bwt ~ .", births).sigma ^ 2) / 189, 1e-12)
    t.close(assess(fit, { sigma2 = 4e5 }), {
        cp = (fit.rss + 2 * fit.df * 4e5) / 189,
        aic = 189 * math.log(2 * math.pi * 4e5) + fit.rss / 4e5 + 2 * fit.df,
    }, 1e-12)
end)

t.test("bad options are refused by name", function()
    local fit = ols("bwt ~ lwt", births)
    t.fails("cv=200 is more folds than the 189 rows", assess, fit, { cv = 200 })
    t.fails("at least 2 folds", assess, fit, { cv = 1 })
    t.fails("there are 2 values for the 189 rows", assess, fit, { folds = { 1, 2 } })
    t.fails("did you mean 'race'", assess, fit, { strata = "rase" })
    t.fails("did you mean 'boot'", assess, fit, { boots = 5 })
    t.fails("in the test data: no column 'bwt'", assess, fit, { test = columns(births, "lwt") })
    t.fails("more than one stratum", assess, fit, { strata = "race", groups = "age" })
    t.fails("not a finite number", assess, fit, { loss = function() end })
    t.fails("did you mean 'boot632'", function()
        return assess(fit).boot623
    end)
end)

t.test("test rows are weighted by the column that weighted the fit", function()
    local cars = dataset("mtcars")
    local fit, test = ols("mpg ~ hp", head(cars, 20), { weights = "wt" }), tail(cars, 12)
    local losses = (test.mpg - predict(fit, test)) ^ 2
    local got, want = assess(fit, { test = test }), sum(test.wt * losses) / sum(test.wt)
    t.close(got.test, want, 1e-12)
    t.close(got.test_se, sqrt(sum((test.wt * (losses - want)) ^ 2) * 12 / 11) / sum(test.wt), 1e-12)
    test.wt = nil
    got = assess(fit, { test = test })
    t.close(got.test, mean(losses), 1e-12)
    t.contains(tostring(got), "not weighted")
end)

t.test("folds that split a group are refused", function()
    local fit = ols("mpg ~ hp", dataset("mtcars"))
    t.fails("splits a group: rows 1 and 4", assess, fit, { folds = "gear", groups = "cyl" })
    t.equal(assess(fit, { folds = "cyl", groups = "cyl" }).cv, assess(fit, { folds = "cyl" }).cv)
end)
