-- Matrices as text.
local sheet = require "print.sheet"
local tenfold = require "tenfold"

local printer = {}

---@param matrix any
---@param digits? integer 7 by default
---@return string
function printer.format(matrix, digits)
    local names = tenfold.names(matrix) or {}
    return sheet.format(matrix, {
        kind = "A matrix",
        digits = digits,
        label = function(i)
            return "[" .. i .. ",]"
        end,
        header = function(j)
            return names[j] ~= "" and names[j] or "[," .. j .. "]"
        end,
    })
end

return printer
