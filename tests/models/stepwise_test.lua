local data = require "support.subsets"
local expected = require "expected.subsets"
local t = require "support.harness"

-- R names an interaction by the order in which its variables entered.
local function spelt_alike(steps)
    local spelt = {}
    for i, step in ipairs(steps) do
        local variables = {}
        for name in step:gmatch("%w+") do
            variables[#variables + 1] = name
        end
        table.sort(variables)
        spelt[i] = step:sub(1, 2) .. table.concat(variables, ":")
    end
    return spelt
end

t.test("King County: forward by AIC", function()
    local fit = stepwise(data.king_county, read_table(t.reference("KingCounty2001_data.txt")))
    t.equal(
        fit.selected,
        { "wpre", "smoker", "gender", "married", "race", "parity", "welfare", "educ", "smokeN" }
    )
end)

t.test("ESL 4.3: backward logistic regression", function()
    local fit = stepwise(
        "chd ~ sbp + tobacco + ldl + famhist + obesity + alcohol + age",
        read_table(t.reference("SAheart.data")),
        { direction = "backward", family = "binomial" }
    )
    t.equal(fit.selected, { "tobacco", "ldl", "famhist", "age" })
    t.close({ fit.path.rss[1], fit.rss }, { 483.1740324, 485.443861 })
    t.close(coef(fit), { famhistPresent = 0.92411669, sbp = 0 }, 1e-7)
end)

t.test("every step is stepAIC's", function()
    for _, case in ipairs(expected.steps) do
        local fit = stepwise(case.formula, data.mixed(case.seed, case.n), case.options)
        local label = "case " .. case.seed
        t.equal(spelt_alike(fit.path.step[{ -1 }]), spelt_alike(case.steps), label)
        t.equal(fit.path.df, case.df, label)
        t.close(fit.path.rss, case.rss, 1e-8, 0, label)
        t.equal(fit.df, case.df[#case.df], label)
        t.close(fitted(fit)[{ 1, 2 }], case.fitted, 1e-7, 0.1, label)
    end
end)

t.test("other criteria walk the whole path, which is leaps's", function()
    local d = data.correlated(3, 100, 20)
    local forward = stepwise("y ~ .", d, { by = "cp" })
    t.close(forward.path.rss[{ -1 }], expected.forward)
    t.equal(forward.size, which_min(forward.path.cp) - 1)
    local backward = stepwise("y ~ .", d, { direction = "backward", by = "none" })
    t.equal(backward.path.size, seq(20, 0, { by = -1 }))
    t.close(backward.path.rss[seq(20, 1, { by = -1 })], expected.backward)
    t.close(at(backward, 4).rss, expected.backward[4])
    t.close(
        stepwise("y ~ .", d, { size = { 9, 2, 20 } }).path.rss,
        vector(expected.forward)[{ 9, 2, 20 }]
    )
end)

t.test("by column, a factor's levels enter singly and marginality is ignored", function()
    local d = data.mixed(1, 80)
    d.y = d.x1 * d.x2 + 3 * ifelse(eq(d.g, "3"), 1, 0) + 0.1 * rnorm(80)
    local fit = stepwise("y ~ x1 * x2 + g", d, { unit = "column", size = 2 })
    t.equal(sort(fit.selected), { "g3", "x1:x2" })
    t.equal(stepwise("y ~ x1 * x2 + g", d, { size = 4 }).selected[4], "x1:x2")
end)

t.test("a forced or starting interaction brings its margins", function()
    local d = data.mixed(2, 60)
    local formula = "y ~ x4 * x5 + x1 + x2"
    local path = stepwise(formula, d, { force = "x4:x5", direction = "backward", by = "none" }).path
    t.equal(path.terms[nrow(path)], "x4 + x5 + x4:x5")
    t.equal(stepwise(formula, d, { start = "x4:x5" }).path.size[1], 3)
    t.equal(stepwise(formula, d, { start = ".", direction = "both" }).path.size[1], 5)
end)

t.test("start may be a formula", function()
    local d, full = data.mixed(2, 60), "y ~ x4 * x5 + x1 + x2"
    t.equal(stepwise(full, d, { start = formula("y ~ x4 * x5") }).path.terms[1], "x4 + x5 + x4:x5")
    t.equal(stepwise(full, d, { start = "~ x2 + x1" }).path.terms[1], "x1 + x2")
    t.equal(stepwise(full, d, { start = "y ~ 1" }).path.terms[1], "1")
    t.equal(stepwise(full, d, { start = "y ~ ." }).size, 5)
    t.fails("name the terms", stepwise, full, d, { start = "y ~ . - x1" })
end)

t.test("with more columns than rows, each forward step is the best refit", function()
    local d = data.correlated(4, 12, 40)
    t.fails("sigma2", stepwise, "y ~ .", d)
    t.fails("41 coefficients for 12 rows", stepwise, "y ~ .", d, { direction = "backward" })
    local path = stepwise("y ~ .", d, { by = "none" }).path
    t.equal({ path.size, path.rss[12] }, { seq(0, 11), 0 })
    for i = 1, 10 do
        local least = math.huge
        for j = 1, 40 do
            least = math.min(least, ols(("y ~ %s + x%d"):format(path.terms[i], j), d).rss)
        end
        t.close(path.rss[i + 1], least)
    end
    set_seed(1)
    assert(stepwise("y ~ .", d, { by = "cv", cv = 4 }).size <= 11)
end)

t.test("on pure noise, only the honest estimate is above the variance", function()
    local honest, frozen, variance = 0, 0, 0
    for seed = 1, 5 do
        set_seed(seed)
        local y = rnorm(80)
        local fit = stepwise(matrix(rnorm(80 * 40), { nrow = 80 }), y)
        honest, variance = honest + assess(fit).cv, variance + var(y)
        frozen = frozen + assess(fit, { retune = false }).cv
    end
    assert(honest > variance and frozen < variance and frozen < 0.7 * honest)
end)

t.test("assess repeats the search", function()
    local d, folds = data.mixed(5, 120), rep(seq(1, 3), 40)
    for _, response in ipairs({ "y", "event" }) do
        local formula = response .. " ~ x1 + x2 * f + x3 + x4 + g + copy"
        for _, options in ipairs({
            {},
            { direction = "both" },
            { direction = "backward", size = 3 },
        }) do
            local got = assess(stepwise(formula, d, options), { folds = folds }).predictions
            for k = 1, 3 do
                local held_out = which(eq(folds, k))
                local fit = stepwise(formula, rows(d, -held_out), options)
                t.close(got[held_out], predict(fit, rows(d, held_out)), 1e-7, 1)
            end
        end
    end
end)

t.test("a perfect fit stops at the simplest model, in every direction", function()
    local d = data.correlated(6, 50, 8)
    for _, direction in ipairs({ "forward", "backward", "both" }) do
        d.y = 3 + d.x1 - 2 * d.x6
        local fit = stepwise("y ~ .", d, { direction = direction })
        t.equal({ sort(fit.selected), fit.rss }, { { "x1", "x6" }, 0 })
        d.y = rep(0.1, 50)
        t.equal(stepwise("y ~ .", d, { direction = direction }).size, 0)
    end
    local one_row = stepwise("y ~ x", frame({ x = { 2 }, y = { 5 } }), { sigma2 = 1 })
    t.equal(coef(one_row), { 5, 0 })
end)

t.test("a column that separates the classes is chosen, and named", function()
    local result = t.run({
        "-e",
        [[set_seed(1); d = frame(a=rnorm(40), wall=rnorm(40)); d.y = gt(d.wall, 0)
          fit = stepwise(y ~ ., d); print(#fit.selected, fit.selected[1]); print(fit)]],
    })
    t.contains(result.out, "1\twall")
    t.contains(result.out .. result.err, "separat")
end)

t.test("trace prints each step's candidates, best first, and only once", function()
    local out = t.run({
        "-e",
        "fit = stepwise(mpg ~ wt + hp + drat, dataset('mtcars'), trace=true); local a = assess(fit)",
    }).out
    t.contains(out, "Start: mpg ~ 1\n")
    t.contains(out, "Step 2: mpg ~ wt + hp\n")
    assert(out:find("%+ wt +2 +278.32194 +164.03\n +%+ hp +2 +447.67431 +179.24\n"), out)
    t.equal(select(2, out:gsub("Start", "")), 1)
end)

t.test("impossible options are refused by name", function()
    local d = data.correlated(1, 20, 4)
    for message, options in pairs({
        ['direction="both" has no path'] = { direction = "both", by = "cv" },
        ["and no size"] = { direction = "both", size = 2 },
        ["size 5 is more than the number of terms, 4"] = { size = 5 },
        ["size 1 is less than the size of the starting model"] = {
            size = 1,
            start = { "x1", "x2" },
        },
        ["in 'start'"] = { start = "x9" },
    }) do
        t.fails(message, stepwise, "y ~ .", d, options)
    end
end)
