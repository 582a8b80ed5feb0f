-- Classes for the results that are Lua tables. A class's name is a type in signatures, and its
-- values print themselves when a script throws them away.
local core = require "core"

---@param name string
---@param metatable table needs `__tostring`; `__silent(value)` may return true to stop the printing
---@return table metatable
return function(name, metatable)
    metatable.__name = name
    core.class_names[metatable] = name
    return metatable
end
