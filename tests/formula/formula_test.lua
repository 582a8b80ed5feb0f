-- Parsing, names, and what a formula refuses.
local t = require "support.harness"

local d = frame { y = { 1, 3, 2, 5, 4, 7 } }
d.x = { 2, 1, 4, 3, 6, 5 }
d.z = { 0, 1, 1, 2, 3, 5 }
d.f = { "a", "b", "c", "a", "b", "c" }

local function column_names(text, data)
    return table.concat(totable(names(model_matrix(text, data or d))), " | ")
end

local function values(text, data)
    return column(model_matrix("~ 0 + " .. text, data or d), 1)
end

local function refuses(part, text, data)
    t.fails(part, model_matrix, text, data or d)
end

local function with_globals(globals, body)
    for name, value in pairs(globals) do
        globals[name], _G[name] = { _G[name] }, value
    end
    local ok, problem = pcall(body)
    for name, saved in pairs(globals) do
        _G[name] = saved[1]
    end
    assert(ok, problem)
end

local function warnings(code)
    local result = t.run { "-e", "d = frame{y={1,3,2,5,4,7}, x={2,1,4,3,6,5}} " .. code }
    t.equal(result.status, 0, result.err)
    return result.err
end

t.test("a formula prints with R's spacing", function()
    for text, printed in pairs {
        ["y~a*b+(c+d)^2-1"] = "y ~ a * b + (c + d)^2 - 1",
        ["log( y )~a : b+I(a / 2+- -b)"] = "log(y) ~ a:b + I(a/2 + - -b)",
        ["~`a b`+`c`+f(x,k='it\\'s',j={1,.5})"] = '~ `a b` + c + f(x, k = "it\'s", j = {1, 0.5})',
        ["y ~ poly(x, 2, {raw=true}) -- a comment\n + ."] = "y ~ poly(x, 2, raw = true) + .",
        ["y ~ I(x > 0.30000000000000004)"] = "y ~ I(x > 0.30000000000000004)",
    } do
        t.equal(tostring(formula(text)), printed)
        t.equal(tostring(formula(printed)), printed)
    end
end)

t.test("a syntax error names the place, and the habit", function()
    for text, part in pairs {
        ["y"] = "expected '~' at the end",
        ["y ~ x +"] = "expected a term at the end",
        ["y ~ (x"] = "expected ')'",
        ["y ~ birth weight"] = "`backquotes`",
        ["y ~ x > 3"] = "inside I(...)",
        ["y ~ I(x != 3)"] = "write ~=",
        ["y ~ d$x"] = "unexpected '$'",
        ["y ~ `x"] = "never closed",
        ["y ~ 2x"] = "'2x' is not a number",
        ["y ~ f(k=1, 2)"] = "without a name follows",
    } do
        t.fails(part, formula, text)
    end
    refuses("2 is not a term", "y ~ 2 * x")
    refuses("a power is I(x^0.5)", "y ~ x^0.5")
end)

t.test("inside a term, operators are Lua's", function()
    t.equal(values "I(-x^2)", { -4, -1, -16, -9, -36, -25 })
    t.equal(values "I(2^z^2 - 10 - 1)", { -10, -9, -9, 5, 501, 33554421 })
    t.equal(values "I(-x % 4 + x // 4)", { 2, 3, 1, 1, 3, 4 })
    t.equal(values "I(x > 4 and 10 or x > 2 and z or -1)", { -1, -1, 1, 2, 10, 10 })
    t.equal(values "I(1 * (x == 1 or x > 3 and not (f == 'b')))", { 0, 1, 1, 0, 0, 1 })
    t.close(values "math.sqrt(x)", sqrt(d.x))
    refuses("true or false on each side", "y ~ I(x and z)")
    refuses("'not' needs true or false", "y ~ I(not x > 3)")
    refuses("not one for each row", "y ~ I(x - quantile(x, {0, 0.2, 0.4, 0.6, 0.8, 1}))")
end)

t.test("a name is a column, else a variable, else a column in another case", function()
    with_globals({ x = 100, X = { 9, 8, 7, 6, 5, 4 }, Z = print, opts = { k = 2 } }, function()
        t.equal(values "x", d.x)
        t.equal(values "X", { 9, 8, 7, 6, 5, 4 })
        t.equal(column_names "Y ~ Z + log(Z + 1)", "(Intercept) | z | log(z + 1)")
        t.equal(values "I(x * opts.k + opts['k'])", d.x * 2 + 2)
    end)
    t.equal(column_names "y ~ . - F", "(Intercept) | x | z")
    refuses("no column 'AB'", "~ AB", frame { ab = { 1, 2 }, Ab = { 3, 4 } })
    refuses("(did you mean 'weight'?)", "~ wieght", frame { weight = { 1, 2 } })
    refuses("no column 'nothing'", "y ~ . - nothing")
    refuses("no function 'pol' (did you mean 'poly'?)", "y ~ pol(x)")
    refuses("no option 'degre'", "y ~ poly(x, degre=2)")
    refuses("'TRUE' is written true", "y ~ poly(x, 2, raw=TRUE)")
end)

t.test("variables need no frame, but must agree in length", function()
    local A = matrix { { 1, 2 }, { 3, 4 }, { 5, 7 } }
    with_globals({ u = { 1, 2, 4 }, v = vector { 3, 1, 2 }, A = A, k = 3 }, function()
        local design = model_matrix "u ~ v + A"
        t.equal(names(design), { "(Intercept)", "v", "A1", "A2" })
        t.equal(row(design, 3), { 1, 2, 5, 7 })
        refuses("'v' has 3 values, but there are 6 rows", "y ~ v")
        refuses("'k' is a constant", "y ~ k")
        t.fails("no data was given", model_matrix, "u ~ .")
    end)
end)

t.test("a string captures the globals when it becomes a formula", function()
    local formulas = {}
    for degree = 1, 3 do
        with_globals({ degree = degree }, function()
            formulas[degree] = formula "y ~ poly(x, degree)"
        end)
    end
    for degree = 1, 3 do
        t.equal(ncol(model_matrix(formulas[degree], d)), degree + 1)
    end
end)

t.test("only a function that the user wrote hides one of ours", function()
    local logs = log(d.x)
    with_globals({ log = math.log, sqrt = 3, ln = log }, function()
        t.close(values "log(x)", logs)
        t.close(values "ln(x)", logs)
        t.close(values "sqrt(x^2)", d.x)
    end)
    local function halve(v, options)
        v[1] = 0
        return v / options.by
    end
    with_globals({ scale = halve }, function()
        t.equal(values "scale(x, by=2)", { 0, 0.5, 2, 1.5, 3, 2.5 })
    end)
    t.equal(d.x[1], 2)
end)

t.test("a function's failures reach the user", function()
    local functions = {
        broken = function()
            error "my own words"
        end,
        silent = function() end,
        short = function()
            return { 1, 2 }
        end,
        vandal = function(v)
            d.extra = v
            d.extra = nil
            return v
        end,
    }
    with_globals(functions, function()
        refuses("my own words", "y ~ broken(x)")
        refuses("silent() must return a vector", "y ~ silent(x)")
        refuses("a value for each of the 6 rows, but has 2", "y ~ short(x)")
        t.equal(values "vandal(x)", d.x)
    end)
end)

t.test(
    "rows go for a missing value in a variable that is used, and then unused levels go",
    function()
        local holes = transform(d, { z = { NA, 1, 1, NA, 3, 5 } })
        t.equal(nrow(model_matrix("y ~ . - z", holes)), 6)
        t.equal(column_names("y ~ .", holes), "(Intercept) | x | z | fc")
        t.equal(values("x + z", holes), { 1, 4, 6, 5 })
        refuses("'z' is missing in every row", "y ~ z", transform(d, { z = NA }))
        refuses("the data has no rows", "y ~ x", subset(d, "x > 9"))
    end
)

t.test("a factor with one level gives a constant column", function()
    local one = subset(d, "f == 'b'")
    t.equal(totable(model_matrix("y ~ f", one)), { { 1, 0 }, { 1, 0 } })
    t.equal(column_names("y ~ f", one), "(Intercept) | fb")
    t.equal(values("f", one), { 1, 1 })
    t.equal(values("scale(x * 0 + 0.1)"), { 0, 0, 0, 0, 0, 0 })
end)

t.test("a value that is not finite is named with its row in the data", function()
    local holes = transform(d, { y = { 1, NA, 2, 5, 4, 7 } })
    refuses("'log(x - 1)' is infinite in row 2", "y ~ log(x - 1)")
    refuses("'sqrt(4 - x)' is not a number in row 5", "y ~ sqrt(4 - x)", holes)
    refuses("'log(z)' is infinite in row 1", "log(z) ~ x")
    refuses("'z' is infinite in row 4", "y ~ poly(z, 2)", transform(holes, { z = "1/(x - 3)" }))
    refuses("'x:z' is infinite in row 2", "y ~ x:z", transform(d, { x = 1e200, z = "z * 1e200" }))
    refuses("'cut(x, {1, 6})' is missing in row 2", "y ~ cut(x, {1, 6})")
end)

t.test("bases do not depend on units or offset", function()
    for _, term in ipairs { "poly(x, 3)", "scale(x)", "bs(x, 4)", "ns(x, 3)" } do
        for _, change in ipairs { "x * 1e150", "x * 1e-150", "x + 1e9" } do
            local changed = model_matrix("y ~ " .. term, transform(d, { x = change }))
            t.close(totable(changed), totable(model_matrix("y ~ " .. term, d)), 1e-6, 1, term)
        end
    end
end)

t.test("raw powers are rounded once", function()
    local x = -6.860120914
    t.equal(model_matrix("~ poly(x, 10, raw=true)", frame { x = { x } })[1][11], x ^ 10)
end)

t.test("bases refuse what they cannot do", function()
    refuses("less than the number of distinct values, which is 5", "y ~ poly(z, 5)")
    refuses("'degree' must be a whole number", "y ~ poly(x, 1.5)")
    refuses("'degree' must not be a column", "y ~ poly(x, z)")
    refuses("'df' must be at least 3", "y ~ bs(x, 2)")
    refuses("the knot at 9 is outside the range, 1 to 6", "y ~ ns(x, knots={9})")
    refuses("at least two distinct values", "y ~ ns(x * 0)")
    refuses("needs numbers", "y ~ poly(f, 2)")
end)

t.test("a column that takes most of the rows with it is named", function()
    local code = "d.note = {1, 2, %s, NA, NA, NA} fit = ols(y ~ ., d)"
    t.contains(warnings(code:format("NA")), "'note' is missing in 4 of the 6 rows")
    t.equal(warnings(code:format("4")), "")
end)

t.test("identifiers do not enter through a dot", function()
    local named = transform(d, { name = { "p", "q", "r", "s", "t", "u" } })
    refuses("'name' looks like an identifier", "y ~ .", named)
    local repeating = frame {
        y = seq(100),
        name = map(seq(100) % 75, function(i)
            return "car " .. i
        end),
    }
    refuses("75 different values in 100 rows", "y ~ .", repeating)
    t.equal(ncol(model_matrix("y ~ . - name", named)), 5)
    t.equal(ncol(model_matrix("y ~ name", named)), 6)
    t.contains(
        warnings "d.ID = seq(1, 6) m = model_matrix('y ~ .', d)",
        "'ID' looks like a row number"
    )
    t.equal(warnings "d.ID = seq(1, 6) d.day = d.ID m = model_matrix('y ~ . - ID', d)", "")
end)

t.test("numbers with a stray word are refused, unless they are wrapped in factor", function()
    local lines = { "y,dose" }
    for i = 1, 30 do
        lines[i + 1] = ("%d,%s"):format(i, i == 7 and "high" or i % 9)
    end
    local doses = read_table(t.temporary("doses.csv", table.concat(lines, "\n")))
    refuses("high", "y ~ dose", doses)
    refuses("factor(dose)", "y ~ .", doses)
    refuses("'dose' is text", "dose ~ y", doses)
    t.equal(ncol(model_matrix("y ~ factor(dose)", doses)), 10)
    t.equal(ncol(model_matrix("y ~ . - dose", doses)), 1)
end)

t.test("likely slips get a warning", function()
    t.equal(column_names "y ~ y + x", "(Intercept) | x")
    t.contains(warnings "m = model_matrix('y ~ y + x', d)", "also among the predictors")
    t.contains(warnings "m = model_matrix('y ~ x + x^2', d)", "the power is written I(x^2)")
end)

t.test("long formulas work, and limits are stated", function()
    local vectors, terms = { y = { 1, 2 } }, {}
    for j = 1, 3000 do
        terms[j] = "x" .. j
        vectors[terms[j]] = { j, 0 }
    end
    local wide, total = frame(vectors), table.concat(terms, " + ")
    t.equal(ncol(model_matrix("y ~ " .. total, wide)), 3001)
    t.equal(ncol(model_matrix("y ~ . - " .. table.concat(terms, " - ", 2), wide)), 2)
    t.equal(values("I(" .. total .. ")", wide), { 3000 * 3001 / 2, 0 })
    t.equal(column_names "y ~ (x + z)^1000000000", "(Intercept) | x | z | x:z")
    refuses("the limit is 100000 interactions", "y ~ .^10", wide)
    refuses("the limit is 100000 interactions", "y ~ " .. table.concat(terms, " * "), wide)
    for _, opener in ipairs { "(", "-", "I(", "x^", "f({" } do
        refuses("nested more than 100 deep", "y ~ " .. (opener .. " "):rep(5000) .. "x")
    end
    local fine = frame { a = seq(1, 2000), b = seq(1, 2000) }
    refuses("more than 1000000 columns", "~ factor(a):factor(b)", fine)
    refuses("is too large", "~ factor(a)", frame { a = seq(1, 70000) })
end)
