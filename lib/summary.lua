-- summary(x), which hands each class to its module in lib/summary.
local core = require "core"

local summary = {}

---@param arguments { x: any }
---@return any
function summary.summary(arguments)
    local x = arguments.x
    local class = core.class_name(x) or type(x) == "userdata" and "vector" or type(x)
    local found, module = pcall(require, "summary." .. class)
    if not found then
        core.fail("there is no summary of a value of type " .. class .. " (try printing it)")
    end
    return module.summarize(x)
end

return summary
