-- summary(x), which hands each class to its module in lib/summary.
local core = require "core"

local summary = {}

local HAS_SUMMARY = { frame = true, matrix = true, model = true, vector = true }

---@param arguments { x: any }
---@return any
function summary.summary(arguments)
    local x = arguments.x
    local class = core.class_name(x) or type(x) == "userdata" and "vector" or type(x)
    if not HAS_SUMMARY[class] then
        core.fail("there is no summary of a value of type " .. class .. " (try printing it)")
    end
    return require("summary." .. class).summarize(x)
end

return summary
