local t = require "support.harness"

local function get(v, key)
    return v[key]
end

local function set(v, key, value)
    v[key] = value
    return v
end

t.test("vector joins values, lists and vectors", function()
    t.equal(vector(1, { 2, 3 }, vector { 4 }), { 1, 2, 3, 4 })
    t.equal(vector(true, NA, false), { true, NA, false })
    t.equal(levels(vector("b", NA, { "a" })), { "a", "b" })
    t.equal(vector(matrix { { 1, 2 }, { 3, 4 } }), { 1, 3, 2, 4 })
    t.equal(names(vector(1, { b = 2 })), { "", "b" })
    t.equal(vector { vector { 1 }, 2 }, { 1, 2 })
    t.equal(#vector {}, 0)
    t.fails("text cannot be combined with numbers", vector, 1, "a")
    t.fails("element 2 is a string, but those before it are numbers", vector, { 1, "a" })
    t.fails("element 'a' is a table", vector, { a = {} })
    t.fails("write NA", vector, 1, nil, 3)
    t.fails("write NA", vector, { 1, nil, 3 })
    t.fails("zero byte", vector, "a\0b")
end)

t.test("a copy is independent", function()
    local v = vector { 1, 2 }
    local copy = vector(v)
    v[1], copy[2] = 10, 20
    t.equal({ v, copy }, { { 10, 2 }, { 1, 20 } })
end)

t.test("every form of index reads", function()
    local v = vector { a = 10, b = 20, c = 30 }
    t.equal({ v[1], v[2.0], v.c }, { 10, 20, 30 })
    t.equal(v[4], nil)
    t.equal(v[{ 3, 1, 3 }], { 30, 10, 30 })
    t.equal(v[-2], { 10, 30 })
    t.equal(v[{ -1, -3, -1 }], { b = 20 })
    t.equal(v[{ "c", "a" }], { 30, 10 })
    t.equal(v[{ true, NA, false }], { 10, NA })
    t.equal(#v[{}], 0)
end)

t.test("bad indexes are errors", function()
    local v = vector { age = 1, weight = 2 }
    t.fails("indexes start at 1", get, v, 0)
    t.fails("index 4 is out of range: the vector has 2 elements", get, v, 4)
    t.fails("index -3 is out of range", get, v, -3)
    t.fails("index 3 is out of range", get, v, { 3 })
    t.fails("index 3 is out of range", set, v, 3, 0)
    t.fails("not a whole number", get, v, 1.5)
    t.fails("cannot be NA", get, v, NA)
    t.fails("cannot be mixed", get, v, { 1, -2 })
    t.fails("the mask has 1 elements", get, v, { true })
    t.fails("did you mean 'weight'", get, v, "wieght")
    t.fails("no names or methods", get, vector { 1 }, "mean")
    t.fails("indexed by nil", get, v, nil)
end)

t.test("a lone boolean is refused, with a pointer to eq", function()
    local v = vector { 1, 2 }
    t.fails("eq(a, b)", get, v, false)
    t.fails("eq(a, b)", set, v, false, 1)
    t.fails("eq(a, b)", ifelse, false, 1, 2)
    for _, refusing in ipairs { sum, mean, which } do
        t.fails("eq(a, b)", refusing, false)
    end
end)

t.test("every form of index assigns", function()
    t.equal(set(seq(3), { 1, 3 }, 0), { 0, 2, 0 })
    t.equal(set(seq(3), -1, { 8, 9 }), { 1, 8, 9 })
    t.equal(set(seq(3), { NA, true, false }, 0), { 1, 0, 3 })
    t.equal(set(vector { a = 1 }, "a", 5), { 5 })
    local v = seq(3)
    t.equal(set(v, { 3, 2, 1 }, v), { 3, 2, 1 })
    t.fails("cannot assign 2 values to 3 elements", set, v, seq(3), { 1, 2 })
    t.fails("write NA", set, v, 1, nil)
    t.fails("cannot put text in a vector of numbers", set, v, 1, "a")
    t.equal(v, { 3, 2, 1 })
end)

t.test("assignment adapts kinds and levels", function()
    local text = set(vector { "b", "d", "b" }, 1, "a")
    t.equal({ text, levels(text) }, { { "a", "d", "b" }, { "a", "b", "d" } })
    t.equal(levels(set(factor({ "z" }, { "z", "m" }), 1, "a")), { "z", "m", "a" })
    t.equal(set(factor { 4, 6 }, 1, 6), { "6", "6" })
    t.equal(set(vector { true, true }, 1, 5), { 5, 1 })
    t.equal(set(seq(2), 2, false), { 1, 0 })
    t.equal(set(rep(NA, 2), 1, "a"), { "a", NA })
    t.equal(set(rep(NA, 2), 1, true), { true, NA })
    t.equal(set(vector { true, true }, { 1 }, NA), { NA, true })
    t.fails("cannot put a number in a vector of text", set, text, 1, 1)
end)

t.test("a view writes through to its own frame alone", function()
    local d = frame { g = { "b", "c" }, y = { 1, 2 } }
    local copy = frame(d)
    d.y[1], d.g[2] = 0, "a"
    t.equal(totable(d), { y = { 0, 2 }, g = { "b", "a" } })
    t.equal(totable(copy), { y = { 1, 2 }, g = { "b", "c" } })
end)

t.test("pairs gives names where there are any", function()
    local seen = {}
    for key, value in pairs(vector(5, vector { a = 6 }, { a = 7 })) do
        seen[#seen + 1] = key .. "=" .. value
    end
    t.equal(seen, { "1=5", "a=6", "a=7" })
    t.equal(table.concat(totable(vector { "x", "y" })), "xy")
    t.equal(totable(matrix { { 1, 2 }, { 3, 4 } }), { { 1, 2 }, { 3, 4 } })
end)

t.test("temporaries are freed as a loop goes", function()
    local status = io.open("/proc/self/statm") or t.skip("no /proc")
    local function megabytes()
        status:seek("set")
        return tonumber(status:read("a"):match("^%d+ (%d+)")) / 256
    end
    local v, before = seq(50000), megabytes()
    for _ = 1, 2500 do
        v = v + 1
    end
    -- The loop makes 1000 MB, and a sanitizer holds back 256.
    assert(megabytes() - before < 500)
    status:close()
end)

t.test("a sum of the squares of large whole elements does not wrap round", function()
    local total = 0
    for _, value in ipairs(rep(2e9, 10)) do
        total = total + value * value
    end
    t.equal(total, 4e19)
end)
