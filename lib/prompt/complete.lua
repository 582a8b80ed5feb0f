-- What Tab offers at the prompt. It looks at variables and fields, and calls no function of the user's.
local core = require "core"
local context_of = require "prompt.context"
local tenfold = require "tenfold"

---@alias NameSet table<string, true>

local NAME = "^[%a_][%w_]*$"
local KEYWORDS = "break else elseif false function local repeat return then true until while"

---@param set NameSet
---@param list any a list or vector of strings
---@param suffix? string
---@return NameSet set
local function add(set, list, suffix)
    for _, name in ipairs(list) do
        set[name .. (suffix or "")] = true
    end
    return set
end

---@param word string
---@param set NameSet
---@return string[] names those that start with the word, after any backquote
local function matches(word, set)
    local names = {}
    for name in pairs(set) do
        if string.sub(string.match(name, "^`?(.*)"), 1, #word) == word then
            names[#names + 1] = name
        end
    end
    return names
end

---@param value any
---@param key string
---@return any
local function field(value, key)
    if core.class_name(value) then
        local found, result = pcall(function()
            return value[key]
        end)
        return found and result or nil
    end
    return type(value) == "table" and rawget(value, key) or nil
end

---@param path? string "a.b.c"
---@return any
local function value_at(path)
    local value = path and _G
    for key in string.gmatch(path or "", "[%w_]+") do
        value = field(value, key)
    end
    return value
end

---@param value any
---@return NameSet
local function fields_of(value)
    local set = {}
    if core.class_name(value) == "model" then
        for name in pairs(value) do
            set[name] = true
        end
        return set
    elseif type(value) == "userdata" and core.class_name(value) then
        local named, names = pcall(tenfold.names, value)
        return add(set, named and names or {})
    end
    local metatable = debug.getmetatable(value)
    for _, owner in pairs({ value, metatable and rawget(metatable, "__index") }) do
        for key in next, type(owner) == "table" and owner or {} do
            if type(key) == "string" then set[key] = true end
        end
    end
    return set
end

---The columns of the frames that the statement names; failing that, of every global frame.
---@param statement string
---@return NameSet
local function columns_for(statement)
    local set = {}
    for path in string.gmatch(statement, "[%a_][%w_.]*") do
        local value = value_at(path)
        if core.class_name(value) == "frame" then add(set, tenfold.names(value)) end
    end
    if next(set) then return set end
    for _, value in next, _G do
        if core.class_name(value) == "frame" then add(set, tenfold.names(value)) end
    end
    return set
end

---@param context PromptContext
---@return string name of the function being called, if it is ours; or ""
---@return string signature
local function declaration(context)
    local name, signature = core.declaration(context.bracket ~= "[" and value_at(context.callee))
    return name or "", signature or ""
end

---The types that the argument under the cursor may have, as its signature gives them.
---@param context PromptContext
---@return string
local function expected_types(context)
    local _, signature = declaration(context)
    local option, position = string.match(context.argument, "^%s*([%w_]+)%s*="), 0
    for name, types in string.gmatch(signature, "([%w_]+):([^,=]*)") do
        position = position + 1
        if name == option or (not option and position == context.position) then return types end
    end
    return ""
end

---@param context PromptContext?
---@return boolean
local function in_formula(context)
    if not context then return false end
    return string.find(context.argument .. " ", "~[^=]") ~= nil or in_formula(context.outer)
end

---@param set NameSet
---@param statement string
---@return NameSet set
local function add_columns(set, statement)
    for name in pairs(columns_for(statement)) do
        set[string.find(name, "^[%a_\128-\255][%w_.\128-\255]*$") and name or "`" .. name .. "`"] =
            true
    end
    return set
end

---@param text string
---@return string
local function last_word(text)
    return string.match(text, "[%w_.\128-\255]*$")
end

---@param context PromptContext
---@param statement string
---@return string word
---@return NameSet? choices nil for file names
local function in_quotes(context, statement)
    local word, name = context.quoted or "", declaration(context)
    if context.quote == "`" then
        return word, add({}, matches(word, columns_for(statement)), "`")
    end
    if context.bracket == "[" then return word, fields_of(value_at(context.callee)) end
    if name == "help" then return word, add({}, require("help.topics").names()) end
    if name == "dataset" then return word, add({}, tenfold.totable(tenfold.dataset().name)) end
    if name == "subset" or name == "transform" or string.find(word, ".~") then
        return last_word(word), add_columns({}, statement)
    end
    local choices = {}
    for choice in string.gmatch(expected_types(context), "'(.-)'") do
        choices[choice] = true
    end
    return word, next(choices) and choices or nil
end

---@param context PromptContext
---@param word string
---@param statement string
---@return NameSet
local function at_name(context, word, statement)
    local set, _, signature = {}, declaration(context)
    if string.match(context.argument, "^%s*(.*)") == word then
        if string.find(expected_types(context), "formula") then add_columns(set, statement) end
        for option in string.gmatch(context.position > 1 and signature or "", "([%w_]+):") do
            if not string.find(statement, "[(,]%s*" .. option .. "%s*=") then
                set[option .. "="] = true
            end
        end
    end
    -- We have so many functions that one would nearly always spoil an option's completion.
    local has_match = #matches(word, set) > 0
    if has_match and word == "" then return set end
    for name in string.gmatch(has_match and "" or KEYWORDS, "%a+") do
        set[name] = true
    end
    for _, name in ipairs(matches(word, fields_of(_G))) do
        if not (has_match and tenfold[name] == rawget(_G, name)) then set[name] = true end
    end
    return set
end

---@param before string
---@param statement string
---@return string word
---@return NameSet? choices
local function choices_at(before, statement)
    local topic = string.match(before, "^%s*%?%s*([%w_-]*)$")
    if topic then return topic, add({}, require("help.topics").names()) end
    local context, word = context_of(before), last_word(before)
    if context.quote then return in_quotes(context, statement) end
    local columns = in_formula(context) and add_columns({}, statement) or {}
    if #matches(word, columns) > 0 then return word, columns end
    local path, key = string.match(before, "([%a_][%w_.]*)[.:]([%w_]*)$")
    if path and not string.find(path, "%.$") then
        local fields = fields_of(value_at(path))
        for name in pairs(fields) do
            fields[name] = string.find(name, NAME) and true or nil
        end
        return key, fields
    end
    word = string.match(word, "[^.]*$")
    return word, at_name(context, word, statement)
end

---@param before string the statement up to the cursor
---@param after string the rest of the line
---@return string word the text before the cursor that a completion replaces
---@return string[]? completions nil asks for those of a file name
return function(before, after)
    local word, choices = choices_at(before, before .. after)
    return word, choices and matches(word, choices)
end
