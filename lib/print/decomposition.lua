-- The class of what qr, svd and eigen return: a table of factors.
local class = require "class"
local core = require "core"

local FIELDS = { "q", "r", "d", "u", "v", "values", "vectors" }

---@param factors table<string, any>
---@return string[]
local function fields_of(factors)
    local fields = {}
    for _, field in ipairs(FIELDS) do
        if rawget(factors, field) then fields[#fields + 1] = field end
    end
    return fields
end

return class("decomposition", {
    __tostring = function(factors)
        local parts = {}
        for i, field in ipairs(fields_of(factors)) do
            parts[i] = field .. ":\n" .. tostring(factors[field])
        end
        return table.concat(parts, "\n\n")
    end,
    __index = function(factors, key)
        if type(key) ~= "string" then return nil end
        local fields = table.concat(fields_of(factors), ", ")
        core.fail(string.format("no field '%s' in the decomposition (it has %s)", key, fields))
    end,
})
