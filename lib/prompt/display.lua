-- How the prompt shows values: as print does, except that a plain table shows what it holds.
local core = require "core"

local display = {}

local MOST_ITEMS, DEEPEST = 100, 2

---@param value any
---@return boolean
local function is_plain_table(value)
    return type(value) == "table" and debug.getmetatable(value) == nil
end

---@param record table
---@return any[] keys those outside the list part, in order
local function other_keys(record)
    local keys, length = {}, #record
    for key in next, record do
        local in_list = math.type(key) == "integer" and key >= 1 and key <= length
        if not in_list then keys[#keys + 1] = key end
    end
    table.sort(keys, function(a, b)
        if type(a) == "number" and type(b) == "number" then return a < b end
        return type(a) .. tostring(a) < type(b) .. tostring(b)
    end)
    return keys
end

---@param value any
---@param depth integer
---@return string
local function brief(value, depth)
    if type(value) == "string" then
        return (string.gsub(string.format("%q", value), "\\\n", "\\n"))
    end
    local class = core.class_name(value)
    if class then return "<" .. class .. ">" end
    if not is_plain_table(value) then return tostring(value) end
    if depth > DEEPEST then return "{...}" end
    local items, keys = {}, other_keys(value)
    for i = 1, math.min(#value, MOST_ITEMS) do
        items[i] = brief(value[i], depth + 1)
    end
    for i = 1, math.min(#keys, MOST_ITEMS - #items) do
        local key = keys[i]
        local is_name = type(key) == "string" and string.find(key, "^[%a_][%w_]*$")
        local label = is_name and key or "[" .. brief(key, DEEPEST + 1) .. "]"
        items[#items + 1] = label .. " = " .. brief(value[key], depth + 1)
    end
    local hidden = #value + #keys - #items
    if hidden > 0 then items[#items + 1] = "... " .. hidden .. " more" end
    return "{" .. table.concat(items, ", ") .. "}"
end

---@param ... any
---@return string
function display.format(...)
    local texts, separator = table.pack(...), "\t"
    -- The second result of bootstrap or bias_variance is detail, and would push the first off the screen.
    if texts.n == 2 and core.class_name(texts[1]) == "frame" and core.class_name(texts[2]) then
        local note = "%s\n(There is a second result, a %s. To keep both, write a, b = ...)"
        return string.format(note, texts[1], core.class_name(texts[2]))
    end
    for i = 1, texts.n do
        local value = texts[i]
        texts[i] = is_plain_table(value) and brief(value, 1) or tostring(value)
        if core.class_name(value) then separator = "\n" end
    end
    return table.concat(texts, separator)
end

return display
