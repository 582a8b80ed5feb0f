local expected = require "expected.penalised"
local penalised = require "support.penalised"
local t = require "support.harness"

local cars = dataset("mtcars")

local function equals_glm(fit, want)
    t.close(coef(fit), want.coef, 1e-8)
    t.close(summary(fit).coefficients.se, want.se, 1e-7)
    t.close(fit.deviance, want.deviance, 1e-11)
    t.equal(fit.df, #want.coef)
    t.equal(#fit.separating, 0)
end

t.test("logistic equals glm", function()
    equals_glm(logistic("type ~ .", dataset("Pima")), expected.pima)
    equals_glm(logistic("am ~ wt + factor(cyl)", cars, { weights = "carb" }), expected.weighted)
    equals_glm(logistic("vs ~ wt + mpg - 1", cars), expected.no_intercept)
    equals_glm(logistic("y ~ .", penalised.binary(penalised.frame(1, 400, 30))), expected.many)
end)

t.test("logistic gives ESL's tables 4.2 and 4.3", function()
    local heart = read_table(t.reference("SAheart.data"))
    local full = logistic("chd ~ sbp + tobacco + ldl + famhist + obesity + alcohol + age", heart)
    t.close(full.deviance, 483.1740324, 1e-9)
    local kept = logistic("chd ~ tobacco + ldl + famhist + age", heart)
    t.close(kept.deviance, 485.443861, 1e-9)
    t.close(coef(kept).famhistPresent, 0.92411669, 1e-7)
    t.close(summary(kept).coefficients.se[4], 0.22318295, 1e-5)
end)

t.test("the intercept alone is the log odds", function()
    t.close(coef(logistic("am ~ 1", cars)), { math.log(13 / 19) }, 1e-12)
end)

t.test("constant and aliased columns are left out and named", function()
    local data = transform(cars, { three = "0 * wt + 3", total = "wt + hp" })
    local fit, plain =
        logistic("am ~ wt + three + hp + total", data), logistic("am ~ wt + hp", data)
    t.equal({ fit.constant, fit.aliased, fit.df }, { { "three" }, { "total" }, 3 })
    t.close(coef(fit), { coef(plain)[1], coef(plain).wt, NA, coef(plain).hp, NA })
end)

t.test("units, offsets and a badly conditioned basis change nothing", function()
    local want = fitted(logistic("vs ~ wt + hp", cars))
    t.close(fitted(logistic("vs ~ I(wt * 1e-90) + I(hp * 1e90)", cars)), want, 1e-9)
    t.close(fitted(logistic("vs ~ wt + I(hp + 1e9)", cars)), want, 1e-7)
    set_seed(1)
    local data = frame { x = runif(300) * 2 + 1 }
    data.y = gt(sin(4 * data.x), rnorm(300))
    local raw = logistic("y ~ poly(x, 9, raw=true)", data)
    t.close(raw.deviance, logistic("y ~ poly(x, 9)", data).deviance, 1e-8)
    t.equal(#raw.separating, 0)
end)

t.test("whole weights equal repeated rows, and a weight of 0 removes a row", function()
    local weights, repeated = {}, {}
    for i = 1, #cars do
        weights[i] = i % 3
        for _ = 1, weights[i] do
            repeated[#repeated + 1] = i
        end
    end
    for _, firth in ipairs { false, true } do
        local fit = logistic("vs ~ wt", cars, { weights = weights, firth = firth })
        local want = logistic("vs ~ wt", rows(cars, repeated), { firth = firth })
        t.close(coef(fit), coef(want))
        t.close(vcov(fit)[2], vcov(want)[2])
    end
end)

t.test("complete separation is named, with no standard errors", function()
    local fit = logistic("y ~ x", frame { x = { 1, 2, 3, 4, 5, 6 }, y = { 0, 0, 0, 1, 1, 1 } })
    t.equal(fit.separating, { "x" })
    t.close(fit.deviance, 0, 1e-8, 1)
    t.close(fitted(fit), { 0, 0, 0, 1, 1, 1 }, 1e-8, 1)
    t.equal(summary(fit).coefficients.se[2], NA)
end)

t.test("quasi-complete separation spares the other columns", function()
    for _, n in ipairs { 40, 20000 } do
        set_seed(n)
        local data = frame { x = rnorm(n), rare = rep(0, n), y = rbinom(n, 1, 0.5) }
        data.rare[1], data.y[1] = 1, 1
        local want = summary(logistic("y ~ x", tail(data, -1))).coefficients
        for _, rare in ipairs { "rare", "I(rare * 0.001 + 1000)" } do
            local fit = logistic("y ~ x + " .. rare, data)
            t.equal(#fit.separating, 1)
            t.contains(fit.separating[1], "rare")
            local got = summary(fit).coefficients
            t.close({ got.estimate[2], got.se[2] }, { want.estimate[2], want.se[2] }, 1e-6)
        end
    end
    local tied = frame { x = { 1, 2, 3, 3, 4, 5 }, y = { 0, 0, 0, 1, 1, 1 } }
    t.equal(logistic("y ~ x", tied).separating, { "x" })
    t.close(logistic("y ~ x", tied).deviance, 4 * math.log(2))
end)

t.test("with one predictor, separation is found exactly when the classes do not overlap", function()
    set_seed(2)
    local found = 0
    for _ = 1, 300 do
        local data = frame { x = round(3 * rt(8, 1)) }
        data.y = gt(data.x, 2 * rnorm(8))
        local high, low = data.x[data.y], data.x[eq(data.y, false)]
        if #high > 0 and #low > 0 then
            local apart = min(high) >= max(low) or min(low) >= max(high)
            t.equal(#logistic("y ~ x", data).separating == 1, apart)
            found = found + (apart and 1 or 0)
        end
    end
    assert(found > 50 and found < 250)
end)

t.test("very unequal weights and heavy tails do not stop a separated fit", function()
    set_seed(3)
    for _ = 1, 40 do
        local data = frame { y = rep({ 0, 1 }, 4) }
        for j = 1, 7 do
            data["x" .. j] = rt(8, 1)
        end
        local fit = logistic("y ~ .", data, { weights = 10 ^ (6 * runif(8) - 3) })
        t.equal(#fit.separating, 7)
        t.close(fitted(fit), data.y, 0.01, 1)
    end
end)

t.test("extreme probabilities and far outliers are no false alarm", function()
    local steep = frame { x = seq(1, 1000) }
    steep.y = ifelse(gt(steep.x, 500), 1, 0)
    steep.y[500], steep.y[501] = 1, 0
    t.equal(#logistic("y ~ x", steep).separating, 0)
    for _, far in ipairs { 1e3, 1e8 } do
        local data = rbind(columns(cars, { "vs", "mpg" }), frame { vs = { 1 }, mpg = { far } })
        local fit = logistic("vs ~ mpg", data)
        t.equal(#fit.separating, 0)
        t.close(coef(fit), coef(logistic("vs ~ mpg", cars)), 1e-6)
    end
end)

t.test("a fold with one class, and more columns than rows, still predict", function()
    local data = frame { x = { 3, 1, 4, 1, 5, 9, 2, 6 }, y = { 1, 0, 0, 0, 0, 0, 0, 0 } }
    local result = assess(logistic("y ~ x", data), { cv = "loo" })
    t.close(result.predictions[1], 0, 1e-9, 1)
    local wide = logistic("y ~ .", penalised.binary(penalised.frame(1, 10, 20)))
    t.equal({ wide.df, #wide.aliased }, { 10, 13 })
    t.close(wide.deviance, 0, 1e-8, 1)
end)

t.test("Firth's fit maximises the penalised likelihood, under separation too", function()
    for want, fit in pairs {
        [expected.firth] = logistic("am ~ wt + qsec", cars, { firth = true }),
        [expected.firth_weighted] = logistic(
            "am ~ wt + gear",
            cars,
            { firth = true, weights = "carb" }
        ),
    } do
        t.close(coef(fit), want.coef, 1e-8)
        t.close(summary(fit).coefficients.se, want.se, 1e-8)
        t.equal(#fit.separating, 0)
    end
end)

t.test("in a two-by-two table, Firth's correction adds a half to each cell", function()
    local data = frame { x = { 0, 0, 0, 0, 0, 1 }, y = { 0, 0, 0, 1, 1, 1 } }
    local base = math.log(2.5 / 3.5)
    t.close(coef(logistic("y ~ x", data, { firth = true })), { base, math.log(3) - base }, 1e-9)
end)

t.test("the intercept has no standard error when it runs off too", function()
    local function lacks_se(rare)
        local data =
            frame { y = { 0, 0, 0, 1, 0, 1, 1 }, g = { rare, rare, "m", "m", "m", "m", "m" } }
        return is_na(summary(logistic("y ~ g", data)).coefficients.se)
    end
    t.equal(lacks_se("a"), { true, true })
    t.equal(lacks_se("z"), { false, true })
end)
