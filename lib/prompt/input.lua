-- What the prompt makes of a statement, beyond running it.
local core = require "core"

local input = {}

---Pasted lines that start with a local need to share its scope.
---@param lines string
---@return boolean
function input.must_run_whole(lines)
    return string.find(lines, "^%s*local%s") ~= nil and core.load(lines, "=stdin", "t") ~= nil
end

---Why the statement must not run, if it is valid Lua that cannot mean what was intended.
---@param statement string
---@return string?
function input.refusal(statement)
    local name, value = string.match(statement, "^%s*([%a_][%w_.$]*)%s*<<?%-%s*(.*)")
    if name then
        name = string.gsub(name, "%$", ".")
        return string.format("'<-' does not assign here (write %s = %s)", name, value)
    end
end

---@param statement string
---@return string code
function input.code(statement)
    local topic = string.match(statement, "^%s*%?+%s*(.-)%s*$")
    if not topic then return statement end
    topic = string.match(topic, "^[\"'](.*)[\"']$") or string.gsub(topic, "%(%)$", "")
    local call = topic == "" and "help()" or string.format("help(%q)", topic)
    return 'require("tenfold").' .. call
end

---A line can be wrong both as an expression and as a statement. Lua has only "syntax error" or
---"unexpected symbol" for an expression in a statement's place, and "<eof> expected" the other way.
---@param as_expression string
---@param as_statement string
---@return string
function input.likelier_error(as_expression, as_statement)
    local is_vague = string.find(as_statement, "syntax error near")
    return is_vague and not string.find(as_expression, "<eof> expected") and as_expression
        or as_statement
end

---What to say after the statement has run.
---@param statement string
---@return string?
function input.note(statement)
    local name = string.match(statement, "^%s*local%s+function%s+([%w_]+)")
        or string.match(statement, "^%s*local%s+([%w_]+)")
    if name then
        return string.format(
            "note: a local lasts only for the input that declares it; leave out 'local' to keep '%s'",
            name
        )
    end
end

return input
