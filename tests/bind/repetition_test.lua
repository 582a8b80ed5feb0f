local t = require "support.harness"

-- Replicates a function that returns the given results in turn.
local function collect(...)
    local results = table.pack(...)
    return replicate(results.n, function(i)
        return results[i]
    end)
end

t.test("map keeps names, and takes a list of anything", function()
    t.equal(map(vector { a = 1, b = 4 }, math.sqrt), { a = 1, b = 2 })
    t.equal(map({ "a", "b" }, string.upper), { "A", "B" })
    t.equal(map(vector { NA, "b" }, string.upper), { NA, "B" })
    t.equal(map({ { 1, 2 }, { 3, 4 } }, sum), { 3, 7 })
    t.fails("call 2 of the function gave nil", map, { "1", "x" }, tonumber)
end)

t.test("replicate collects values into a vector", function()
    t.equal(collect(1, vector { 2 }, NA), { 1, 2, NA })
    t.equal(collect(true, false), { true, false })
    t.equal(#collect(), 0)
    t.fails("call 2 of the function gave nil", collect, 1, nil)
    t.fails("element 2 is a string", collect, 1, "a")
end)

t.test("replicate collects named results into a frame", function()
    local d = collect({ a = 1, g = "u" }, { g = "v", a = 2 })
    t.equal({ d.a, d.g }, { { 1, 2 }, { "u", "v" } })
    t.equal(names(collect(quantile({ 1, 2 }, { 1, 0 }))), { "100%", "0%" })
    t.fails("same names as the first: 'a'", collect, { a = 1 }, { b = 1 })
    t.fails("same names", collect, { a = 1 }, 2)
    t.fails("gave a vector for 'a'", collect, { a = seq(2) })
end)

t.test("replicate collects several numbers into the rows of a matrix", function()
    t.equal(collect({ 1, 2 }, seq(3, 4)), { { 1, 2 }, { 3, 4 } })
    t.fails("must give 2 numbers", collect, { 1, 2 }, { 1 })
end)

t.test("an error in the function passes through", function()
    local problem = {}
    local _, caught = pcall(replicate, 2, function()
        error(problem)
    end)
    assert(caught == problem)
end)

t.test("elapsed returns seconds, then the results", function()
    local results = table.pack(elapsed(function()
        return "a", nil, 3
    end))
    assert(results[1] >= 0)
    t.equal({ results.n, results[2], results[4] }, { 4, "a", 3 })
end)
