-- Jobs that are large enough to use the threads. `make test-threads` watches them for races.
local methods = require "support.methods"
local t = require "support.harness"

local PRELUDE = [[
    local methods, simulated = require "support.methods", require "support.simulated"
    local function show(...)
        for _, value in ipairs{...} do print(("%a"):format(sum(value, skip_na=true))) end
    end
]]

local function same_on_threads(name, job)
    t.test(name .. " is the same on one thread and on three", function()
        local one, three =
            t.run({ "--threads", "1", "-" }, PRELUDE .. job),
            t.run({ "--threads", "3", "-" }, PRELUDE .. job)
        t.equal({ one.status, three.status }, { 0, 0 }, three.err)
        t.contains(one.out, "0x")
        t.equal(three.out, one.out)
    end)
end

for _, case in ipairs(methods.cases()) do
    same_on_threads(
        case.name,
        ([[
        local method, formula = %s, %q
        local small, large = methods.data(1, 300), methods.data(2, %d)
        local result = assess(method(formula, small), cv=3, boot=4, loss="absolute")
        local fit = method(formula, large)
        show(result.cv, result.boot632plus, fitted(fit), predict(fit, large))
    ]]):format(case.name:match("%S+"), case.formula, case.response == "y" and 20000 or 3000)
    )
end

same_on_threads(
    "wide data",
    [[
    local d = simulated.frame(1, 120, 1200)
    for _, method in ipairs{ridge, lasso, pls, knn} do show(fitted(method(y ~ ., d, cv=3))) end
]]
)

same_on_threads(
    "a long search",
    [[
    local d = simulated.frame(1, 200, 26)
    show(best_subsets(y ~ ., d, nbest=2).path.rss, stepwise(y ~ ., d, by="cv").path.cv)
]]
)

same_on_threads(
    "nearly aliased columns and relearned terms",
    [[
    local d = simulated.frame(1, 20000, 8)
    d.x8 = d.x1 + 1e-7 * d.x8
    local fit = ols(y ~ . + poly(x2, 3) + ns(x3, 4), d)
    show(coef(fit), leverage(fit), assess(fit, cv=3, boot=2).cv, bootstrap(fit, 3).se)
]]
)

same_on_threads(
    "a failure in some resamples",
    [[
    local d = frame(x=rep({1, 2, 3}, 200), y=seq(1, 600))
    d.x[1] = 4
    local fit = ols(y ~ poly(x, 3), d)
    set_seed(1)
    print("0x", pcall(assess, fit, {boot=20}))
]]
)

same_on_threads(
    "tables, vectors and matrices",
    ([[
    local d, path = methods.data(1, 100000), %q
    write_csv(d, path)
    d = read_table(path)
    local a = matrix(rnorm(90000), nrow=300)
    show(d.y, exp(d.x1) * d.x2, order(d.y), aggregate(d, "g").y, #subset(d, "x1 > 0"), a * a, cor(a))
    show(pnorm(d.x1), sort_by(d, "g", "y").x1[1], quantile(d.y), crossprod(a), inv(a))
]]):format(t.temporary("threads.csv"))
)
