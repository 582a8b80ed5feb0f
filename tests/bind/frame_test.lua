local t = require "support.harness"

local function people()
    return frame { age = { 30, 20, NA }, name = { "Bo", "al", "Cy" }, ok = { true, false, true } }
end

t.test("columns keep their written order", function()
    t.equal(names(assert(load("return frame(z={1, 2}, a=3, m='x')"))()), { "z", "a", "m" })
end)

t.test("a lone number or string fills a column, and nothing else is recycled", function()
    local d = frame { a = 1, b = { 1, 2, 3 } }
    d.c = "x"
    t.equal(d, { a = { 1, 1, 1 }, c = { "x", "x", "x" } })
    t.equal({ #d, nrow(d), ncol(d), #frame { a = 1 }, #frame() }, { 3, 3, 3, 1, 0 })
    t.fails("'b' has 1 value, but the frame has 2 rows", frame, { a = { 1, 2 }, b = { 1 } })
    t.fails("'e' has 2 values, but the frame has 3 rows", function()
        d.e = { 1, 2 }
    end)
end)

t.test("a column is a view, and a new column is a snapshot", function()
    local d, v = people(), vector { 1, 2, 3 }
    local age = d.age
    d.copy, d.v = d.age, v
    age[1], v[1] = 0, 9
    d.age[2] = 5
    t.equal(d, { age = { 0, 5, NA }, copy = { 30, 20, NA }, v = { 1, 2, 3 } })
    t.equal(age[2], 5)
end)

t.test("a view outlives its column and its frame", function()
    local d = people()
    local age, name = d.age, people().name
    d.age = { 1, 2, 3 }
    age[1] = 7
    d.ok = nil
    collectgarbage()
    t.equal({ age, d.age, name }, { { 7, 20, NA }, { 1, 2, 3 }, { "Bo", "al", "Cy" } })
    t.equal(names(d), { "age", "name" })
end)

t.test("bad names and values are refused", function()
    local d = people()
    local function set(key, value)
        d[key] = value
    end
    t.fails("no column 'aeg' in the data (did you mean 'age'?)", function()
        return d.aeg
    end)
    t.fails("no column 'typo'", set, "typo", nil)
    t.fails("use eq(a, b)", set, "young", d.name == "Bo")
    t.fails("indexed by a column's name", set, 1, 1)
    t.fails("give each column a name", frame, { 1, 2 })
    t.fails("two columns would be called 'age'", frame, d, { age = 1 })
    t.equal(names(d), { "age", "name", "ok" })
end)

t.test("pairs goes in order, and the loop may remove columns", function()
    local d, seen = people(), {}
    for name, values in pairs(d) do
        seen[#seen + 1] = name .. #values
        d[name] = nil
    end
    t.equal(seen, { "age3", "name3", "ok3" })
end)

t.test("frames and matrices convert both ways", function()
    local cars = dataset("mtcars")
    local d = frame(matrix(cars))
    t.equal({ names(d), row_names(d), d.mpg }, { names(cars), row_names(cars), cars.mpg })
    t.equal(names(frame(eye(2))), { "V1", "V2" })
    t.equal(row_names(frame { x = vector { a = 1, b = 2 } }), { "a", "b" })
    t.fails("column 'name' is text", matrix, people())
end)

t.test("head and tail take frames, matrices and vectors", function()
    t.equal(head(seq(1, 10)), seq(1, 6))
    t.equal({ head({ 1, 2, 3 }, -1), tail({ 1, 2, 3 }, -1) }, { { 1, 2 }, { 2, 3 } })
    t.equal(tail(eye(2), 1), { { 0, 1 } })
    t.equal({ #head(people(), 9), #tail(people(), -9) }, { 3, 0 })
    t.equal(row_names(tail(dataset("mtcars"), 1)), { "Volvo 142E" })
end)

t.test("rows and columns are chosen by position, name or mask", function()
    local d = people()
    t.equal(rows(d, { 3, 1, 1 }).name, { "Cy", "Bo", "Bo" })
    t.equal(rows(d, -1).name, { "al", "Cy" })
    t.equal(rows(d, gt(d.age, 25)).name, { "Bo" })
    t.equal(rows(dataset("mtcars"), "Valiant").mpg, { 18.1 })
    t.equal(names(columns(d, "ok", "age")), { "ok", "age" })
    t.equal(names(columns(d, -2)), { "age", "ok" })
    t.equal({ row(d, 2), column(d, 1) }, { { age = 20, name = "al", ok = false }, d.age })
    t.fails("no row 4 in a frame of 3 rows", rows, d, { 1, 4 })
    t.fails("no row 0", row, d, 0)
    t.fails("did you mean 'name'?", columns, d, { "nme" })
    t.fails("use eq(a, b)", rows, d, false)
end)

t.test("no verb's result shares anything writable with its input", function()
    local d = frame { k = { 1, 2 }, x = { 3, 4 } }
    for _, result in ipairs {
        frame(d),
        head(d),
        columns(d, "x"),
        drop_na(d),
        sort_by(d, "k"),
        rbind(d),
        cbind(d, { z = 1 }),
        merge(d, frame { k = { 1 } }),
        aggregate(d, "k"),
    } do
        result.x[1] = 0
        t.equal(d.x, { 3, 4 })
    end
end)

t.test("a list of names prints what it holds", function()
    local cars = dataset("cars")
    t.equal(tostring(names(cars)), '{"speed", "dist"}')
    t.equal(tostring(stepwise("dist ~ .", cars).selected), '{"speed"}')
end)
