-- Prints rows and columns of data, for frames and matrices: cut short when they are long, wrapped
-- when they are wide, and always saying what is left out.
local core = require "core"
local grid = require "print.grid"
local number = require "print.number"
local tenfold = require "tenfold"
local text = require "print.text"

local sheet = {}

local MOST_ROWS, TOP_ROWS, BOTTOM_ROWS = 60, 10, 5
local MOST_LINES = 100
local GAP = 2

---@class SheetStyle
---@field kind string what the last line calls it
---@field header fun(j: integer): string
---@field label fun(i: integer): string for a row that has no name
---@field digits? integer

---@param values (number|string|boolean)[]
---@param digits? integer
---@return GridColumn
function sheet.format_cells(values, digits)
    local kind = "number"
    for _, value in ipairs(values) do
        if value == value then kind = type(value) end
    end
    if kind == "number" then return number.column(values, digits) end
    local cells, missing = { left = kind == "string" }, kind == "string" and "<NA>" or "NA"
    for i, value in ipairs(values) do
        cells[i] = value ~= value and missing or text.harmless(tostring(value))
    end
    return cells
end

---@class SheetPart some consecutive rows
---@field data any
---@field offset integer how many rows come before them

---@param x any
---@return SheetPart[]
local function parts_shown(x)
    if #x <= MOST_ROWS then return { { data = x, offset = 0 } } end
    return {
        { data = tenfold.head(x, TOP_ROWS), offset = 0 },
        { data = tenfold.tail(x, BOTTOM_ROWS), offset = #x - BOTTOM_ROWS },
    }
end

---@param parts SheetPart[]
---@param style SheetStyle
---@return GridColumn
local function label_column(parts, style)
    local cells = { header = "" }
    for k, part in ipairs(parts) do
        local names = tenfold.row_names(part.data)
        if k > 1 then cells[#cells + 1] = "..." end
        for i = 1, #part.data do
            local name = names and names[i] or ""
            cells[#cells + 1] = name ~= "" and text.harmless(name) or style.label(part.offset + i)
        end
        cells.left = names ~= nil
    end
    return cells
end

---@param parts SheetPart[]
---@param j integer
---@param style SheetStyle
---@return GridColumn
local function data_column(parts, j, style)
    local values = {}
    for _, part in ipairs(parts) do
        table.move(tenfold.column(part.data, j), 1, #part.data, #values + 1, values)
    end
    local cells = sheet.format_cells(values, style.digits)
    if #parts > 1 then table.insert(cells, TOP_ROWS + 1, "") end
    cells.header = text.harmless(style.header(j))
    return cells
end

---Blocks of columns that each fit the width, for as long as there are lines to spare.
---@param parts SheetPart[]
---@param style SheetStyle
---@param width integer
---@return string[] blocks
---@return integer shown how many columns they hold
local function wrap(parts, style, width)
    local labels, count = label_column(parts, style), tenfold.ncol(parts[1].data)
    local blocks, shown = {}, 0
    while shown < count and (#blocks + 1) * (#labels + 2) <= MOST_LINES do
        local block, used = { labels }, grid.width(labels)
        while shown < count do
            local column = data_column(parts, shown + 1, style)
            used = used + GAP + grid.width(column)
            if used > width and #block > 1 then break end
            block[#block + 1], shown = column, shown + 1
        end
        blocks[#blocks + 1] = table.concat(grid.lines(block), "\n")
    end
    return blocks, shown
end

---@param x any
---@param shown integer
---@param style SheetStyle
---@param width integer
---@return string
local function hidden_columns(x, shown, style, width)
    local line = text.counted(tenfold.ncol(x) - shown, "column") .. " not shown:"
    for j = shown + 1, tenfold.ncol(x) do
        local longer = line .. " " .. text.harmless(style.header(j))
        if core.display_width(longer) > width - 4 then return line .. " ..." end
        line = longer
    end
    return line
end

---@param x any a frame or a matrix
---@param style SheetStyle
---@return string
function sheet.format(x, style)
    local width, rows, columns = core.terminal_size(), #x, tenfold.ncol(x)
    local blocks, shown = wrap(parts_shown(x), style, width)
    local lines = { blocks[1] and table.concat(blocks, "\n\n") }
    local size = string.format(
        "%s of %s and %s",
        style.kind,
        text.counted(rows, "row"),
        text.counted(columns, "column")
    )
    if rows > MOST_ROWS and columns > 0 then
        lines[#lines + 1] = size
            .. "; "
            .. text.counted(rows - TOP_ROWS - BOTTOM_ROWS, "row")
            .. " not shown"
    elseif rows == 0 or columns == 0 or shown < columns then
        lines[#lines + 1] = size
    end
    if shown < columns then lines[#lines + 1] = hidden_columns(x, shown, style, width) end
    return table.concat(lines, "\n")
end

return sheet
