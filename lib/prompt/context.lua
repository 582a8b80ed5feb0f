-- Where the cursor stands in an unfinished statement.

---@class PromptContext
---@field callee? string the name, perhaps dotted, before the innermost open bracket
---@field bracket? string that bracket
---@field position integer which argument this is
---@field argument string its text so far, without strings and inner brackets
---@field quote? string the mark that opened a string or name that is still open
---@field quoted? string what follows that mark
---@field outer? PromptContext

---@param text string
---@param start integer where a quotation mark is
---@return integer? end where its partner is
local function closing_quote(text, start)
    local quote, at = string.sub(text, start, start), start + 1
    while at <= #text and string.sub(text, at, at) ~= quote do
        at = at + (string.sub(text, at, at) == "\\" and 2 or 1)
    end
    return at <= #text and at or nil
end

---@param context PromptContext
---@param mark string a bracket or separator
---@return PromptContext
local function after_mark(context, mark)
    if string.find("([{", mark, 1, true) then
        local callee = string.match(context.argument, "([%a_][%w_.]*)%s*$")
        return { callee = callee, bracket = mark, position = 1, argument = "", outer = context }
    elseif mark == "," or mark == ";" then
        context.position, context.argument = context.position + 1, ""
        return context
    end
    local outer = context.outer or context
    outer.argument = outer.argument .. "()"
    return outer
end

---@param text string all before the cursor
---@return PromptContext
return function(text)
    ---@type PromptContext
    local context, at = { position = 1, argument = "" }, 1
    while true do
        local plain, mark = string.match(text, "^([^][(){},;'\"`]*)(.?)", at)
        local comment = string.find(plain, "--", 1, true)
        context.argument = context.argument .. string.sub(plain, 1, comment and comment - 1)
        if comment then
            at = string.find(text, "\n", at + comment) or #text + 1
        elseif mark == "" then
            return context
        elseif string.find(mark, "['\"`]") then
            local close = closing_quote(text, at + #plain)
            if not close then
                context.quote, context.quoted = mark, string.sub(text, at + #plain + 1)
                return context
            end
            context.argument, at = context.argument .. "''", close + 1
        else
            context, at = after_mark(context, mark), at + #plain + 1
        end
    end
end
