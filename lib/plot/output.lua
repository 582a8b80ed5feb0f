-- Where a plot goes: the terminal, a file, or a page that is being written.
local core = require "core"
local figure = require "plot.figure"

local output = {}

output.LARGEST_INCHES = 50

local POINTS_PER_INCH = 72
local ALONE = { width = 6.4, height = 4.2, columns = 100, lines = 22 }
local AMONG_OTHERS = { width = 3.7, height = 2.9, columns = 60, lines = 15 }
local NARROWEST_PANEL, FEWEST_LINES, MOST_LINES = 38, 10, 2000
-- What a panel needs besides a line for each category.
local SPARE_INCHES, INCHES_PER_CATEGORY, SPARE_LINES = 1.3, 0.22, 7

---@param plot Plot
---@param most_columns number
---@return integer columns
---@return integer rows
---@return integer? categories the most down any panel
local function grid(plot, most_columns)
    local parts = plot.panels or { plot }
    local wanted = figure.settings(plot).columns
        or (#parts <= 3 and #parts or math.ceil(math.sqrt(#parts)))
    local columns = math.floor(math.max(1, math.min(wanted, #parts, most_columns)))
    local categories
    for _, part in ipairs(parts) do
        local count = part.defaults.categories
        categories = count and math.max(categories or 0, count) or categories
    end
    return columns, math.ceil(#parts / columns), categories
end

---@param plot Plot
---@return table figure
---@return number width in points
---@return number height
local function page(plot)
    local settings = figure.settings(plot)
    local columns, rows, categories = grid(plot, math.huge)
    local width = math.max(ALONE.width, columns * AMONG_OTHERS.width)
    local row_height = (columns * rows == 1 and ALONE or AMONG_OTHERS).height
    if categories then
        local needed = SPARE_INCHES + INCHES_PER_CATEGORY * categories
        row_height = plot.panels and math.max(row_height, needed) or needed
    end
    return figure.of(plot, columns),
        POINTS_PER_INCH * math.min(settings.width or width, output.LARGEST_INCHES),
        POINTS_PER_INCH * math.min(settings.height or rows * row_height, output.LARGEST_INCHES)
end

---The plot as an `<svg>` element, which can stand in an HTML page.
---@param plot Plot
---@return string
function output.svg(plot)
    return core.figure_svg(page(plot))
end

---@param plot Plot
---@param path string
function output.save(plot, path)
    local drawing, width, height = page(plot)
    core.save_figure(drawing, width, height, path)
end

---@param plot Plot
---@return string
local function in_cells(plot)
    local width, height = core.terminal_size()
    local columns, rows, categories = grid(plot, width // NARROWEST_PANEL)
    local lines = rows == 1 and math.min(ALONE.lines, height - 2) or AMONG_OTHERS.lines + 1
    lines = math.max(lines, FEWEST_LINES, SPARE_LINES + math.min(categories or 0, 100))
    return core.figure_cells(
        figure.of(plot, columns),
        math.min(width, math.max(ALONE.columns, columns * AMONG_OTHERS.columns)),
        math.min(rows * lines, MOST_LINES),
        core.uses_colour()
    )
end

local receiver = in_cells

---Sends printed plots to `receive`, whose result is printed in their place. Without one, they go
---to the terminal again.
---@param receive? fun(plot: Plot): string
function output.redirect(receive)
    receiver = receive or in_cells
end

---What printing the plot shows.
---@param plot Plot
---@return string
function output.text(plot)
    return receiver(plot)
end

return output
