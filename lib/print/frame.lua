-- Frames as text.
local sheet = require "print.sheet"
local tenfold = require "tenfold"

local printer = {}

---@param frame any
---@param digits? integer 7 by default
---@return string
function printer.format(frame, digits)
    local names = tenfold.names(frame)
    return sheet.format(frame, {
        kind = "A frame",
        digits = digits,
        label = tostring,
        header = function(j)
            return names[j]
        end,
    })
end

return printer
