local t = require "support.harness"

local cars = dataset("mtcars")

local function plain_replicates(count, statistic)
    set_seed(1)
    local values = replicate(count, function()
        return statistic(rows(cars, sample(32, 32, { replace = true })))
    end)
    set_seed(1)
    return values
end

t.test("coefficients equal refitting on the same draws", function()
    local function method(train)
        return ridge("mpg ~ wt + hp", train, { lambda = 2 })
    end
    local want = plain_replicates(40, function(train)
        return coef(method(train))
    end)
    local result, replicates = bootstrap(method(cars), 40, { level = 0.8 })
    t.close(column(replicates, "wt"), want.wt, 1e-10)
    t.equal(result.estimate, coef(method(cars)))
    t.close(
        { result.se[2], result.lower[2], result.upper[2] },
        { sd(want.wt), table.unpack(totable(quantile(want.wt, { 0.1, 0.9 }))) },
        1e-10
    )
end)

t.test("any statistic, of a frame or a vector", function()
    local function statistic(data)
        return { middle = median(data.mpg), r = cor(data.mpg, data.wt) }
    end
    local want = plain_replicates(30, statistic)
    local result = bootstrap(cars, 30, statistic)
    t.equal(result.term, { "middle", "r" })
    t.close(result.se, { sd(want.middle), sd(want.r) }, 1e-12)
    set_seed(1)
    t.close(bootstrap(cars.mpg, 30, median).se, { sd(want.middle) }, 1e-12)
end)

t.test("selection frequencies, for a procedure too", function()
    local function select(train)
        return ols(
            cor(train.mpg, train.wt) < cor(train.mpg, train.cyl) and "mpg ~ wt" or "mpg ~ cyl",
            train
        )
    end
    local want = plain_replicates(40, function(train)
        return select(train).selected[1] == "wt"
    end)
    local result, replicates = bootstrap(learner("mpg ~ .", cars, select), 40)
    t.equal(result.term, { "(Intercept)", "wt", "cyl" })
    t.equal({ result.estimate[3], ncol(replicates) }, { 0, 3 })
    t.close(result.selected, { 1, mean(want), 1 - mean(want) }, 1e-12)
end)

t.test("a wrong statistic is refused", function()
    t.fails("data need a function", bootstrap, cars, 10)
    t.fails("must return a number", bootstrap, cars, 10, function() end)
    t.fails("in resample 1: the function returned", bootstrap, cars.wt, 10, unique)
end)
