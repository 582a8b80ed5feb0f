-- Vectors as text: wrapped to the terminal's width, and cut short when they are long.
local core = require "core"
local grid = require "print.grid"
local sheet = require "print.sheet"
local tenfold = require "tenfold"
local text = require "print.text"

local printer = {}

local MOST_ELEMENTS, SHOWN_OF_MANY = 200, 100
local GAP = 2

---Each line starts with the position of its first element, unless there is only one line.
---@param cells GridColumn
---@param width integer
---@return string[]
local function unnamed_lines(cells, width)
    local one_line = table.concat(cells, string.rep(" ", GAP))
    if core.display_width(one_line) <= width then return { (string.gsub(one_line, "^ +", "")) } end
    local across = math.max(1, (width - #("[" .. #cells .. "]")) // (grid.width(cells) + GAP))
    local columns = { {} }
    for i, cell in ipairs(cells) do
        local row, j = (i - 1) // across + 1, (i - 1) % across + 2
        columns[1][row] = columns[1][row] or string.format("[%d]", i)
        columns[j] = columns[j] or { left = cells.left }
        columns[j][row] = cell
    end
    return grid.lines(columns)
end

---Names above their values, as many across as fit.
---@param cells GridColumn
---@param names string[]
---@param width integer
---@return string[]
local function named_lines(cells, names, width)
    local blocks, used = {}, width
    for i, cell in ipairs(cells) do
        local column = { cell, header = text.harmless(names[i]) }
        used = used + GAP + grid.width(column)
        if used > width then
            blocks[#blocks + 1], used = {}, grid.width(column)
        end
        table.insert(blocks[#blocks], column)
    end
    local lines = {}
    for k, block in ipairs(blocks) do
        lines[k] = table.concat(grid.lines(block), "\n")
    end
    return lines
end

---@param levels any
---@param width integer
---@return string
local function levels_line(levels, width)
    local line, rest = "Levels:", " ... (" .. #levels .. " in all)"
    local fitting = line
    for k, level in ipairs(levels) do
        line = line .. (k > 1 and ", " or " ") .. text.harmless(level)
        if core.display_width(line) > width then return fitting .. rest end
        if core.display_width(line .. rest) <= width then fitting = line end
    end
    return line
end

---@param vector any
---@param digits? integer 7 by default
---@return string
function printer.format(vector, digits)
    if #vector == 0 then return "An empty vector" end
    local width = core.terminal_size()
    local shown = #vector > MOST_ELEMENTS and tenfold.head(vector, SHOWN_OF_MANY) or vector
    local cells, names = sheet.format_cells(shown, digits), tenfold.names(shown)
    local lines = names and named_lines(cells, names, width) or unnamed_lines(cells, width)
    if #shown < #vector then
        lines[#lines + 1] =
            string.format("A vector of %d elements; %d not shown", #vector, #vector - #shown)
    end
    -- Text in which nothing repeats is a list of words, whose levels would say nothing new.
    local levels = core.vector_kind(vector) == "text" and tenfold.levels(vector)
    if levels and #tenfold.unique(vector) < #vector then
        lines[#lines + 1] = levels_line(levels, width)
    end
    return table.concat(lines, "\n")
end

return printer
