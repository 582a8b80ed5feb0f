local t = require "support.harness"

local d = frame { age = { 20, 35, NA, 41, 33 } }
d.smoker = { "Y", "Y", "Y", "N", NA }
d["birth weight"] = { 2.4, 3.1, 3.3, 2.2, 3.0 }

t.test("subset keeps the rows where an expression is true", function()
    t.equal(subset(d, "age > cut and smoker == 'Y'", { cut = 30 }).age, { 35 })
    t.equal(subset(d, "age > 40 or `birth weight` > 3.2").age, { NA, 41 })
    t.equal(subset(d, "is_na(age) or is_na(smoker)")["birth weight"], { 3.3, 3 })
    t.equal(subset(d, "is_in(age, wanted)", { wanted = { 20, 33 } }).age, { 20, 33 })
    t.equal(subset(d, "AGE > median(age, skip_na=true)").age, { 35, 41 })
    t.equal(nrow(subset(d, "k > 1", { k = 2 })), 5)
    t.equal(names(subset(d, "false")), names(d))
end)

t.test("subset takes a mask, or a function of a row", function()
    t.equal(subset(d, gt(d.age, 34)).age, { 35, 41 })
    local seen = {}
    local kept = subset(d, function(row)
        seen[#seen + 1] = row
        if row.smoker == "Y" then return row["birth weight"] < 3.2 end
    end)
    t.equal(kept.age, { 20, 35 })
    t.equal({ seen[1].age, seen[4].smoker }, { 20, "N" })
end)

t.test("subset refuses what is not a condition", function()
    t.fails("use eq(a, b)", subset, d, d.smoker == "Y")
    t.fails("true or false for each row", subset, d, "age")
    t.fails("write == to compare", subset, d, "smoker = 'Y'")
    t.fails("write 'and'", subset, d, "age > 1 & age < 50")
    t.fails("did you mean 'smoker'", subset, d, "smokr == 'Y'")
    t.fails("also the name of a column", subset, d, "age > age", { age = 3 })
    t.fails("2 values are given for 5 rows", subset, d, { true, false })
    t.fails("did you mean 'smoker'", subset, d, function(row)
        return row.smokr
    end)
end)

t.test("transform takes expressions, vectors, numbers and functions", function()
    local result = transform(d, {
        age = "age + 1",
        group = "age > 35 and 'old' or 'young'",
        index = { 1, 2, 3, 4, 5 },
        one = 1,
        tag = function(row)
            if row.index ~= 2 then return row.index .. "!" end
        end,
        total = "cumsum(index) / sum(one)",
    })
    t.equal(result.age, { 21, 36, NA, 42, 34 })
    t.equal(result.group, { "young", "old", NA, "old", "young" })
    t.equal(result.tag, { "1!", NA, "3!", "4!", "5!" })
    t.close(result.total, { 0.2, 0.6, 1.2, 2, 3 })
end)

t.test("the new frame shares no changes with the old", function()
    local result = transform(d, { copy = "age" })
    result.copy[1], result.age[2] = 0, 0
    t.equal(result.age, { 20, 0, NA, 41, 33 })
    t.equal(d.age, { 20, 35, NA, 41, 33 })
    t.equal(ncol(d), 3)
end)

t.test("a function may change the frame that it is walking", function()
    local changing = transform(d)
    local result = transform(changing, {
        twice = function(row)
            for name in pairs(changing) do
                changing[name] = nil
            end
            return 2 * row.age
        end,
    })
    t.equal(result.twice, d.age * 2)
end)

t.test("transform names the column that it could not make", function()
    t.fails("'k': no column 'nothing'", transform, d, { k = "nothing" })
    t.fails("'k': 2 values are given for 5 rows", transform, d, { k = { 1, 2 } })
    t.fails("use eq(a, b)", transform, d, { k = false })
    t.fails("gives 2 columns, not one", transform, d, { k = "poly(age, 2)" })
end)
