local t = require "support.harness"

local function message(code)
    return t.run({ "-e", "d = dataset('birthwt')\n" .. code }).err
end

for _, habit in ipairs({
    { "x <- 1", "assign with =" },
    { "fit <- ols(bwt ~ ., d)", "assign with =" },
    { "print(d$age)", "d.age" },
    { "mean(d.age, skip_na=TRUE)", "write true" },
    { "mean(d.age, na.rm=true)", "skip_na=true" },
    { "if 1 != 2 then end", "~=" },
    { "# a remark", "starts with --" },
    { "x = 1 # a remark", "starts with --" },
    { "x = c(1, 2)", "{1, 2}" },
    { "x = 1:10", "seq(1, 10)" },
    { "for i in 1:10 do end", "for i = 1, 10 do" },
    { "set.seed(1)", "set_seed" },
    { "read.csv('a.csv')", "read_csv" },
    { "lm(bwt ~ age, data=d)", "write ols" },
    { "x = d.age > 30", "gt" },
    { "x = 30 <= d.age", "gt" },
    { "import numpy as np", "built in" },
    { "mean(d.bwt) / 1000", "write print(...)" },
    { "x = ols(bwt ~ age, d).coefficients", "write coef(fit)" },
    { "table(d.race)", "tabulate" },
    { "x = [1, 2]", "{1, 2}" },
    { "rigde(bwt ~ ., d)", "did you mean 'ridge'" },
    { "ols(bwt ~ d.age % 2, d)", "inside I(...)" },
}) do
    t.test("a hint for " .. habit[1], function()
        local text = message(habit[1])
        t.contains(text, "(command line):2: ")
        t.contains(text, habit[2])
    end)
end

t.test("a bare value in a script is explained, though Lua stops a line later", function()
    t.contains(message("d.age\nprint(1)"), "the line before is only a value")
    t.lacks(message("print(1)\nfit ols(bwt ~ ., d)"), "the line before")
end)

t.test("hints need no stub globals, and ignore strings and comments", function()
    for _, name in ipairs({ "TRUE", "c", "set", "read", "lm" }) do
        t.equal(_G[name], nil)
    end
    t.equal(
        select(2, load("x = = 'a <- 1' -- 1:10", "=test")),
        "test:1: unexpected symbol near '='"
    )
end)
