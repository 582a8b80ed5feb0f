local expected = require "expected.linear"
local t = require "support.harness"

local FULL = "mpg ~ cyl + disp + hp + wt + qsec"
local cars = dataset("mtcars")
local weighted, want = ols(FULL, cars, { weights = "carb" }), expected.weighted

local function columns_of(frame, ...)
    local list = {}
    for i, name in ipairs { ... } do
        list[i] = frame[name]
    end
    return list
end

t.test("a weighted summary equals lm's", function()
    local result = summary(weighted)
    t.close(columns_of(result.coefficients, "estimate", "se", "statistic", "p"), want.table, 1e-10)
    t.close(result, { sigma = want.sigma, r2 = want.r2, adjr2 = want.adjr2, f = want.f }, 1e-10)
    t.close(assess(weighted, { cv = false }).aic, want.aic, 1e-12)
    t.close(vcov(weighted), want.vcov, 1e-10)
    t.close(columns_of(confint(weighted, { level = 0.9 }), "lower", "upper"), want.confint, 1e-10)
    t.close(leverage(weighted), want.leverage, 1e-10)
    t.close(residuals(weighted, { type = "pearson" }), want.pearson, 1e-10)
end)

t.test("intervals equal predict.lm's", function()
    for _, kind in ipairs { "confidence", "prediction" } do
        local got = predict(weighted, rows(cars, { 1, 15, 30 }), { interval = kind })
        t.close(columns_of(got, "fit", "lower", "upper"), want[kind], 1e-10)
    end
end)

t.test("anova equals R's, by term and by model", function()
    local by_term = tail(anova(weighted), -1)
    t.equal(by_term.term, { "cyl", "disp", "hp", "wt", "qsec" })
    t.close(columns_of(by_term, "sum_sq", "p"), { want.sum_sq, want.p }, 1e-9)
    t.close(anova(update(weighted, ". ~ wt"), weighted).p[2], want.nested_p, 1e-10)
    t.fails("responses differ", anova, weighted, update(weighted, "drat ~ wt"))
    t.fails("no textbook tests", anova, ridge(FULL, cars))
end)

t.test("several responses are fitted separately", function()
    local fit = ols("cbind(mpg, drat) ~ wt + hp", cars)
    t.close(coef(fit), expected.both, 1e-11)
    t.close(fit.sigma.drat, ols("drat ~ wt + hp", cars).sigma, 1e-11)
    t.close(
        summary(fit).coefficients.se[{ 4, 5, 6 }],
        summary(ols("drat ~ wt + hp", cars)).coefficients.se,
        1e-11
    )
    t.equal(names(predict(fit, head(cars))), { "mpg", "drat" })
end)

t.test("without an intercept, R² is about zero", function()
    t.close(summary(ols("mpg ~ wt + hp - 1", cars)), expected.through_zero, 1e-12)
end)

t.test("the (X, y) form equals the formula", function()
    local x = matrix(columns(cars, { "wt", "hp" }))
    local fit = ols("mpg ~ wt + hp", cars)
    t.equal(coef(ols(x, cars.mpg)), coef(fit))
    t.equal(coef(ols { X = columns(cars, { "wt", "hp" }), y = cars.mpg }), coef(fit))
    t.close(predict(ols(x, cars.mpg), x), fitted(fit), 1e-13)
    t.close(
        predict(ols(cars.wt, cars.mpg), { 2, 3 }),
        predict(ols("mpg ~ wt", cars), frame { wt = { 2, 3 } }),
        1e-13
    )
    t.fails("X has 32 rows, but y has 2 values", ols, x, { 1, 2 })
end)

t.test("constant and aliased columns are named, and get NA", function()
    local data = transform(cars, { flat = "0.1 * 3 + (wt - wt)", twice = "2 * wt - hp + 1e6" })
    data.flat[2] = 0.3
    local fit = ols("mpg ~ flat + wt + hp + twice + qsec", data)
    t.equal({ fit.constant, fit.aliased, fit.df }, { { "flat" }, { "twice" }, 4 })
    t.equal(is_na(coef(fit)), { false, true, false, false, true, false })
    t.close(predict(fit, data), fitted(ols("mpg ~ wt + hp + qsec", data)), 1e-12)
    t.contains(fit, "Left out as aliased with earlier columns: twice")
end)

t.test("rows with a missing value or weight are dropped, and stay aligned", function()
    local data = dataset("mtcars")
    data.wt[2], data.carb[5], data.carb[7] = NA, NA, 0
    local fit = ols("mpg ~ wt", data, { weights = data.carb })
    t.equal({ fit.n, fit.dropped, totable(which(is_na(residuals(fit)))) }, { 29, 2, { 2, 5 } })
    t.close(
        coef(fit),
        coef(ols("mpg ~ wt", rows(data, { -2, -5, -7 }), { weights = "carb" })),
        1e-13
    )
    t.equal(which(is_na(predict(fit, data))), { 2 })
    t.equal(which(is_na(assess(fit).predictions)), { 2, 5, 7 })
    t.close((hat_matrix(fit) * data.mpg)[{ 1, 7, 32 }], fitted(fit)[{ 1, 7, 32 }], 1e-12)
    t.contains(fit, "2 dropped")
end)

t.test("a model keeps its own view of the data", function()
    local data = dataset("mtcars")
    local fit = ols("mpg ~ wt", data)
    local before = assess(fit, { cv = "loo" }).cv
    data.mpg[1], data.wt = 1000, nil
    t.equal(assess(fit, { cv = "loo" }).cv, before)
    t.equal(coef(update(fit)), coef(fit))
end)

t.test("the verbs on a logistic model equal R's", function()
    local pima, binary = dataset("Pima"), expected.binary
    local fit = logistic("type ~ glu + bmi + age", pima)
    t.close(anova(fit).deviance, binary.deviances, 1e-9)
    t.close(tail(anova(fit).p, -1), binary.p, 1e-7)
    t.close(predict(fit, head(pima, 3), { interval = "confidence" }).lower, binary.lower, 1e-7)
    t.close(head(residuals(fit, { type = "deviance" }), 3), binary.residuals, 1e-8)
    t.close(auc(pima.type, fitted(fit)), binary.auc, 1e-12)
    t.equal(confusion(pima.type, fitted(fit)), binary.confusion)
    t.close(fitted(update(fit, { event = "No" })), 1 - fitted(fit), 1e-9)
end)

t.test("ESL's prostate table", function()
    local data = read_table(t.reference("prostate.data"))
    for _, name in ipairs { "lcavol", "lweight", "age", "lbph", "svi", "lcp", "gleason", "pgg45" } do
        data[name] = scale(data[name])
    end
    local fit = ols("lpsa ~ . - train", subset(data, "train"))
    t.close(coef(fit), { ["(Intercept)"] = 2.4649329, lcavol = 0.6795281 }, 1e-7)
    t.close(
        assess(fit, { test = subset(data, "not train") }),
        { test = 0.5212740, test_se = 0.1787240 },
        3e-7
    )
end)
