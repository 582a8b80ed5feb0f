-- Takes from the globals whatever reaches outside the process, and locks all that an answer shares
-- with the checks. Modules of lib/ have their own copies of the standard library, and keep them.
local core = require "core"
local tenfold = require "tenfold"

local sandbox = {}

local LIBRARIES = { "coroutine", "io", "math", "os", "string", "table", "utf8" }
local HARMLESS = {
    os = { clock = true, date = true, difftime = true, time = true },
    io = { flush = true, read = true, type = true, write = true },
}

---@param source table
---@return table
local function copy(source)
    local result = {}
    for key, value in next, source do
        result[key] = value
    end
    return result
end

---@param what string
---@return function
local function refusal(what)
    return function()
        core.fail(what .. " is not allowed in an answer that is being marked")
    end
end

---@param globals table
---@param modules table<string, table>
---@param find fun(name: string): any
local function give_loaders(globals, modules, find)
    function globals.load(chunk, name, _, ...)
        if select("#", ...) > 0 then return core.load(chunk, name, "t", ...) end
        return core.load(chunk, name, "t", globals)
    end
    function globals.require(name)
        modules[name] = modules[name] or find(name) or true
        return modules[name]
    end
    globals.package = { loaded = modules }
end

---The globals as they are before any answer has run, with loaders that keep to them.
---@param folder string where `require` looks
---@return table
function sandbox.trusted_globals(folder)
    local globals, modules = copy(_G), { tenfold = copy(tenfold) }
    local load_file = _G.loadfile
    for _, name in ipairs(LIBRARIES) do
        globals[name] = copy(_G[name])
        modules[name] = globals[name]
    end
    function globals.loadfile(path, mode, environment)
        return load_file(path, mode, environment or globals)
    end
    function globals.dofile(path)
        local chunk, problem = globals.loadfile(path)
        return (chunk or core.fail(problem))()
    end
    give_loaders(globals, modules, function(name)
        return globals.dofile(folder .. string.gsub(name, "%.", "/") .. ".lua")
    end)
    globals._G = globals
    return globals
end

---@param may_read fun(path: string): boolean
---@return function
local function guarded_reader(may_read)
    return function(path, options)
        if type(path) == "table" then
            path, options = nil, path
        end
        -- A copy, so that the path which is judged is the one that is read.
        options = type(options) == "table" and copy(options) or options
        local given = path or type(options) == "table" and options.path
        if type(given) == "string" and not may_read(given) then
            core.fail(
                "'"
                    .. given
                    .. "' is missing, or is not among the data files that an answer may read"
            )
        end
        return tenfold.read_table(path, options)
    end
end

-- The metatable of strings holds their methods, and the support for Tenfold's syntax.
local function lock_strings()
    local metatable = getmetatable("")
    local negate = metatable.__unm --[[@as function]]
    local read_only = { __index = -"tenfold", __metatable = false }
    -- An answer's own methods work, but replace none.
    metatable.__index = setmetatable(copy(string), { __index = _G.string })
    function metatable.__unm(text)
        return text == "tenfold" and setmetatable({}, read_only) or negate(text, text)
    end
    metatable.__metatable = "string"
end

local function lock_metatables()
    lock_strings()
    getmetatable(io.stdout).__metatable = "file"
    function _G.getmetatable(value)
        return core.class_name(value) or getmetatable(value)
    end
end

---@param may_read fun(path: string): boolean
function sandbox.confine(may_read)
    for library, harmless in pairs(HARMLESS) do
        for name, value in pairs(_G[library]) do
            if type(value) == "function" and not harmless[name] then
                _G[library][name] = refusal(library .. "." .. name)
            end
        end
    end
    _G.debug, _G.arg = nil, {}
    _G.dofile, _G.loadfile = refusal("dofile"), refusal("loadfile")
    core.save_figure, core.write_file = refusal("writing a file"), refusal("writing a file")

    local modules = { tenfold = copy(tenfold) }
    for _, name in ipairs(LIBRARIES) do
        modules[name] = _G[name]
    end
    local reader = guarded_reader(may_read)
    local guarded = { read_table = reader, read_csv = reader, write_csv = refusal("write_csv") }
    for name, replacement in pairs(guarded) do
        _G[name], modules.tenfold[name] = replacement, replacement
    end
    give_loaders(_G, modules, refusal("loading a module"))
    lock_metatables()
end

sandbox.copy = copy

return sandbox
