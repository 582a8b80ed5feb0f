local expected = require "expected.frames"
local t = require "support.harness"

set_seed(1)
local d = frame()
d.g = vector({ "b", "a", "c" })[sample(3, 40, { replace = true })]
d.k = sample(4, 40, { replace = true })
d.x = rnorm(40)
d.id = seq(1, 40)
local e = frame { k = sample(6, 7, { replace = true }) + 1 }
e.g = vector({ "c", "z", "a" })[sample(3, 7, { replace = true })]
e.w = seq(1, 7)

local gaps = frame { g = { "a", NA, "a", "b" }, x = { 1, 2, NA, 4 } }

t.test("drop_na judges all the columns, or those named", function()
    t.equal(drop_na(gaps).x, { 1, 4 })
    t.equal(drop_na(gaps, "g").x, { 1, NA, 4 })
    t.equal(drop_na(gaps, { "g", "x" }).x, { 1, 4 })
    t.equal(drop_na(gaps.x), { 1, 2, 4 })
    t.fails("no column 'y'", drop_na, gaps, "y")
end)

t.test("sort_by equals R's order, and puts NA last", function()
    t.equal(sort_by(d, "g", "k", { descending = { false, true } }).id, expected.sorted)
    t.equal(sort_by(d, d.g, -d.k).id, expected.sorted)
    t.equal(sort_by(d, { "k", "x" }, { descending = true }).id, expected.sorted_down)
    t.equal(sort_by(gaps, "x", { descending = true }).x, { 4, 2, 1, NA })
    t.equal(row_names(sort_by(dataset("mtcars"), "hp"))[1], "Honda Civic")
    t.fails("for each key", sort_by, d, "g", "k", { descending = { true } })
    t.fails("2 elements was given for 40 rows", sort_by, d, { 1, 2 })
end)

t.test("tabulate equals R's table", function()
    t.equal(tabulate(d, "g", "k"), expected.counts)
    t.equal(tabulate(d.g, d.k).count, expected.counts.count)
    t.equal(tabulate(columns(d, "g", "k")).count, expected.counts.count)
    local wide = tabulate(d, "g", "k", { wide = true })
    t.equal(names(wide), { "g", "1", "2", "3", "4" })
    t.equal(vector(transpose(matrix(columns(wide, -1)))), expected.counts.count)
end)

t.test("tabulate lists unused levels and missing values", function()
    t.equal(tabulate(head(gaps.g, 3)), { value = { "a", "b", NA }, count = { 2, 0, 1 } })
    t.equal(tabulate { x = { 0.5, NA, -1, 0.5 } }, { x = { -1, 0.5, NA }, count = { 1, 2, 1 } })
    t.equal(#tabulate(head(d, 0), "g", "k"), 0)
    t.fails("combinations", tabulate, seq(1, 5000), seq(1, 5000))
    t.fails("nothing to count", tabulate)
end)

t.test("aggregate equals R's", function()
    for name, values in pairs(expected.summaries) do
        t.close(aggregate(d, { "g", "k" }, name).x, values, 1e-12)
    end
    t.equal(aggregate(d, { "g", "k" }, { x = "count" }), expected.groups)
    t.equal(aggregate(d, { "g", "k" }, "count").count, expected.groups.x)
    t.close(aggregate(d, "g", quantile, { columns = "x" })["x_25%"], expected.quartiles)
    t.equal(names(aggregate(d, d.g, { x = { "min", "max" } })), { "group", "x_min", "x_max" })
end)

t.test("aggregate keeps missing keys, and skips missing values on request", function()
    t.equal(aggregate(gaps, "g", sum), { g = { "a", "b", NA }, x = { NA, 4, 2 } })
    for _, fn in ipairs {
        "sum",
        sum,
        function(x)
            return sum(x)
        end,
    } do
        t.equal(aggregate(gaps, "g", fn, { skip_na = true }).x, { 1, 4, 2 })
    end
    t.equal(#aggregate(head(d, 0), "g", quantile), 0)
end)

t.test("aggregate survives whatever its function does", function()
    local copy = frame(d)
    local sizes = aggregate(copy, "g", function(x)
        copy.x, copy.k[1], x[1] = 0, 99, 0
        return #x
    end)
    t.equal(sizes.x, tabulate(d.g).count)
    t.fails("boom", aggregate, d, "g", function()
        error("boom")
    end)
    t.fails("not nil", aggregate, d, "g", function() end)
    t.fails("the same number of values", aggregate, d, "g", function(x)
        return x
    end)
    t.fails("did you mean 'mean'?", aggregate, d, "g", "maen")
    t.fails("column 'g' is text", aggregate, d, "k", { g = "mean" })
end)

t.test("groups of any spread equal those of a plain loop", function()
    set_seed(3)
    for _, step in ipairs { 1, 0.1, 1e12 } do
        local n, sums = 70000, {}
        local big = frame { a = sample(300, n, { replace = true }) * step, x = seq(1, n) }
        big.b = sample(2, n, { replace = true })
        local a, b = big.a, big.b
        for i = 1, n do
            sums[a[i] + b[i] * step / 4] = (sums[a[i] + b[i] * step / 4] or 0) + i
        end
        local got = aggregate(big, { "a", "b" }, "sum")
        t.equal(order(got.a, got.b), seq(1, 600))
        t.equal(
            got.x,
            map(got.a + got.b * step / 4, function(key)
                return sums[key]
            end)
        )
    end
end)

t.test("merge equals R's", function()
    local by = { "g", "k" }
    t.equal(merge(d, e, by), expected.inner)
    t.equal(merge(d, e, by, { all = "x" }), expected.left)
    t.equal(merge(d, e, by, { all = "y" }), expected.right)
    t.equal(merge(d, e, { all = true }), expected.full)
    t.equal(names(merge(d, e, "k")), expected.suffixed)
end)

t.test("merge matches no missing key, and refuses what cannot match", function()
    local other = frame { key = { NA, "b" }, y = { 8, 9 } }
    t.equal(merge(gaps, other, "g", { by_y = "key" }), { g = { "b" }, x = { 4 }, y = { 9 } })
    t.equal(merge(gaps, other, "g", { by_y = "key", all = true }).y, { NA, NA, 9, NA, 8 })
    t.fails("no column to match", merge, gaps, other)
    t.fails("in 'y': no column 'g'", merge, gaps, other, "g")
    t.fails("text cannot be combined with numbers", merge, gaps, other, "g", { by_y = "y" })
    local ones = frame { k = rep(1, 1e5) }
    t.fails("10000000000 rows", merge, ones, ones)
end)

t.test("rbind matches columns and levels by name", function()
    local more = frame { x = { 5, 6 }, g = { "c", "B" } }
    local both = rbind(frame(), gaps, more, { g = NA, x = 7 })
    t.equal(both, { g = { "a", NA, "a", "b", "c", "B", NA }, x = { 1, 2, NA, 4, 5, 6, 7 } })
    t.equal(levels(both.g), { "a", "b", "B", "c" })
    local ranked = frame { g = factor({ "low" }, { levels = { "low", "high" } }) }
    t.equal(levels(rbind(ranked, { g = "high" }).g), { "low", "high" })
    t.fails("frame 2 has no column 'g'", rbind, gaps, frame { x = 1 })
    t.fails("frame 1 has no column 'z'", rbind, gaps, frame { g = "a", x = 1, z = 1 })
    t.fails("column 'x': text cannot", rbind, gaps, frame { g = "a", x = "b" })
    t.fails("argument 2 is nil", rbind, gaps, nil, gaps)
end)

t.test("cbind makes a frame of frames or text", function()
    t.equal(names(cbind(gaps, eye(4), { z = 0 })), { "g", "x", "V1", "V2", "V3", "V4", "z" })
    t.equal(cbind { a = { 1, 2 }, b = { "x", "y" } }.b, { "x", "y" })
    t.fails("the frame has 4 rows", cbind, gaps, e)
end)

t.test("split draws R's rows", function()
    set_seed(2)
    local train, test = split(d, 0.7)
    t.equal({ train.id, test.id }, { expected.train, expected.test })
    t.fails("between 0 and 1, not 80", split, d, 80)
    t.fails("less than one row", split, d, 0.01)
end)
