-- The jobs: what Tenfold runs, on which data, against which peers, and the ratio to aim for.
-- `run(data, path)` returns a number that each peer must match within `tolerance`; a job with random
-- draws of its own has a wide one. A `command` is timed as a whole process.
local KING_COUNTY = "bwt ~ gender + age + race + parity + married + smokeN + drinkN + firstep"
    .. " + welfare + smoker + drinker + wpre + educ"

local RIDGE_GRID = 10 ^ seq(-1, 5, { length = 100 })

local jobs = {}

local function job(name, shape, target, peers, tolerance, run)
    jobs[#jobs + 1] = {
        name = name,
        shape = shape,
        target = target,
        peers = peers,
        tolerance = tolerance,
        run = run,
    }
end

local function process(name, shape, target, script)
    jobs[#jobs + 1] = { name = name, shape = shape, target = target, script = script }
end

job("ridge assessed, King County", "king_county", 5, "numpy_assess", 0.01, function(data)
    return assess(ridge(KING_COUNTY, data, { lambda = 252.53 }), { cv = 10, boot = 500 }).boot632
end)
process(
    "the same, whole process",
    "king_county",
    4,
    "assess(ridge(" .. KING_COUNTY .. ", read_table(%q), lambda=252.53), cv=10, boot=500)"
)
process("start, print, exit", "small", 15, "print(1)")

job("read CSV, tall", "tall", 2, "fread polars", 1e-12, function(_, path)
    return read_table(path).x20[1000000]
end)

for _, case in ipairs { { "tall", 3 }, { "medium", 5 } } do
    job("ols, " .. case[1], case[1], case[2], "sklearn_ols", 1e-9, function(data)
        return coef(ols("y ~ .", data)).x10
    end)
end
for _, case in ipairs { { "medium", 30 }, { "wide", 2 } } do
    job("ridge by leave-one-out, " .. case[1], case[1], case[2], "RidgeCV", 1e-6, function(data)
        return coef(
            ridge("y ~ .", data, { lambda = RIDGE_GRID, by = "loocv", standardize = false })
        ).x10
    end)
end
job(
    "ridge, 10-fold CV, tall",
    "tall",
    15,
    "cross_val_score cross_val_score_parallel",
    1e-4,
    function(data)
        return assess(ridge("y ~ .", data, { lambda = 10, standardize = false })).cv
    end
)
job("ridge, 50 resamples, medium", "medium", 5, "numpy_bootstrap", 1e-3, function(data)
    return assess(ridge("y ~ .", data, { lambda = 10 }), { cv = false, boot = 50 }).boot_loo
end)

local function lasso_path(data, family)
    return lasso("y ~ .", data, { by = "none", family = family }).path.rss[30]
end
for _, case in ipairs { { "medium", 6 }, { "wide", 2 } } do
    job("lasso path, " .. case[1], case[1], case[2], "glmnet", 1e-3, function(data)
        return lasso_path(data)
    end)
end
for _, case in ipairs { { "medium", 15 }, { "wide", 4 } } do
    job(
        "lasso by 10-fold CV, " .. case[1],
        case[1],
        case[2],
        "cv.glmnet cv.glmnet_parallel LassoCV LassoCV_parallel",
        0.1,
        function(data)
            return min(lasso("y ~ .", data).path.cv)
        end
    )
end
job("logistic, medium", "medium", 2, "sklearn_newton", 1e-3, function(data)
    return coef(logistic("I(y > 0) ~ .", data)).x10
end)
job("logistic lasso path, medium", "medium", 3, "glmnet_binomial", 1e-3, function(data)
    return lasso("I(y > 0) ~ .", data, { by = "none" }).path.rss[30]
end)
for _, p in ipairs { 40, 60 } do
    job(
        "best subsets, p = " .. p,
        "subsets" .. p,
        4,
        "lmSubsets" .. (p == 40 and " leaps" or ""),
        1e-9,
        function(data)
            return sum(tail(best_subsets("y ~ .", data).path.rss, -1))
        end
    )
end
job("forward stepwise, 100 steps", "steps", 4, "regsubsets", 1e-9, function(data)
    return sum(stepwise("y ~ .", data, { by = "none" }).path.rss)
end)
job("smoothing spline by GCV", "curve", 5, "smooth.spline", 1e-3, function(data)
    return smooth_spline("y ~ x", data).rss
end)
job("lasso assessed, King County", "king_county", 100, "cv.glmnet_loop", 0.01, function(data)
    return assess(lasso(KING_COUNTY, data), { cv = 10, boot = 500 }).boot
end)

job("pcr, medium", "medium", 2, "sklearn_pcr", 1e-8, function(data)
    return pcr("y ~ .", data, { components = 20 }).rss
end)
job("pls, medium", "medium", 2, "sklearn_pls plsr", 1e-8, function(data)
    return pls("y ~ .", data, { components = 5 }).rss
end)
job("knn, 100,000 points", "curve", 2, "sklearn_knn", 1e-6, function(data)
    return knn("y ~ x", data, { k = 50 }).rss
end)
job("local_poly, 5,000 points", "short_curve", 2, "loess", 1e-6, function(data)
    return local_poly("y ~ x", data, { span = 0.1, kernel = "tricube" }).rss
end)

job("lasso path, correlation 0.98", "correlated", 1, "glmnet", 1e-2, function(data)
    return lasso_path(data)
end)
job("elastic net path, wide", "wide", 1, "glmnet_elastic", 1e-3, function(data)
    return lasso("I(y / sqrt(mean((y - mean(y))^2))) ~ .", data, { by = "none", alpha = 0.5 }).path.rss[30]
end)
job("ols, a factor of 200 levels", "levels", 1, "lm", 1e-9, function(data)
    return ols("y ~ .", data).rss
end)
job("10,000 small fits, formula", "small", 1, "lm_loop", 1e-9, function(data)
    local total, model = 0, formula("y ~ .")
    for _ = 1, 10000 do
        total = total + coef(ols(model, data))[2]
    end
    return total
end)
job("10,000 small fits, matrix", "small", 1, "lstsq_loop lm.fit_loop", 1e-9, function(data)
    local total, x, y = 0, matrix(columns(data, { -1 })), data.y
    for _ = 1, 10000 do
        total = total + coef(ols(x, y))[2]
    end
    return total
end)
job("a million v[i]", "tall", 1, "r_index numpy_index", 1e-9, function(data)
    local total, y = 0, data.y
    for i = 1, #y do
        total = total + y[i]
    end
    return total
end)
job("arithmetic, 100 elements", "small", 1, "r_arithmetic numpy_arithmetic", 1e-9, function(data)
    local total, x, y = 0, data.x1, data.y
    for _ = 1, 100000 do
        total = total + mean((y - 2 * x) ^ 2)
    end
    return total
end)
job("arithmetic, 10 elements", "small", 1, "r_short numpy_short", 1e-12, function(data)
    local z, x, y = nil, head(data.x1, 10), head(data.y, 10)
    for _ = 1, 100000 do
        z = 2 * x + y
    end
    return z[1]
end)
job("subset, tall", "tall", 1, "r_subset numpy_subset", 0, function(data)
    return #subset(data, "x1 > 0 and x2 < 1")
end)
job("sort_by, tall", "tall", 1, "r_order numpy_argsort", 1e-12, function(data)
    return sort_by(data, "x1").x1[1000]
end)
job("aggregate, 200 groups", "levels", 1, "r_tapply", 1e-9, function(data)
    return sum(aggregate(data, "g", { y = "mean" }).y)
end)
job("predict, tall", "tall", 1, "r_predict numpy_predict", 1e-9, function(data)
    return predict(ols("y ~ .", head(data, 1000)), data)[1000000]
end)
job("write_csv, medium", "medium", 1, "write.csv savetxt", 0, function(data)
    write_csv(data, "build/bench/written.csv")
    return #data
end)
job("assess with a Lua loss", "steps", 1, "r_loss", 0.02, function(data)
    local function loss(y, yhat)
        return math.abs(y - yhat)
    end
    return assess(ols("y ~ x5 + x10", data), { repeats = 20, loss = loss }).cv
end)
job("assess of a Lua learner", "steps", 1, "r_learner", 0.02, function(data)
    local fit = learner("y ~ 1", columns(data, { "y", "x5", "x10" }), function(train)
        return ols("y ~ x5 + x10", train)
    end)
    return assess(fit, { repeats = 20 }).cv
end)
job("scatter plot, a million points", "tall", 1, "r_plot", 0, function(data)
    plot("y ~ x1", data, { file = "build/bench/scatter.png" })
    return #data
end)
job("load 50,000 lines of code", "small", 1, "r_parse", 0, function()
    local line = "x = f(a[i] + 2 * b, 'text') / g(c, d)\n"
    return load(line:rep(50000)) and 50000
end)

return jobs
