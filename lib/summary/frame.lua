-- The summary of a frame: a table with the summary of each column, under the column's name.
local class = require "class"
local core = require "core"
local grid = require "print.grid"
local number = require "print.number"
local tenfold = require "tenfold"
local text = require "print.text"
local vector = require "summary.vector"

local summary = {}

local DIGITS = 5
local STATISTICS = { "min", "q1", "median", "mean", "q3", "max", "NA" }
local MOST_LEVELS = 8

---@class ColumnSummary
---@field name string safe to print
---@field values any

---@class FrameLayout
---@field rows integer
---@field numbers ColumnSummary[]
---@field counts ColumnSummary[]

-- Every key of a summary is a column's name, so what printing needs is kept here.
---@type table<table, FrameLayout>
local layouts = setmetatable({}, { __mode = "k" })

---@param columns ColumnSummary[]
---@return string
local function format_numbers(columns)
    local cells = { { header = "", left = true } }
    for i, column in ipairs(columns) do
        cells[1][i] = column.name
        for k, value in ipairs(column.values) do
            local is_count = STATISTICS[k] == "NA"
            cells[k + 1] = cells[k + 1] or { header = STATISTICS[k] }
            cells[k + 1][i] = is_count and tostring(value) or number.format(value, DIGITS)
        end
    end
    for i = 1, cells[#STATISTICS + 1] and #columns or 0 do
        cells[#STATISTICS + 1][i] = cells[#STATISTICS + 1][i] or "0"
    end
    return table.concat(grid.lines(cells), "\n")
end

---The levels in their order if all fit; else the commonest, and how many are left out.
---@param counts any
---@param width integer
---@return string
local function format_levels(counts, width)
    local function list(shown, most)
        local names, items = tenfold.names(shown), {}
        for k = 1, math.min(#shown, most) do
            items[k] = text.harmless(names[k]) .. ": " .. shown[k]
        end
        if most < #counts then items[#items + 1] = "and " .. #counts - most .. " more" end
        return table.concat(items, ", ")
    end
    local line = list(counts, MOST_LEVELS)
    if #counts <= MOST_LEVELS and core.display_width(line) <= width then return line end
    local commonest = tenfold.head(tenfold.sort(counts, true), MOST_LEVELS)
    for most = #commonest, 1, -1 do
        line = list(commonest, most)
        if core.display_width(line) <= width then break end
    end
    return line
end

---@param columns ColumnSummary[]
---@return string
local function format_counts(columns)
    local names, lists = { left = true }, { left = true }
    for i, column in ipairs(columns) do
        names[i] = column.name
    end
    local width = core.terminal_size() - grid.width(names) - 2
    for i, column in ipairs(columns) do
        lists[i] = format_levels(column.values, width)
    end
    return table.concat(grid.lines { names, lists }, "\n")
end

local FrameSummary = class("frame_summary", {
    __tostring = function(result)
        local layout = layouts[result]
        local parts = { text.counted(layout.rows, "row") }
        if layout.numbers[1] then parts[#parts + 1] = format_numbers(layout.numbers) end
        if layout.counts[1] then parts[#parts + 1] = format_counts(layout.counts) end
        return table.concat(parts, "\n\n")
    end,
})

---@param x any a frame
---@return table<string, any>
function summary.summarize(x)
    local result, layout = {}, { rows = #x, numbers = {}, counts = {} }
    for name, column in pairs(x) do
        result[name] = vector.summarize(column)
        local group = core.vector_kind(column) == "number" and layout.numbers or layout.counts
        group[#group + 1] = { name = text.harmless(name), values = result[name] }
    end
    layouts[result] = layout
    return setmetatable(result, FrameSummary)
end

return summary
