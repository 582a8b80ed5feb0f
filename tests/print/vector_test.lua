local t = require "support.harness"

t.test("short vectors print on a line", function()
    t.equal(tostring(vector { 1, 2.5, NA, -math.huge }), "1.0  2.5  NA  -Inf")
    t.equal(tostring(vector { true, NA }), "true  NA")
    t.equal(tostring(vector { "a\27[0m", NA }), "a\\x1B[0m  <NA>")
    t.equal(tostring(vector {}), "An empty vector")
end)

t.test("names stand above their values", function()
    t.equal(tostring(vector { age = 1, b = 20 }), "age   b\n  1  20")
end)

t.test("a factor shows its levels", function()
    t.equal(tostring(relevel({ "a", "b", "a" }, "b")), "a  b  a\nLevels: b, a")
    t.contains(factor(rep(seq(90), 2)), "... (90 in all)")
end)

t.test("long vectors fit the width, and say what is left out", function()
    t.contains(seq(1000), "A vector of 1000 elements; 900 not shown")
    t.contains(seq(101, 150), "\n[16]  116")
    for _, v in ipairs { seq(1000) / 7, quantile(seq(9), seq(99) / 99), factor(rep(seq(90), 2)) } do
        for line in tostring(v):gmatch("[^\n]+") do
            assert(#line <= 80, line)
        end
    end
end)

t.test("numbers keep their digits at any scale", function()
    t.equal(tostring(vector { 1e-300, 1 }), "1e-300  1e+00")
    t.equal(tostring(vector { 1234567.891, -0.0 }), "1234568  0")
    t.equal(tostring(vector { 1234567890123, 1 }), "1234567890123  1")
    t.equal(tostring(vector { 0.99999999 }), "1")
end)
