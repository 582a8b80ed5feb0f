-- What a check decides, and the check() of ordinary scripts, which prints it.
local core = require "core"
local match = require "marking.match"
local text = require "print.text"

local verdict = {}

---@class CheckArguments
---@field name string
---@field got any
---@field want any
---@field tol number
---@field points number
---@field hint? string

---@param arguments CheckArguments
function verdict.validate(arguments)
    for _, option in ipairs { "tol", "points" } do
        if arguments[option] < 0 or arguments[option] == math.huge then
            core.fail("'" .. option .. "' must be a finite number, 0 or more")
        end
    end
end

---@param arguments CheckArguments
---@param attempt fun(body: function): boolean, any as pcall
---@return string? failure nil if the check passes
function verdict.of(arguments, attempt)
    local want = match.wanted(arguments.want)
    local _, failure = attempt(function()
        local got = arguments.got
        if type(got) == "function" then got = got() end
        return match.difference(got, want, arguments.tol)
    end)
    return failure
end

---@param name string
---@param failure? string
---@param hint? string
---@return string
function verdict.text(name, failure, hint)
    if not failure then return "ok    " .. text.escaped(name) end
    return "FAIL  "
        .. text.escaped(name .. ": " .. failure)
        .. (hint and "\n      Hint: " .. text.escaped(hint) or "")
end

---@param arguments CheckArguments
---@return boolean passed
function verdict.check(arguments)
    verdict.validate(arguments)
    local failure = verdict.of(arguments, function(body)
        return xpcall(body, tostring)
    end)
    print(verdict.text(arguments.name, failure, arguments.hint))
    return not failure
end

return verdict
