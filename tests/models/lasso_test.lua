local expected = require "expected.penalised"
local king_county = require "support.king_county"
local penalised = require "support.penalised"
local t = require "support.harness"

local tall, weights = penalised.frame(2, 120, 8)
local wide = penalised.frame(3, 30, 50)
local binary = penalised.binary

local function path_of(data, options, model)
    options.by = "none"
    return lasso(model or "y ~ .", data, options)
end

t.test("the lasso gives King County's values", function()
    local data = king_county.data()
    local fit = lasso(king_county.full, data, { lambda = 10 })
    local beta = coef(fit)
    t.close(
        { beta["(Intercept)"], beta.genderM, beta.wpre },
        { 2768.92411, 103.63429, 2.8071826 },
        1e-7
    )
    t.equal({ beta.raceother, beta.drinkN, beta.firstepYes, beta.drinkerY }, { 0, 0, 0, 0 })
    t.equal(fit.df, 13)
    t.close(path_of(data, {}, king_county.full).path.lambda[1], 107.3934882, 1e-9)
end)

t.test("the lasso gives ESL's table 3.3", function()
    local data = read_table(t.reference("prostate.data"))
    local predictors = { "lcavol", "lweight", "age", "lbph", "svi", "lcp", "gleason", "pgg45" }
    local model = "lpsa ~ " .. table.concat(predictors, " + ")

    local fit = lasso(model, rows(data, data.train), { lambda = 0.2092 })
    t.close(
        assess(fit, { test = rows(data, eq(data.train, false)), cv = false }).test,
        0.478634,
        2e-6
    )
end)

t.test("the lasso admits the diabetes predictors in the known order", function()
    local data = read_table(t.reference("diabetes.data"))
    local path = coef_path(path_of(data, { lambda = exp(seq(4, -2, { length = 600 })) }, "Y ~ ."))
    local order, seen = {}, {}
    for k = 1, ncol(path) do
        for j, name in ipairs(names(data)) do
            if name ~= "Y" and path[j + 1][k] ~= 0 and not seen[name] then
                order[#order + 1], seen[name] = name, true
            end
        end
    end
    t.equal(order, { "BMI", "S5", "BP", "S3", "SEX", "S6", "S1", "S4", "S2", "AGE" })
end)

local dummies = transform(tall, {})
dummies.gb = eq(tall.g, "b") + 0
dummies.gc = eq(tall.g, "c") + 0
local unit = transform(tall, { y = "y / sqrt(mean((y - mean(y))^2))" })
for name, case in pairs {
    tall = { tall, {} },
    wide = { wide, {} },
    weighted = { tall, { weights = weights } },
    raw = { tall, { standardize = false } },
    no_intercept = { dummies, {}, "y ~ . - g - 1" },
    penalties = { tall, { penalty = { x1 = 0, x2 = 2 } } },
    elastic = { unit, { alpha = 0.4 } },
    binomial = { binary(tall), {} },
    binomial_wide = { binary(wide), {} },
    binomial_weighted = { binary(tall), { weights = weights } },
    binomial_elastic = { binary(wide), { alpha = 0.1 } },
} do
    t.test("the grid and the coefficients equal glmnet's: " .. name, function()
        local model = case[3]
        local fit, want = path_of(case[1], case[2], model), expected.glmnet[name]
        local lambda = fit.path.lambda
        t.equal(#lambda, want.count)
        t.close({ lambda[1], lambda[#lambda] }, { want.first, want.last })
        for i, k in ipairs(want.at) do
            local beta = totable(column(coef_path(fit), k))
            if model then table.insert(beta, 1, 0) end
            t.close(beta, want.coef[i], 1e-6, 0.1)
        end
    end)
end

t.test("cross-validation equals cv.glmnet's", function()
    local options = { lambda = { 0.3, 0.1, 0.05, 0.02, 0.005 }, folds = seq(1, 120) % 5 + 1 }
    for family, data in pairs { gaussian = tall, binomial = binary(tall) } do
        local fit, want = lasso("y ~ .", data, options), expected.cv[family]
        t.close(fit.path.cv, want.cv, 1e-7)
        t.equal({ fit.lambda, at(fit, { rule = "1se" }).lambda }, { want.min, want.one_se })
    end
end)

for _, shape in ipairs { { 300, 12 }, { 40, 20 }, { 24, 19 }, { 15, 60 } } do
    local n, p = table.unpack(shape)
    t.test(
        ("the optimality conditions hold with copies and near copies, %d by %d"):format(n, p),
        function()
            local data, w = penalised.frame(n, n, p)
            data.copy, data.total = data.x1, data.x2 - 3 * data.x3
            data.near = data.x1 + 1e-3 * rnorm(n)
            local penalty = runif(p + 5) + 0.5
            penalty[4] = 0
            for _, problem in ipairs { data, binary(data) } do
                for _, alpha in ipairs { 1, 0.7, 0.05 } do
                    penalised.check_optimal(problem, { alpha = alpha }, 13)
                    penalised.check_optimal(
                        problem,
                        { alpha = alpha, weights = w, penalty = penalty },
                        17
                    )
                end
                penalised.check_optimal(problem, { lambda = { 0.01, 1e-5, 3, 0.01 } })
            end
        end
    )
end

t.test("screening misses no column among many that are strongly correlated", function()
    set_seed(5)
    local data, last = frame { y = rnorm(40) }, rnorm(40)
    for j = 1, 1200 do
        last = 0.98 * last + 0.2 * rnorm(40)
        data["x" .. j] = last * (1 + j % 7) + 1e4 * (j % 2)
        if j % 300 == 0 then data.y = data.y + last end
    end
    penalised.check_optimal(data, {}, 11)
    penalised.check_optimal(binary(data), {}, 25)
end)

t.test("a grid is solved in any order, from 0 to 1e300", function()
    local grid = { 0.05, 1e300, 0, 0.2, 0.05 }
    for unpenalised, data in pairs { [ols] = tall, [logistic] = binary(tall) } do
        for _, alpha in ipairs { 1, 0.5, 0 } do
            local fit = path_of(data, { lambda = grid, alpha = alpha })
            t.equal(fit.path.lambda, grid)
            for k, lambda in ipairs(grid) do
                local alone = lasso("y ~ .", data, { lambda = lambda, alpha = alpha })
                t.close(column(coef_path(fit), k), coef(alone), 1e-7, 0.1)
            end
            t.close(column(coef_path(fit), 3), coef(unpenalised("y ~ .", data)))
            t.close(coef(at(fit, 1e300))[1], coef(unpenalised("y ~ 1", data))[1])
            t.close({ fit.path.df[2], fit.path.df[3] }, { 1, 11 })
        end
    end
end)

t.test("lambda = 0 is least squares on a badly conditioned basis too", function()
    set_seed(1)
    local data = frame { x = runif(200) * 2 + 1 }
    data.y = sin(6 * data.x) + 0.1 * rnorm(200)
    local fit, want =
        lasso("y ~ poly(x, 10, raw=true)", data, { lambda = 0 }), ols("y ~ poly(x, 10)", data)
    t.close({ fit.rss, fit.df }, { want.rss, 11 }, 1e-6)
    t.close(fitted(fit), fitted(want), 1e-5, 1)
end)

t.test("with more columns than rows, lambda = 0 is the limit of the path", function()
    for _, alpha in ipairs { 1, 0.5 } do
        local fit = lasso("y ~ .", wide, { lambda = 0, alpha = alpha })
        t.close(fitted(fit), wide.y, 1e-7, 1)
        t.close(coef(fit), coef(lasso("y ~ .", wide, { lambda = 1e-7, alpha = alpha })), 1e-4, 1)
    end
    t.close(lasso("y ~ .", binary(wide), { lambda = 0 }).deviance, 0, 1e-7, 1)
end)

t.test("at alpha = 0 it is ridge, and below 1 its df is ridge's on the active columns", function()
    for _, data in ipairs { tall, wide } do
        local fit = lasso("y ~ .", data, { lambda = 0.3, alpha = 0, penalty = { x1 = 0 } })
        local want = ridge("y ~ .", data, { lambda = 0.3 * #data, penalty = { x1 = 0 } })
        t.close(coef(fit), coef(want), 1e-8, 0.01)
        t.close({ fit.df, fit.rss }, { want.df, want.rss })
    end
    local numeric = transform(wide, {})
    numeric.g = nil
    for _, lambda in ipairs { 2, 0.05 } do
        local fit = lasso("y ~ .", numeric, { lambda = lambda, alpha = 0.1 })
        local active = "y ~ " .. table.concat(fit.selected, " + ")
        t.close(fit.df, ridge(active, numeric, { lambda = lambda * 0.9 * 30 }).df)
    end
end)

t.test("several responses are fitted separately on one grid", function()
    for _, data in ipairs { tall, wide } do
        local model = "cbind(y, x1) ~ ."
        local both = path_of(data, {}, model)
        local first, second = path_of(data, {}, "y ~ . - x1"), path_of(data, {}, "x1 ~ . - y")
        t.close(both.path.lambda[1], math.max(first.path.lambda[1], second.path.lambda[1]))
        local lambda = both.path.lambda[20]
        local fit = at(both, lambda)
        t.close(column(coef(fit), 1), coef(at(first, lambda)), 1e-9, 1)
        t.close(column(coef(fit), 2), coef(at(second, lambda)), 1e-9, 1)
        t.close(both.path.df[20], (at(first, lambda).df + at(second, lambda).df) / 2)
    end
end)

t.test("units and offsets change nothing", function()
    for _, data in ipairs { tall, wide, binary(tall), binary(wide) } do
        local moved = transform(data, { x1 = "x1 * 1e-80", x2 = "x2 * 1e80", x3 = "x3 + 1e7" })
        for _, alpha in ipairs { 1, 0.1 } do
            local options = { lambda = 0.02, alpha = alpha }
            local want = fitted(lasso("y ~ .", data, options))
            t.close(fitted(lasso("y ~ .", moved, options)), want, 1e-6, 1)
        end
    end
end)

t.test("constants, a perfect fit, one row and no columns give plain answers", function()
    for _, data in ipairs { tall, wide } do
        local flat = transform(data, { y = "0 * y + 0.1", x2 = "0 * x2 + 7" })
        local fit = lasso("y ~ .", flat)
        t.equal({ fit.constant, fit.df }, { { "x2" }, 1 })
        t.close(fitted(fit), flat.y)
        local exact = lasso("y ~ .", transform(data, { y = "2 * x1 + 1" }), { lambda = 1e-9 })
        t.equal(exact.selected, { "x1" })
        t.close(coef(exact).x1, 2)
    end
    t.close(coef(lasso("y ~ x1", head(tall, 1), { lambda = 1 })), { tall.y[1], 0 })
    t.close(coef(lasso("y ~ 1", tall)), { mean(tall.y) })
end)

t.test("a fold with one class, and a free column that separates, are fitted", function()
    local data = head(tall, 12)
    data.y = eq(seq(1, 12), 1)
    local result = assess(lasso("y ~ .", data, { lambda = 0.01 }), { cv = "loo" })
    t.close(result.predictions[1], 0, 1e-9, 1)
    data = binary(tall)
    data.flag = ifelse(data.y, gt(data.x4, 1), false) + 0
    local fit = lasso("y ~ .", data, { lambda = 0.02, penalty = { flag = 0 } })
    t.equal(fit.separating, { "flag" })
    t.close(min(fitted(fit)[eq(data.flag, 1)]), 1)
end)

t.test("bad options are refused", function()
    t.fails("'alpha' must be between 0 and 1, not 2", lasso, "y ~ .", tall, { alpha = 2 })
    t.fails("lambda", lasso, "y ~ .", tall, { lambda = -1 })
end)
