-- Numbers as text.
local core = require "core"

local number = {}

-- Whole numbers, such as identifiers and times, are shown in full for as long as they are exact.
local WIDEST_FIXED, WIDEST_WHOLE = 12, 15

---@param value number
---@return string?
local function special(value)
    if value ~= value then return "NA" end
    if value == math.huge then return "Inf" end
    if value == -math.huge then return "-Inf" end
    return nil
end

---The decimal exponent of a value rounded to `digits`, and how many of those digits it needs.
---@param value number
---@param digits integer
---@return integer exponent
---@return integer needed
local function measure(value, digits)
    local text = string.format("%." .. digits - 1 .. "e", math.abs(value))
    local fraction, exponent = string.match(text, "^%d%.?(%d-)0*e(.*)$")
    return math.floor(tonumber(exponent) or 0), 1 + #fraction
end

---Formats values alike, so that their points line up and each shows `digits` significant digits.
---@param values number[] a list or a vector
---@param digits? integer 7 by default
---@return string[]
function number.column(values, digits)
    local decimals, whole, longest = 0, 1, 1
    for i = 1, #values do
        if not special(values[i]) then
            local exponent, needed = measure(values[i], digits or 7)
            decimals = math.max(decimals, needed - 1 - exponent)
            whole = math.max(whole, exponent + 1)
            longest = math.max(longest, needed)
        end
    end
    local widest = decimals == 0 and WIDEST_WHOLE or math.max(longest + 5, WIDEST_FIXED)
    local fixed = whole + decimals <= math.max(widest, longest)
    local pattern = fixed and "%." .. decimals .. "f" or "%." .. longest - 1 .. "e"
    local cells = {}
    for i = 1, #values do
        -- Adding zero turns -0 into 0.
        cells[i] = special(values[i]) or string.format(pattern, values[i] + 0.0)
    end
    return cells
end

---@param value number
---@param digits? integer 7 by default
---@return string
function number.format(value, digits)
    return number.column({ value }, digits)[1]
end

---A result is an ordinary table, so the user may have stored anything in the fields that it prints.
---@param result table
---@param names string[]
function number.check_fields(result, names)
    for _, name in ipairs(names) do
        local value = rawget(result, name)
        if value and type(value) ~= "number" then
            local class = core.class_name(result)
            core.fail(string.format("the %s's field '%s' must be a number", class, name))
        end
    end
end

return number
