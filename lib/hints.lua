-- Hints for habits from R and Python. Each is added to an error that Lua raises anyway, so each
-- function returns " (the hint)", or "" if it has none.
local core = require "core"

local hints = {}

local FORMULA = "in a formula, any operator but + - * : ^ goes inside I(...)"
local RANGE = "a range such as 1:10 is seq(1, 10), and a loop over one is for i = 1, 10 do ... end"
local BUILT_IN = "nothing needs loading: help() lists what is built in"

-- Pairs of patterns, for the end of Lua's message and for the line, in order of precedence.
---@type [string, string, string][]
local SYNTAX = {
    { "", "[%w_%])]%s*<<?%-", "assign with =, as in x = 1" },
    { "'%$'$", "", "a column is d.age, not d$age" },
    { "'!'$", "!=", "write ~= for !=" },
    { "'!'$", "", "write not for !" },
    { "'&'$", "&&", "write and for &&" },
    { "'|'$", "||", "write or for ||" },
    { "", "^%s*#", "a comment starts with --" },
    { "", "%s#+%s", "a comment starts with --" },
    { "'#'$", "", "a comment starts with --" },
    { "", "%%in%%", "write is_in(x, values) for x %in% values" },
    { "'%*'$", "%%%*%%", "the matrix product is A * B" },
    { "'%*'$", "%*%*", "write ^ for **" },
    { "'%%'$", "%%%%", "write % for %%" },
    { "", "[%%|]>", "there is no pipe: nest the calls, or name each result" },
    { "", "^%s*import%s", BUILT_IN },
    { "", "^%s*from%s.*%simport%s", BUILT_IN },
    { "", "^%s*def%s", "a function is function f(x) ... end" },
    { "", "%f[%w]lambda%s+%w+%s*:", "a function is function(x) return ... end" },
    { "", "%f[%w]elif%s", "write elseif for elif" },
    { "", "%f[%w_]%d+%s*:%s*[%w(#]", RANGE },
    { "near '%d+'$", ":%s*%d", RANGE },
    { "near '[-+*/]'$", "[%w_%]]%s*[-+*/]=", "write x = x + 1 for x += 1" },
    { "'='$", "[(,]%s*na%.rm%s*=", "write skip_na=true for na.rm=TRUE" },
    { "'='$", "[(,]%s*%a+%.[%a.]+%s*=", "the name of an option has no dot" },
    { "'repeat'$", "repeat%s*=", "repeat is a keyword; the option is repeats" },
    { "'%['$", "[=(,]%s*%[", "a list is {1, 2}, and a vector is vector{1, 2}" },
    { "','$", "%[[^]]*,", "take part of a frame with rows(d, i) or columns(d, names)" },
    { "'%('$", "^%s*for%s*%(", "a loop is for i = 1, 10 do ... end" },
    { "", "^%s*for%s.*:%s*$", "a loop is for i = 1, 10 do ... end" },
    { "", "^%s*if%f[%W].*[{:]%s*$", "a condition is if x then ... end" },
    { "", "function%s*%b()%s*{", "a function is function(x) return ... end" },
    { "'`'$", "", 'backquotes name a column in a formula; elsewhere, write d["birth weight"]' },
    { "'~'$", "[(,=]%s*~", "a formula needs a response: y ~ x" },
    { "'%.'$", "~[^=]", FORMULA },
}

---@param text? string
---@return string
local function bracketed(text)
    return text and " (" .. text .. ")" or ""
end

---The prompt shows `fit.path` or `a / b`, but in a script neither is a statement. Lua notices the
---first only at the word that follows it.
---@param message string
---@param code string
---@return string
local function for_bare_value(message, code)
    local word = string.match(message, "syntax error near '([%w_]+)'$")
    if word and string.match(code, "^%s*([%w_]+)") == word then
        return bracketed("the line before is only a value; to show it, write print(...)")
    end
    local is_sum = string.find(message, "near '[-+*/^]'$") and string.find(code, "^%s*[%a_][^=]*$")
    return bracketed(is_sum and "to show a value, write print(...)" or nil)
end

---@param message string Lua's, from the line number on
---@param line string the text of that line
---@return string
function hints.for_syntax(message, line)
    if string.find(message, "<eof>$") then return "" end
    local code = string.gsub(string.gsub(line, "([\"']).-%1", "''"), "%-%-.*", "")
    for _, rule in ipairs(SYNTAX) do
        if string.find(message, rule[1]) and string.find(code, rule[2]) then
            return bracketed(rule[3])
        end
    end
    return for_bare_value(message, code)
end

-- What to write for a name from elsewhere. That of a dotted one is its first part.
---@type table<string, string>
local INSTEAD = {
    TRUE = "true",
    True = "true",
    T = "true",
    FALSE = "false",
    False = "false",
    F = "false",
    NULL = "nil",
    None = "nil",
    NaN = "NA",
    Inf = "math.huge",
    pi = "math.pi",
    c = "{1, 2} or vector{1, 2} for c(1, 2)",
    list = "{1, 2} for a list",
    set = "set_seed for set.seed",
    read = "read_csv or read_table for read.csv",
    write = "write_csv for write.csv",
    data = 'dataset("name") for bundled data, or frame(x=..., y=...) for data.frame',
    as = "as_number or factor for as.numeric or as.factor",
    is = "is_na for is.na",
    na = "drop_na for na.omit",
    model = "model_matrix for model.matrix",
    smooth = "smooth_spline for smooth.spline",
    cv = "assess(fit, cv=10), or lasso for cv.glmnet",
    lm = "ols",
    glm = "logistic",
    glmnet = "lasso or ridge",
    regsubsets = "best_subsets",
    step = "stepwise",
    stepAIC = "stepwise",
    loess = "local_poly",
    plsr = "pls",
    boot = "bootstrap",
    AIC = "assess(fit).aic",
    BIC = "assess(fit).bic",
    resid = "residuals",
    hatvalues = "leverage",
    length = "#x",
    len = "#x",
    dim = "nrow(d), ncol(d)",
    colnames = "names",
    range = "seq(1, 10), or for i = 1, 10 do ... end",
    t = "transpose",
    cat = "print or io.write",
    paste = 'a .. " " .. b',
    paste0 = "a .. b",
    sprintf = "string.format",
    str = "summary or tostring",
    source = "dofile",
    stop = "error",
    sapply = "map or replicate",
    lapply = "map or replicate",
    tolower = "map(x, string.lower)",
    toupper = "map(x, string.upper)",
    rename = "d.new = d.old; d.old = nil",
    rownames = "row_names",
    q = "os.exit(), or Ctrl-D at the prompt",
    pd = "read_csv or frame, with no prefix",
    np = "vector, matrix, mean and the rest, with no prefix",
    plt = "plot, with no prefix",
}
INSTEAD.quit, INSTEAD.exit = INSTEAD.q, INSTEAD.q

---@param name string
---@return string
local function nearest_global(name)
    local names = {}
    for key in next, _G do
        if type(key) == "string" then names[#names + 1] = key end
    end
    table.sort(names)
    return core.did_you_mean(name, names)
end

---@param name string one that R or Python may have
---@return string
function hints.for_name(name)
    return bracketed(INSTEAD[name] and "write " .. INSTEAD[name])
end

---@param name string an undefined global that was used as a value
---@return string
function hints.for_value(name)
    if INSTEAD[name] and string.find(name, "^%u") then return hints.for_name(name) end
    local nearest = nearest_global(name)
    return nearest ~= "" and nearest or bracketed('text needs quotes: "' .. name .. '"')
end

---@param action string "call", "index", "perform arithmetic on"...
---@param name string
---@return string
local function for_undefined(action, name)
    if name == "library" then return bracketed(BUILT_IN) end
    if action == "get length of" then
        return bracketed("# is a length; a comment starts with --")
    end
    if action == "perform bitwise operation on" then return bracketed(FORMULA) end
    local is_habit = INSTEAD[name] and (not string.find(action, "^perform") or name == "pi")
    return is_habit and hints.for_name(name) or nearest_global(name)
end

---@param message string an error raised by Lua itself
---@return string
function hints.for_error(message)
    local action, name = string.match(message, "attempt to (.-) a nil value %(global '(.-)'%)$")
    if action then return for_undefined(action, name) end
    if string.find(message, "attempt to call a table value %(global 'table'%)$") then
        return bracketed("write tabulate to count values")
    end
    if string.find(message, "attempt to compare .*vector") then
        return bracketed('compare vectors with gt, ge, lt or le, or write subset(d, "age > 30")')
    end
    if string.find(message, "bitwise operation on a vector") then return bracketed(FORMULA) end
    if string.find(message, "attempt to index a %a+ value %(global 'data'%)$") then
        return bracketed("write frame(x=..., y=...) for data.frame")
    end
    return ""
end

return hints
