-- lowdown never wraps a table's cells, so a table that is too wide is shown as a list.
local core = require "core"

local INDENT, GAP = 4, 3

---@param line string
---@return string[]
local function cells_of(line)
    local cells = {}
    for cell in string.gmatch(string.gsub(line, "\\|", "\0"), "([^|]+)|") do
        cells[#cells + 1] = string.gsub(string.match(cell, "^%s*(.-)%s*$"), "\0", "\\|")
    end
    return cells
end

---@param rows string[][]
---@return integer
local function width_of(rows)
    local total = INDENT - GAP
    for j in ipairs(rows[1]) do
        local widest = 0
        for _, row in ipairs(rows) do
            widest = math.max(widest, core.display_width((string.gsub(row[j] or "", "`", ""))))
        end
        total = total + widest + GAP
    end
    return total
end

---@param header string[]
---@param row string[]
---@return string
local function item_for(header, row)
    local parts = {}
    for j = 2, #row do
        local label = #header > 2 and header[j] ~= "" and "*" .. header[j] .. ":* " or ""
        if row[j] ~= "" then parts[#parts + 1] = label .. row[j] end
    end
    return string.format("- %s: %s\n", row[1], table.concat(parts, "; "))
end

---@param text string Markdown
---@param columns integer
---@return string
return function(text, columns)
    local fitted = string.gsub(text .. "\n", "\n(|[^\n]*)\n|[-|: ]+\n(|.-)\n\n", function(top, body)
        local rows, items = { cells_of(top) }, {}
        for line in string.gmatch(body, "[^\n]+") do
            rows[#rows + 1] = cells_of(line)
            items[#items + 1] = item_for(rows[1], rows[#rows])
        end
        return width_of(rows) >= columns and "\n" .. table.concat(items) .. "\n" or nil
    end)
    return fitted
end
