-- Lets a file of checks run with no answer at all, to learn what checks it has and what they are
-- worth. Every variable of the missing answer is a stand-in, which any operation turns into itself.
local class = require "class"

local survey = {}

local StandIn = class("stand-in", {})
local stand_in = setmetatable({}, StandIn)

local function constant(value)
    return function()
        return value
    end
end

for event in string.gmatch("index call add sub mul div mod pow unm idiv band bor bnot", "%a+") do
    StandIn["__" .. event] = constant(stand_in)
end
StandIn.__lt, StandIn.__le = constant(true), constant(true)
StandIn.__tostring, StandIn.__concat = constant(""), constant("")
StandIn.__newindex = constant(nil)

local function results_or_stand_in(succeeded, ...)
    if succeeded then return ... end
    return stand_in
end

-- These have a class so that `log(y) ~ x` is still a formula, as it is with our own `log`.
local Lenient = class("function", {
    __call = function(self, ...)
        return results_or_stand_in(pcall(self.body, ...))
    end,
})

---@param functions table
local function make_lenient(functions)
    for name, value in next, functions do
        if type(value) == "function" then
            functions[name] = setmetatable({ body = value }, Lenient)
        end
    end
end

---@param globals table those of the checks, in which a function that fails then gives a stand-in
---@return any variables of the missing answer
function survey.prepare(globals)
    for _, functions in ipairs { globals, globals.math, globals.string, globals.table } do
        make_lenient(functions)
    end
    function globals.ipairs(list)
        return ipairs(rawequal(list, stand_in) and {} or list)
    end
    return stand_in
end

return survey
