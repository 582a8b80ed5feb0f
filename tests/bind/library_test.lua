local t = require "support.harness"

t.test("every public function is a global and a field of the module", function()
    local tenfold = require "tenfold"
    t.equal(type(tenfold), "table")
    for name, value in pairs(tenfold) do
        assert(rawequal(_G[name], value) or value ~= value, name)
    end
end)

t.test("the private modules are out of the user's reach", function()
    t.fails("module 'core' not found", require, "core")
end)
