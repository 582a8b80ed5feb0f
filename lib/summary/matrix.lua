-- The summary of a matrix is that of its columns.
local frame = require "summary.frame"
local tenfold = require "tenfold"

local summary = {}

---@param x any a matrix
---@return table<string, any>
function summary.summarize(x)
    return frame.summarize(tenfold.frame(x))
end

return summary
