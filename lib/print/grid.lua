-- Lays out columns of text as an aligned table.
local core = require "core"

local grid = {}

---@class GridColumn
---@field header? string
---@field left? boolean aligned to the left, as text is; numbers go to the right
---@field [integer] string the cells

---@param text string
---@param width integer
---@param left? boolean
---@return string
local function pad(text, width, left)
    local spaces = string.rep(" ", width - core.display_width(text))
    return left and text .. spaces or spaces .. text
end

---@param column GridColumn
---@return integer
function grid.width(column)
    local width = core.display_width(column.header or "")
    for _, cell in ipairs(column) do
        width = math.max(width, core.display_width(cell))
    end
    return width
end

---The lines of the table, starting with the headers if any column has one.
---@param columns GridColumn[]
---@return string[]
function grid.lines(columns)
    local widths, first, last = {}, 1, 0
    for j, column in ipairs(columns) do
        widths[j] = grid.width(column)
        first = column.header and 0 or first
        last = math.max(last, #column)
    end
    local lines = {}
    for i = first, last do
        local cells = {}
        for j, column in ipairs(columns) do
            cells[j] = pad(i == 0 and column.header or column[i] or "", widths[j], column.left)
        end
        lines[#lines + 1] = string.match(table.concat(cells, "  "), "^(.*%S)") or ""
    end
    return lines
end

return grid
