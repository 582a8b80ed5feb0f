-- A script's text, as prose and highlighted code.
local html = require "report.html"

local source = {}

---@alias EachToken fun(text: string, visit: fun(style: string, first: integer, last: integer))

---@param style string
---@param text string
---@return string
local function styled(style, text)
    if style == "plain" or not string.find(text, "%S") then return html.text(text) end
    return string.format('<span class="%s">%s</span>', style, html.text(text))
end

---@param text string
---@param each_token EachToken
---@return string
function source.highlighted(text, each_token)
    local pieces, done = {}, 0
    each_token(text, function(style, first, last)
        table.insert(pieces, styled("comment", string.sub(text, done + 1, first - 1)))
        table.insert(pieces, styled(style, string.sub(text, first, last)))
        done = last
    end)
    return table.concat(pieces) .. styled("comment", string.sub(text, done + 1))
end

---The end of the line at `place`, or of a long comment that starts on it.
---@param text string
---@param place integer
---@return integer
local function end_of_piece(text, place)
    local level = string.match(text, "^[ \t]*%-%-%[(=*)%[", place)
    local closing = level and string.find(text, "]" .. level .. "]", place, true)
    return string.find(text, "\n", closing or place, true) or #text
end

---Goes through the text between two statements. A line is prose if it starts with three dashes, and
---is neither a rule of more nor an annotation.
---@param text string
---@param visit fun(kind: "prose"|"code", piece: string)
function source.split(text, visit)
    local place = 1
    while place <= #text do
        local last = end_of_piece(text, place)
        local piece = string.sub(text, place, last)
        local prose = not string.find(piece, "^%s*%-%-%-[-@]")
            and string.match(piece, "^[ \t]*%-%-%- ?(.*)")
        visit(prose and "prose" or "code", prose or piece)
        place = last + 1
    end
end

return source
