-- Words an error that nothing caught as one line: the user's file and line, the cause, any hint.
local hints = require "hints"

local errors = {}

local OUR_PLACE = "^%[tenfold%] "

---@return string place "file:line: " of the innermost call in the user's code, or ""
local function users_place()
    for level = 2, 200 do
        local frame = debug.getinfo(level, "Sl")
        if not frame then break end
        if frame.currentline > 0 and not string.find(frame.short_src, OUR_PLACE) then
            return frame.short_src .. ":" .. frame.currentline .. ": "
        end
    end
    return ""
end

---@param value any
---@return string
local function describe(value)
    if type(value) == "string" or type(value) == "number" then return tostring(value) end
    local metatable = debug.getmetatable(value)
    if metatable and rawget(metatable, "__tostring") then return tostring(value) end
    return "(error object is a " .. type(value) .. " value)"
end

---Runs as the message handler, while the stack is still there.
---@param value any
---@return string
function errors.explain(value)
    local message = describe(value)
    local has_place = string.find(message, "^[^\n]-:%d+: ") and not string.find(message, OUR_PLACE)
    message = string.gsub(message, ":\n\t", ": ", 1)
    message = string.gsub(message, "^(.- not found): no field package.*", "%1")
    return (has_place and "" or users_place()) .. message .. hints.for_error(message)
end

return errors
