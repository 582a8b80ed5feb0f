-- Text for printed results: the user's own made safe to show, and sentences.
local core = require "core"

local text = {}

local MOST_LISTED = 8
local WIDEST_NAME = 60

---@param bytes string
---@return string
local function escape(bytes)
    return (
        string.gsub(bytes, ".", function(byte)
            return ({ ["\n"] = "\\n", ["\r"] = "\\r", ["\t"] = "\\t" })[byte]
                or string.format("\\x%02X", string.byte(byte))
        end)
    )
end

---Valid UTF-8 that cannot move the cursor or reorder the line.
---@param raw string
---@return string
function text.escaped(raw)
    if not utf8.len(raw) then raw = string.gsub(raw, "[\128-\255]", escape) end
    for _, control in ipairs { "%c", "\194[\128-\159]", "\226\128[\168-\174]", "\226\129[\166-\169]" } do
        raw = string.gsub(raw, control, escape)
    end
    return raw
end

---The same, and too short to fill the line.
---@param raw string
---@return string
function text.harmless(raw)
    local safe = text.escaped(raw)
    if core.display_width(safe) <= WIDEST_NAME then return safe end
    for length = WIDEST_NAME - 3, 1, -1 do
        local start = string.sub(safe, 1, (utf8.offset(safe, length + 1) or 0) - 1)
        if core.display_width(start) <= WIDEST_NAME - 3 then return start .. "..." end
    end
    return "..."
end

---"1 row", "2 rows"
---@param count integer
---@param noun string
---@return string
function text.counted(count, noun)
    return string.format("%d %s%s", count, noun, count == 1 and "" or "s")
end

---"a, b, c", cut short if there are many.
---@param names string[]
---@param most? integer
---@return string
function text.listed(names, most)
    local shown = {}
    for i = 1, math.min(#names, most or MOST_LISTED) do
        shown[i] = text.harmless(names[i])
    end
    local rest = #names - #shown
    return table.concat(shown, ", ") .. (rest > 0 and string.format(" and %d more", rest) or "")
end

---Breaks a sentence to fit the terminal, indenting its later lines.
---@param sentence string
---@return string
function text.wrapped(sentence)
    local width = math.min(core.terminal_size(), 100)
    local lines = {}
    for word in string.gmatch(sentence, "[^%c ]+") do
        local longer = lines[1] and lines[#lines] .. " " .. word
        if longer and core.display_width(longer) <= width then
            lines[#lines] = longer
        else
            lines[#lines + 1] = (longer and "  " or "") .. word
        end
    end
    return table.concat(lines, "\n")
end

---Each sentence on lines of its own.
---@param sentences string[]
---@return string
function text.lines(sentences)
    local lines = {}
    for _, sentence in ipairs(sentences) do
        lines[#lines + 1] = sentence ~= "" and text.wrapped(sentence) or nil
    end
    return table.concat(lines, "\n")
end

---"a; b; c.", on one line if that fits, and else broken between the clauses.
---@param clauses string[]
---@return string
function text.clauses(clauses)
    local lines = { clauses[1] }
    for i = 2, #clauses do
        local longer = lines[#lines] .. "; " .. clauses[i]
        if string.find(text.wrapped(longer .. "."), "\n") then
            lines[#lines], lines[#lines + 1] = lines[#lines] .. ";", clauses[i]
        else
            lines[#lines] = longer
        end
    end
    return text.lines(lines) .. "."
end

---Joins the blocks that are not empty, with a blank line between them.
---@param ... string
---@return string
function text.blocks(...)
    local blocks = {}
    for _, block in ipairs { ... } do
        if block ~= "" then blocks[#blocks + 1] = block end
    end
    return table.concat(blocks, "\n\n")
end

return text
