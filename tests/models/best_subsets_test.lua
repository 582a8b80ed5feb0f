local data = require "support.subsets"
local expected = require "expected.subsets"
local t = require "support.harness"

local function refit(d, terms)
    return ols("y ~ " .. terms, d)
end

-- The RSS of every subset of `terms` that is not singular, in order, by size.
local function brute_force(d, terms, largest, forced)
    local by_size = {}
    local function visit(held, next_term)
        local fit = refit(d, #held > 0 and table.concat(held, " + ") or "1")
        if fit.df < #coef(fit) then return end
        by_size[#held] = by_size[#held] or {}
        table.insert(by_size[#held], fit.rss)
        for j = next_term, #held < largest and #terms or 0 do
            held[#held + 1] = terms[j]
            visit(held, j + 1)
            held[#held] = nil
        end
    end
    visit({ table.unpack(forced or {}) }, 1)
    for _, list in pairs(by_size) do
        table.sort(list)
    end
    return by_size
end

local function check_against_brute_force(d, terms, options)
    local all = table.concat(terms, " + ") .. " + " .. table.concat(options.force or { 1 }, " + ")
    options.by = "none"
    local path = best_subsets("y ~ " .. all, d, options).path
    local by_size = brute_force(d, terms, options.max_size or math.huge, options.force)
    local count, floor = 0, 1e-9 * var(d.y)
    for _, list in pairs(by_size) do
        count = count + math.min(#list, options.nbest or 1)
    end
    t.equal(nrow(path), count, "subsets reported")
    for i = 1, count do
        local fresh = refit(d, path.terms[i])
        t.close(path.rss[i], by_size[path.size[i]][path.rank[i]], 1e-7, floor, path.terms[i])
        t.close({ path.rss[i], path.df[i] }, { fresh.rss, fresh.df }, 1e-7, floor, path.terms[i])
    end
end

local function numbered(p)
    local terms = {}
    for j = 1, p do
        terms[j] = "x" .. j
    end
    return terms
end

t.test("King County: the sums of squares, and each criterion's size", function()
    local d = read_table(t.reference("KingCounty2001_data.txt"))
    local fit = best_subsets(data.king_county, d)
    t.close(fit.path.rss[{ 2, 11, 17 }], { 753046936.8, 712826646.0, 711904623.9 }, 1e-9)
    t.equal(
        { fit.size, at(fit, { by = "bic" }).size, at(fit, { by = "adjr2" }).size },
        { 10, 7, 11 }
    )
end)

t.test("ESL 3.3: the best two predictors of the prostate data", function()
    local d = read_table(t.reference("prostate.data"))
    local predictors = { "lcavol", "lweight", "age", "lbph", "svi", "lcp", "gleason", "pgg45" }
    for _, name in ipairs(predictors) do
        d[name] = (d[name] - mean(d[name])) / sd(d[name])
    end
    local formula = "lpsa ~ " .. table.concat(predictors, " + ")
    local fit = best_subsets(formula, subset(d, "train"), { size = 2 })
    t.equal(fit.selected, { "lcavol", "lweight" })
    t.close(coef(fit), { lcavol = 0.7397137, lweight = 0.3163282, age = 0 }, 2e-7)
    t.close(assess(fit, { cv = false, test = subset(d, "not train") }).test, 0.4924823, 2e-7)
end)

t.test("ISLR 6.5: Hitters", function()
    local fit = best_subsets("Salary ~ .", read_table(t.reference("Hitters.csv")))
    t.equal(
        { fit.size, at(fit, { by = "bic" }).size, at(fit, { by = "adjr2" }).size },
        { 10, 6, 11 }
    )
    t.close(coef(at(fit, 6)), {
        ["(Intercept)"] = 91.5117981,
        AtBat = -1.8685892,
        Hits = 7.6043976,
        Walks = 3.6976468,
        CRBI = 0.6430169,
        DivisionW = -122.9515338,
        PutOuts = 0.2643076,
        Runs = 0,
    }, 2e-7)
end)

t.test("the path equals leaps's, runners-up included", function()
    local path =
        rows(best_subsets("y ~ .", data.correlated(1, 200, 12), { nbest = 2 }).path, { -1 })
    for name, want in pairs(expected.best) do
        t.close(path[name], want, 1e-9, 1, name)
    end
end)

t.test("a search of many rounds equals leaps, for all sizes and for one", function()
    local d = data.correlated(2, 300, 34)
    t.close(best_subsets("y ~ .", d).path.rss[{ -1 }], expected.large)
    for _, size in ipairs({ 1, 2, 9, 20, 33, 34 }) do
        local fit = best_subsets("y ~ .", d, { size = size })
        t.close(fit.path.rss, { expected.large[size] })
    end
end)

t.test("it equals brute force on aliased, nearly aliased and constant columns", function()
    local terms = { "x1", "x2", "near", "constant", "x3", "copy", "x4", "sum", "x5" }
    for seed = 1, 4 do
        check_against_brute_force(data.mixed(seed, 30), terms, { nbest = seed })
    end
end)

t.test("it equals brute force by whole terms, with and without forced ones", function()
    for seed = 1, 3 do
        local d, terms = data.mixed(seed, 50), { "x1", "f", "x2", "g", "x3", "copy", "poly(x5, 2)" }
        check_against_brute_force(d, terms, { unit = "term", nbest = seed })
        check_against_brute_force(d, { "x1", "f", "x3", "copy", "x4", "sum" }, {
            unit = "term",
            force = { "g", "x2" },
        })
    end
end)

t.test("it equals brute force with more columns than rows", function()
    check_against_brute_force(data.correlated(1, 6, 9), numbered(9), {})
    check_against_brute_force(data.correlated(2, 8, 18), numbered(18), { max_size = 3, nbest = 2 })
    check_against_brute_force(data.correlated(3, 20, 70), numbered(70), { max_size = 2 })
end)

t.test("it equals brute force when the fit is nearly perfect, or the columns are powers", function()
    local d = data.correlated(4, 40, 8)
    d.y = d.x2 - 3 * d.x5 + 1e-5 * rnorm(40)
    check_against_brute_force(d, numbered(8), { nbest = 2 })
    local x = runif(40, 1, 2)
    for j = 1, 8 do
        d["x" .. j] = x ^ j
    end
    d.y = sin(5 * x) + 0.1 * rnorm(40)
    check_against_brute_force(d, numbered(7), {})
end)

t.test("coefficients and predictions are those of least squares on the subset", function()
    local d = data.mixed(1, 50)
    for _, intercept in ipairs({ "1", "0" }) do
        local fit = best_subsets("y ~ x1 + x2 + x3 + x4 + x5 + " .. intercept, d, { size = 3 })
        local fresh = refit(d, table.concat(totable(fit.selected), " + ") .. " + " .. intercept)
        t.close(fitted(fit), fitted(fresh))
        t.close({ fit.df, fit.r2, fit.sigma }, { fresh.df, fresh.r2, fresh.sigma })
        for _, name in ipairs(fit.selected) do
            t.close(coef(fit)[name], coef(fresh)[name])
        end
    end
end)

t.test("of tied subsets the earliest wins, with any number of threads", function()
    local script = [[
        set_seed(5)
        local d = frame { x1 = rnorm(200) }
        for j = 2, 30 do d["x" .. j] = 0.5 * d["x" .. j - 1] + rnorm(200) end
        d.y = rnorm(200)
        for j = 1, 30, 2 do d.y = d.y + 0.2 * d["x" .. j] end
        d.copy1, d.copy2 = 2 * d.x1, 1 - d.x9
        for _, terms in ipairs(best_subsets(y ~ ., d).path.terms) do print(terms) end
    ]]
    local one = t.run({ "--threads", "1", "-e", script }).out
    t.contains(one, "x1 + x3")
    t.lacks(one, "copy")
    t.equal(t.run({ "--threads", "3", "-e", script }).out, one)
end)

t.test("assess repeats the search, whichever criterion prunes it", function()
    local d, folds = data.correlated(6, 60, 14), rep(seq(1, 4), 15)
    for _, options in ipairs({
        { by = "cp" },
        { by = "aic" },
        { by = "bic", force = "x3" },
        { by = "bic", sigma2 = 9 },
        { by = "gcv" },
        { by = "adjr2" },
        { size = 4 },
        { size = { 0, 3, 7, 14 }, by = "bic" },
    }) do
        local got = assess(best_subsets("y ~ .", d, options), { folds = folds }).predictions
        for k = 1, 4 do
            local held_out = which(eq(folds, k))
            local fit = best_subsets("y ~ .", rows(d, -held_out), options)
            t.close(got[held_out], predict(fit, rows(d, held_out)), 1e-8, 1)
        end
    end
end)

t.test("a perfect fit and a constant response end at once, with the simplest model", function()
    local d = data.correlated(7, 200, 60)
    d.y = 3 + d.x7 - 2 * d.x40
    local fit = best_subsets("y ~ .", d)
    t.equal({ fit.selected, fit.rss }, { { "x7", "x40" }, 0 })
    t.equal(fit.path.terms[5], "x1 + x2 + x7 + x40")
    d.y = rep(0.1, 200)
    fit = best_subsets("y ~ .", d)
    t.equal({ fit.size, nrow(fit.path), fit.path.terms[3] }, { 0, 61, "x1 + x2" })
    t.close(fitted(fit)[1], 0.1)
end)

t.test("one row, as many rows as columns, and no columns", function()
    local fit = best_subsets("y ~ .", frame({ x = { 2 }, y = { 5 } }), { sigma2 = 1 })
    t.equal({ fit.size, coef(fit) }, { 0, { 5, 0 } })
    local d = data.correlated(8, 6, 6)
    t.fails("sigma2", best_subsets, "y ~ .", d)
    local path = best_subsets("y ~ .", d, { by = "none" }).path
    t.equal({ path.size, path.rss[6] }, { seq(0, 5), 0 })
    t.equal(best_subsets("y ~ 1", d).size, 0)
end)

t.test("a level with one row does not stop a term from being chosen in any fold", function()
    local d = data.mixed(9, 40)
    local level = as_number(d.f)
    level[1] = 0
    d.f, d.y = factor(level), d.y + 10 * level
    local fit = best_subsets("y ~ x5 + f + x6", d, { unit = "term", size = 1 })
    local got = assess(fit, { cv = "loo" }).predictions
    t.close(got[{ -1 }], assess(refit(d, "f"), { cv = "loo" }).predictions[{ -1 }], 1e-8, 1)
end)

t.test("units and offsets change no choice", function()
    local d = data.correlated(10, 50, 10)
    local want = best_subsets("y ~ .", d).path.terms
    d.x1, d.x2, d.x3, d.y = d.x1 * 1e-60, d.x2 * 1e60, d.x3 + 1e8, d.y * 1e-30
    t.equal(best_subsets("y ~ .", d).path.terms, want)
end)

t.test("a size beyond the rank gets the largest there is, with a warning", function()
    local result = t.run({
        "-e",
        "x = vector{1, 2, 4, 7, 8}; z = 2 * x; y = x ^ 2; print(best_subsets(y ~ x + z, nil, size=2).size)",
    })
    t.contains(result.out, "1")
    t.contains(result.err, "the search ends at size 1")
end)

t.test("impossible options are refused by name", function()
    local d = data.correlated(1, 20, 4)
    for message, options in pairs({
        ["size 5 is more than the number of columns, 4"] = { size = 5 },
        ["size 3 is more than max_size, 2"] = { size = { 1, 3 }, max_size = 2 },
        ["size 1 is less than the number of forced columns"] = { size = 1, force = { "x1", "x2" } },
        ["max_size, 0, is less than"] = { max_size = 0, force = "x1" },
        ["nbest must be at least 1"] = { nbest = 0 },
        ["in 'force'"] = { force = "x9" },
    }) do
        t.fails(message, best_subsets, "y ~ .", d, options)
    end
    t.equal(nrow(best_subsets("y ~ .", d, { nbest = 1e9 }).path), 16)
end)
