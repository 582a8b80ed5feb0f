-- What is learned from data: frozen for new rows, and learned again in training samples.
local t = require "support.harness"

set_seed(7)
local d = frame { x = runif(40, 1, 9) }
d.z = rnorm(40)
d.f = rep({ "a", "b", "c", "d" }, 10)
d.k = rep({ 4, 6, 10, 6, 4 }, 8)
d.y = sin(d.x) + d.z + rnorm(40)

function _G.midrange(v)
    return (min(v) + max(v)) / 2
end

function _G.hinge(v, knot)
    return ifelse(gt(v, knot), v - knot, 0)
end

local learning = {
    "y ~ I((x - mean(x))^2) + I(z > median(z))",
    "y ~ log(1 + abs(scale(x) - mean(scale(z)^2))):f",
    "y ~ poly(scale(log(x)), 3):I(z - min(z)) - 1",
    "y ~ ns(x, 4) + bs(z, knots=quantile(z, {0.4, 0.6}))",
    "y ~ hinge(x, midrange(x)) + hinge(scale(z), 0)",
}

t.test("a row's prediction does not depend on the other new rows", function()
    local others =
        { "y ~ cut(x, 3) * z", "y ~ relevel(factor(k), 10) + I(f > 'b')", table.unpack(learning) }
    for _, text in ipairs(others) do
        local fit = ols(text, d)
        for _, some in ipairs { { 1 }, { 40 }, { 9, 2, 2 } } do
            t.close(predict(fit, rows(d, some)), fitted(fit)[some], 1e-10, 1, text)
        end
    end
end)

t.test("cross-validation learns again in each fold, as refitting does", function()
    local folds = rep(seq(1, 5), { each = 8 })
    for _, text in ipairs(learning) do
        local held_out = assess(ols(text, d), { folds = folds }).predictions
        for fold = 1, 5 do
            local inside, outside = which(ne(folds, fold)), which(eq(folds, fold))
            local refit = ols(text, rows(d, inside))
            t.close(held_out[outside], predict(refit, rows(d, outside)), 1e-7, 1, text)
        end
    end
end)

t.test("a sample that is too poor for a basis is still fitted", function()
    local poor = transform(d, { rare = vector(5, 9, rep(0, 38)) })
    for _, term in ipairs {
        "poly(rare, 2)",
        "ns(rare, 1)",
        "scale(rare)",
        "cut(rare, 3)",
        "bs(x, knots={1.5})",
    } do
        set_seed(1)
        local result = assess(ols("y ~ z + " .. term, poor), { cv = 2, boot = 20 })
        assert(result.cv < math.huge and result.boot < math.huge, term)
    end
end)

t.test("the response keeps its scale in every fold", function()
    local folds = rep(seq(1, 5), 8)
    local scaled = transform(d, { y = "scale(y)" })
    t.close(
        assess(ols("scale(y) ~ poly(x, 2)", d), { folds = folds }).cv,
        assess(ols("y ~ poly(x, 2)", scaled), { folds = folds }).cv
    )
end)

t.test("a function that mixes rows is fitted, but never applied to other rows", function()
    local functions = {
        function(v)
            return v - mean(v)
        end,
        function(v)
            return v / max(v)
        end,
        function(v)
            return ifelse(gt(v, quantile(v, 0.99)), quantile(v, 0.99), v)
        end,
        function(v)
            return v + v[2]
        end,
        function(v)
            return cut(v, 3)
        end,
        function(v)
            return vector(0, v[-#v])
        end,
    }
    for _, mixing in ipairs { cumsum, sort, order, table.unpack(functions) } do
        _G.mixing = mixing
        local fit = ols("y ~ mixing(x)", d)
        t.close(fitted(fit), fitted(ols("y ~ m", transform(d, { m = mixing(d.x) }))))
        t.fails("mixing(x) for a row depends on the other rows", predict, fit, d)
        t.fails("depends on the other rows", assess, fit)
    end
    t.equal(#predict(ols("cumsum(y) ~ x", d), d), 40)
end)

t.test("a function that has changed its meaning is refused", function()
    local power = 2
    function _G.raised(v)
        return v ^ power
    end
    local fit = ols("y ~ raised(x)", d)
    _G.raised = nil
    t.close(predict(fit, d), fitted(fit))
    power = 3
    t.fails("no longer gives the values", predict, fit, d)
end)

t.test("new data is matched by the names of columns and levels", function()
    local fit = ols("y ~ f + factor(k) + x", d)
    local some = rows(d, { 3, 2 })
    local new = frame { X = some.x, k = some.k, f = factor(some.f, { "unused", "c", "b" }) }
    t.close(predict(fit, new), fitted(fit)[{ 3, 2 }])
    t.fails("no column 'x' in the new data", predict, fit, columns(d, { "f", "k" }))
    t.fails("'x' is text in the new data", predict, fit, transform(some, { x = "f" }))
    t.close(
        predict(ols("y ~ . - z", d), columns(d, { "x", "f", "k" })),
        fitted(ols("y ~ x + f + k", d))
    )
end)

t.test("an unseen level is named, and a missing value keeps its row", function()
    local fit = ols("y ~ f * log(x) + factor(k)", d)
    local new =
        frame { f = { "a", "e", NA, "a", "a" }, x = { 2, 2, 2, NA, 2 }, k = { 4, 4, 4, 4, 5 } }
    t.fails("'f' is 'e' in row 2", predict, fit, new)
    t.fails("'factor(k)' is '5' in row 1", predict, fit, rows(new, { 5 }))
    t.equal(is_na(predict(fit, new, { unseen = "na" })), { false, true, true, true, true })
    t.equal(predict(fit, frame { f = { NA }, x = { NA }, k = { NA } }), { NA })
    t.fails(
        "'log(x)' is infinite in row 1",
        predict,
        fit,
        frame { f = { "a" }, x = { 0 }, k = { 4 } }
    )
end)

t.test("variables with a value per row must be in the new data", function()
    _G.outcome, _G.dose, _G.M = d.y, totable(d.x), model_matrix("~ 0 + x + z", d)
    local fit = ols "outcome ~ dose"
    t.close(predict(fit, frame { dose = d.x }), fitted(fit))
    t.fails("no column 'dose' in the new data", predict, fit, d)
    fit = ols "outcome ~ M"
    t.equal(names(coef(fit)), { "(Intercept)", "Mx", "Mz" })
    t.close(predict(fit, d), fitted(fit))
    t.close(predict(fit, _G.M), fitted(fit))
end)

t.test("the (X, y) form equals the formula, and matches columns by name or in order", function()
    local holes = transform(d, { z = vector(NA, d.z[-1]) })
    local named, plain =
        cbind { x = holes.x, z = holes.z }, matrix(vector(holes.x, holes.z), { ncol = 2 })
    local want = fitted(ols("y ~ x + z", holes))
    t.equal(names(coef(ols(plain, d.y))), { "(Intercept)", "x1", "x2" })
    t.close(predict(ols(plain, d.y), plain), want)
    t.close(predict(ols(named, d.y), holes), want)
    t.close(predict(ols(named, d.y), cbind { z = holes.z, x = holes.x }), want)
    t.fails("has 3 columns, but the model needs 2", predict, ols(plain, d.y), eye(3))
end)

t.test("several responses are fitted as each is alone", function()
    local both = predict(ols("cbind(y, log(x)) ~ .", d), d)
    t.equal(names(both), { "y", "log(x)" })
    t.close(column(both, 2), fitted(ols("log(x) ~ z + f + k", d)))
end)

t.test("update leaves a dot for the data, and a misspelling for the fit", function()
    t.equal(tostring(update("y ~ . - x", ". ~ . * z")), "y ~ (. - x) * z")
    t.equal(tostring(update("y ~ .", ". ~ . - x")), "y ~ . - x")
    t.equal(tostring(update("y + 1 ~ x", "2 * . ~ .")), "2 * (y + 1) ~ x")
    local fit = ols("y ~ x + z", d)
    t.equal(names(coef(update(fit, ". ~ . - Z"))), { "(Intercept)", "x" })
    t.fails("no column 'zz'", update, fit, ". ~ . - zz")
end)
