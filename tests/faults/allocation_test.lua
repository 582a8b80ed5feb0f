-- Memory runs out at each allocation in turn: see starve.c.
local methods = require "support.methods"
local t = require "support.harness"

local SETUP = [[
    d = require("support.methods").data(1, 16)
    d.x2[3] = NA
    d.high = rep({ true, false, false, true }, 4)
    function show(...)
        local parts = table.pack(...)
        for i = 1, parts.n do parts[i] = tostring(parts[i]) end
        return table.concat(parts, "\n")
    end
]]

-- Unless TENFOLD_THOROUGH is set, `most` of the allocations are tried.
local function starve(job, states, most)
    local program = os.getenv("TENFOLD_STARVE") or t.skip("make test builds the harness")
    local words = { t.quote(program), t.quote(SETUP), t.quote("set_seed(1) " .. job), states }
    words[5] = not os.getenv("TENFOLD_THOROUGH") and most or nil
    local result = t.shell(table.concat(words, " "))
    t.equal(result.status, 0, result.err:sub(-2000))
    assert(tonumber(result.out:match("(%d+) allocations\n$")) > 0)
end

local MAIN_JOB = [[
    local data = dataset("birthwt")
    local fit = ridge(bwt ~ ., data, lambda=252)
    return show(fit, assess(fit, cv=10, boot=4))
]]

t.test("the main job", function()
    starve(MAIN_JOB, "same")
end)

t.test("the main job, as the first thing that a state does", function()
    starve(MAIN_JOB, "new", 50)
end)

for _, case in ipairs(methods.cases()) do
    t.test(case.name, function()
        local formula = case.formula:gsub(case.response == "y" and " %+ x3.*" or " %+ g.*", "")
        local fit = case.method(formula, methods.data(1, 16))
        local grid = fit.tuning
            and ("%s={%.17g, %.17g}, cv=2"):format(
                fit.tuning,
                fit.path[fit.tuning][1],
                fit[fit.tuning]
            )
        local job = ([[
            local fit = %s(%s, d, {%s})
            local result = assess(fit, cv=2, boot=2)
            return show(result.cv, result.boot632plus, predict(fit, d)[1], fit.df, fit.path and #fit.path)
        ]]):format(fit.method, formula, grid or "")
        starve(job, "same", 100)
    end)
end

-- stylua: ignore
local TOUR = {
    "local f = ols(y ~ x1 * g, d) return show(summary(f), anova(f), confint(f), vcov(f)[1][1])",
    "local f = ols(y ~ poly(x1, 2) + ns(x3, 2), d) return show(assess(f, cv=2, test=d).cv, update(f, '. ~ . + g').df)",
    "local f = ols(y ~ x1, d) return show(predict(f, d, interval='prediction').upper[1], hat_matrix(f)[1][1], leverage(f)[1], anova(f, ols(y ~ x1 + g, d)).p[2])",
    "local f = logistic(high ~ x1, d, firth=true) return show(summary(f), predict(f, d, interval='confidence').upper[1], auc(d.high, fitted(f)), confusion(d.high, fitted(f)))",
    "local f = ridge(cbind(y, x4) ~ x1 + x2, d, weights=rep({1, 2}, 8), penalty={x1=0}) return show(f.rss, coef_path(f)[1][1], at(f, by='loocv').df)",
    "local f = ridge(y ~ x1 + x3, d, df=2) return show(posterior(f, draws=2), bootstrap(f, 2).se)",
    "local X = matrix(rnorm(96), nrow=8) return show(ridge(X, rnorm(8), by='loocv').df, lasso(X, rnorm(8), lambda=0.1).df, ols(X, rnorm(8)).df)",
    "return show(compare(ols(y ~ x1, d), ols(y ~ x2, d), cv=2, strata='g', loss=function(y, p) return (y - p)^2 end).cv)",
    "local f = tune(function(t, k) return ols(y ~ poly(x1, k), t) end, d, {1, 2}, cv=2) return show(f.path.cv, f.value)",
    "return show(assess(learner(y ~ x1, d, function(t) return function() return mean(t.y) end end), cv=2, boot=2).cv)",
    "return show(bootstrap(d, 2, function(s) return {a=mean(s.y)} end).se, replicate(2, function(i) return {a=i} end).a)",
    "return show(summary(d), head(sort_by(d, 'g'), 2), tabulate(d, 'g'), aggregate(columns(d, {'y', 'g'}), 'g', mean))",
    "return show(#subset(d, 'x1 > k', k=0), #transform(d, z='log(abs(y))'), #merge(d, d, by='g'), #rbind(d, d), #drop_na(d), #split(d, 0.5))",
    "return show(cut(d.y, 2), recode(d.g, a='b'), quantile(d.y), ifelse(gt(d.y, 0), 'a', 'b'), unique(d.g), map(d.y, math.abs)[1], order(d.y)[1])",
    "local A = matrix{{2, 1}, {1, 3}} return show(A * inv(A), svd(A).d, eigen(A).values, chol(A), qr(A).r, cor(A), solve(A, {1, 2}))",
    "local path = os.getenv('TENFOLD_TEST_FOLDER') .. '/d.csv' write_csv(d, path) return show(#read_table(path))",
    "return show(plot(y ~ x1, d) + abline(0, 1))",
    "local path = os.getenv('TENFOLD_TEST_FOLDER') .. '/d.svg' save_plot(hist(d.y), path) return ''",
}

for _, job in ipairs(TOUR) do
    t.test(job:sub(1, 70), function()
        starve(job, "same", 100)
    end)
end
