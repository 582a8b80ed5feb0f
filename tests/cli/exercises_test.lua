local t = require "support.harness"

local names = {}
for name in t.shell("ls -d examples/exercises/*/").out:gmatch("([%w_]+)/\n") do
    names[#names + 1] = name
end

t.test("there are at least six exercises, each in their README", function()
    assert(#names >= 6)
    for _, name in ipairs(names) do
        t.contains(t.read("examples/exercises/README.md"), "`" .. name .. "`")
    end
end)

for _, name in ipairs(names) do
    local folder = "examples/exercises/" .. name .. "/"

    t.test(name .. ": the solution passes, and the starter runs but earns nothing", function()
        local solved = t.run { "--check", folder .. "checks.lua", folder .. "solution.lua" }
        t.equal({ solved.status, solved.err }, { 0, "" }, solved.out)
        local blank = t.run { "--check", folder .. "checks.lua", folder .. "starter.lua" }
        t.equal(blank.status, 1)
        t.contains(blank.out, "starter.lua: 0 of " .. solved.out:match(" of (%d+)\n"))
        t.lacks(blank.out, "ERROR")
    end)
end
