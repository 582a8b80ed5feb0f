local expected = require "expected.linear"
local simulated = require "support.simulated"
local t = require "support.harness"

local FULL = "mpg ~ cyl + disp + hp + wt + qsec"
local cars = dataset("mtcars")

for name, method in pairs { pcr = pcr, pls = pls } do
    t.test(name .. " equals the pls package", function()
        local fit, want = method(FULL, cars, { by = "none" }), expected[name]
        t.equal(fit.path.components, { 0, 1, 2, 3, 4, 5 })
        for m = 1, 5 do
            t.close(tail(coef(at(fit, m)), -1), want.coef[m], 1e-9)
        end
        t.close(predict(at(fit, 2), rows(cars, { 1, 15, 30 })), want.fitted, 1e-10)
        t.close(tail(fit.path.explained_x, -1), want.explained_x, 1e-10)
        t.close(tail(fit.path.explained_y, -1), want.explained_y, 1e-10)
        t.fails("at most 5", method, FULL, cars, { components = 6 })
    end)

    t.test(name .. " with every component of wide data is the shortest interpolant", function()
        local data = simulated.frame(2, 12, 30)
        t.close(
            coef(method("y ~ .", data, { components = 11 })),
            coef(ridge("y ~ .", data, { lambda = 0 })),
            1e-7
        )
    end)
end

t.test("PLS has no df", function()
    local fit = pls(FULL, cars, { components = 2 })
    t.equal(
        { fit.df == nil, assess(fit).aic == nil, pcr(FULL, cars, { components = 2 }).df },
        { true, true, 3 }
    )
    t.fails('use by="cv"', pls, FULL, cars, { by = "aic" })
end)
