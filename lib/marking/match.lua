-- Compares an answer's value with the wanted one. Only numbers, text and booleans are ever tested
-- for equality, so an answer's metamethods have no say.
local core = require "core"
local tenfold = require "tenfold"
local text = require "print.text"

local match = {}

local SEQUENCES = { table = true, vector = true, matrix = true }
local COMPARABLE = { table = true, vector = true, matrix = true, frame = true, formula = true }

---A copy of a wanted value that the answer's code cannot change.
---@class Wanted
---@field kind string
---@field length? integer of a sequence
---@field keys (integer|string)[]
---@field values table<integer|string, Wanted|number|string|boolean>
---@field text? string of a formula

---@param value any
---@return string
local function kind_of(value)
    return core.class_name(value) or getmetatable(value) == "vector" and "vector" or type(value)
end

---@param value any
---@return boolean
local function is_compound(value)
    return type(value) == "table" or type(value) == "userdata"
end

---@param value any
---@return string
local function show(value)
    local kind = kind_of(value)
    if kind == "number" then return value ~= value and "NA" or string.format("%.10g", value) end
    if kind == "string" then return '"' .. text.harmless(value) .. '"' end
    if kind == "boolean" or kind == "nil" then return tostring(value) end
    return (string.find(kind, "^[aeiou]") and "an " or "a ") .. kind
end

---@param want any
---@return (integer|string)[] keys
---@return integer? length if they are 1 to this
local function keys_of(want)
    local keys = {}
    if kind_of(want) == "frame" then return tenfold.totable(tenfold.names(want)) end
    if type(want) == "table" then
        for key in next, want do
            keys[#keys + 1] = key
        end
        table.sort(keys, function(a, b)
            return tostring(a) < tostring(b)
        end)
        if #keys ~= rawlen(want) then return keys end
    end
    for i = 1, #want do
        keys[i] = i
    end
    return keys, #want
end

---@param want any
---@return Wanted|number|string|boolean|nil
function match.wanted(want)
    local kind = kind_of(want)
    if not is_compound(want) and kind ~= "function" then return want end
    if not COMPARABLE[kind] then return { kind = kind, keys = {}, values = {} } end
    if kind == "formula" then
        return { kind = kind, text = tostring(want), keys = {}, values = {} }
    end
    local keys, length = keys_of(want)
    local values = {}
    for _, key in ipairs(keys) do
        values[key] = match.wanted(want[key])
    end
    return { kind = kind, length = length, keys = keys, values = values }
end

---A vector of one element, a matrix of one cell or a list of one stands for what it holds.
---@param got any
---@return any
local function unwrapped(got)
    for _ = 1, 2 do
        if SEQUENCES[kind_of(got)] and #got == 1 then got = got[1] end
    end
    return got
end

---@param got any
---@param want any
---@param tolerance number
---@return boolean
local function is_same(got, want, tolerance)
    if type(got) ~= "number" or type(want) ~= "number" then return rawequal(got, want) end
    if got == want or (got ~= got and want ~= want) then return true end
    local scale = want == 0 and 1 or math.abs(want + 0.0)
    return scale < math.huge and math.abs(got - (want + 0.0)) <= tolerance * scale
end

---@param got any
---@param key integer|string
---@return any
local function element(got, key)
    if type(got) == "table" then return got[key] end
    local found, value = pcall(function()
        return got[key]
    end)
    if found then return value end
end

---@param got any
---@param want Wanted
---@return string? difference
local function compare_shape(got, want)
    local kind = kind_of(got)
    if not COMPARABLE[want.kind] then
        return "the check is at fault: compare numbers, and not a whole " .. want.kind
    end
    if want.text then
        local shown = kind == "formula" and tostring(got) or show(got)
        return shown ~= want.text and "got " .. shown .. ", want " .. want.text or nil
    end
    if not is_compound(got) or (want.length and not SEQUENCES[kind]) then
        return string.format("got %s, want a %s", show(got), want.kind)
    end
    if want.length and #got ~= want.length then
        local unit = want.kind == "matrix" and "rows" or "elements"
        return string.format("got %s %s, want %d", show(#got), unit, want.length)
    end
end

---@param got any
---@param want Wanted|number|string|boolean
---@param tolerance number
---@return string? difference the first, or nil if they match
---@return string? place such as "[2]" or ".age[3]"
local function compare(got, want, tolerance)
    if type(want) ~= "table" then
        if is_same(unwrapped(got), want, tolerance) then return nil end
        return string.format("got %s, want %s", show(unwrapped(got)), show(want)), ""
    end
    if want.length == 1 and got ~= nil and not is_compound(got) then got = { got } end
    local difference = compare_shape(got, want)
    if difference then return difference, "" end
    for _, key in ipairs(want.keys) do
        local found, place = compare(element(got, key), want.values[key], tolerance)
        local step = type(key) == "string" and "." .. key or "[" .. tostring(key) .. "]"
        if found then return found, step .. place end
    end
end

---@param got any
---@param want Wanted|number|string|boolean|nil from match.wanted
---@param tolerance number
---@return string? difference nil if they match
function match.difference(got, want, tolerance)
    if want == nil then return "the check is at fault: 'want' is nil" end
    if got == nil then return "got nil: the value is not defined" end
    local difference, place = compare(got, want, tolerance)
    if not difference or place == "" then return difference end
    return "at " .. string.gsub(place --[[@as string]], "^%.", "") .. ": " .. difference
end

return match
