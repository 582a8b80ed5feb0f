local t = require "support.harness"

local births = dataset("birthwt")

t.test("models are assessed on the same resamples, and paired against the best", function()
    local small, large = ols("bwt ~ lwt", births), ols("bwt ~ .", births)
    local tuned = ridge("bwt ~ .", births, { by = "cv" })
    set_seed(1)
    local result =
        compare(small, large, tuned, { boot = 10, names = { "small", "large", "ridge" } })
    t.equal(result.model, { "small", "large", "ridge" })
    t.contains(
        table.concat(names(result), " "),
        "model n df train cv cv_se cv_diff cv_diff_se boot"
    )
    for i, fit in ipairs { small, large, tuned } do
        set_seed(1)
        local alone = assess(fit, { boot = 10 })
        t.equal({ result.cv[i], result.boot632plus[i] }, { alone.cv, alone.boot632plus })
    end
    t.close(result.cv_diff, result.cv - min(result.cv), 1e-12, 1)
    t.close(result.cp[1], (small.rss + 4 * large.sigma ^ 2) / 189, 1e-12)
end)

t.test("the standard error of a difference comes from the folds' differences", function()
    local folds, gaps = rep({ 1, 2, 3 }, 63), {}
    local a, b = ols("bwt ~ 1", births), ols("bwt ~ .", births)
    local function losses(fit)
        return (births.bwt - assess(fit, { folds = folds }).predictions) ^ 2
    end
    for fold = 1, 3 do
        gaps[fold] = mean((losses(a) - losses(b))[eq(folds, fold)])
    end
    local result = compare { mean = a, all = b, folds = folds }
    t.equal(result.model, { "all", "mean" })
    t.close(result.cv_diff_se, { 0, sd(gaps) / math.sqrt(3) }, 1e-10)
end)

t.test("models that dropped different rows are refitted on those they share", function()
    local data = dataset("birthwt")
    data.age[{ 3, 50 }], data.lwt[7] = NA, NA
    local function both(frame)
        set_seed(2)
        return compare(ols("bwt ~ age", frame), ridge("bwt ~ ns(lwt, 3)", frame), { boot = 5 })
    end
    local got, want = both(data), both(drop_na(data))
    for _, field in ipairs { "n", "train", "cv", "cv_diff_se", "boot_loo" } do
        t.close(got[field], want[field], 1e-7, 0, field)
    end
    local script =
        "d = dataset'birthwt' d.age[1] = NA compare(ols(bwt ~ age, d), ols(bwt ~ lwt, d))"
    t.contains(t.run({ "-e", script }).err, "refitted on the 188 that they share")
end)

t.test("different data or responses are refused", function()
    local fit = ols("bwt ~ lwt", births)
    t.fails("responses differ ('bwt' and 'log(bwt)')", compare, fit, ols("log(bwt) ~ lwt", births))
    t.fails(
        "different data, of 189 and 100 rows",
        compare,
        fit,
        ols("bwt ~ lwt", head(births, 100))
    )
    t.fails(
        "differ in column 'lwt'",
        compare,
        fit,
        ols("bwt ~ lwt", transform(births, { lwt = "age" }))
    )
    t.fails("unknown option 'bot' (did you mean 'boot'?)", compare, fit, fit, { bot = 10 })
end)

t.test("one model's groups and strata resample them all", function()
    local data = dataset("birthwt")
    data.site, data.age[5] = rep(seq(1, 21), 9), NA
    for option, column in pairs { groups = "site", strata = "race" } do
        local plain = ols("bwt ~ age", data)
        local tuned = ridge("bwt ~ lwt + smoke", data, { [option] = column })
        set_seed(1)
        local got = compare(plain, tuned, { boot = 3 })
        set_seed(1)
        local want = assess(plain, { boot = 3, [option] = column })
        t.equal({ got.cv[1], got.boot[1] }, { want.cv, want.boot }, option)
        local other = ridge("bwt ~ lwt", data, { [option] = "ftv" })
        t.fails("different " .. option, compare, tuned, other)
        t.equal(#compare(tuned, other, { [option] = column }), 2)
    end
end)

t.test("a binomial model meets one that fits 0 and 1 as numbers", function()
    local model = "I(bwt < 2500) ~ age + lwt"
    local near, folds = knn(model, births, { k = 30 }), rep({ 1, 2, 3 }, 63)
    local got = compare(logistic(model, births), near, { folds = folds })
    local want = assess(near, { folds = folds, loss = "log" })
    t.equal({ got.cv[2], is_na(got.aic[2]) }, { want.cv, true })
    t.close(got.auc[2], auc(lt(births.bwt, 2500), want.predictions), 1e-12)
    local reversed = logistic(model, births, { event = false })
    t.fails("the events differ", compare, logistic(model, births), reversed)
end)
