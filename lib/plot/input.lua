-- The data that a plot of y against x is made from, however the user gave it.
local arrange = require "plot.arrange"
local colour = require "plot.colour"
local core = require "core"
local figure = require "plot.figure"
local tenfold = require "tenfold"
local value = require "plot.value"

local input = {}

local MOST_GROUPS = 50

---@class PlotPair
---@field x any a vector
---@field y any a vector of the same length
---@field xlab? string
---@field ylab? string
---@field sorted? boolean a line through it should go from left to right

---@class PlotGroup
---@field rows? any the indexes of its rows; nil for all
---@field series any
---@field label? string
---@field color? integer

---@param vector any
---@return "number"|"boolean"|"factor"
function input.kind(vector)
    return select(2, core.plot_coordinate(vector))
end

---@param frame any
---@return table<string, any> columns by name, where one that is absent is nil and not an error
function input.columns(frame)
    local columns = {}
    for _, name in ipairs(tenfold.names(frame)) do
        columns[name] = frame[name]
    end
    return columns
end

---Text as categories that keep their order. Repeats are numbered to keep them apart.
---@param names any a list or vector
---@return any factor
function input.categories(names)
    local unique, seen = {}, {}
    for i = 1, #names do
        local name = tostring(names[i])
        seen[name] = (seen[name] or 0) + 1
        unique[i] = seen[name] == 1 and name or string.format("%s (%d)", name, seen[name])
    end
    return tenfold.factor(unique, { levels = unique })
end

---@param argument any
---@return boolean
function input.is_formula(argument)
    return type(argument) == "string" or core.class_name(argument) == "formula"
end

---@param vector any
---@param name string
---@param length integer
function input.check_length(vector, name, length)
    if #vector == length then return end
    core.fail(string.format("'%s' has %d elements, but x has %d", name, #vector, length))
end

---@param x any
---@param y any
---@return PlotPair
local function of_vectors(x, y)
    if not y then return { x = tenfold.seq { length = #x }, y = x, xlab = "index" } end
    if core.class_name(y) == "frame" then core.fail("a frame needs a formula, such as y ~ x") end
    if core.class_name(y) ~= "vector" then core.fail("y must be a vector") end
    input.check_length(y, "y", #x)
    return { x = x, y = y }
end

---@param formula any
---@param data any
---@return PlotPair[]
local function of_formula(formula, data)
    if data and core.class_name(data) ~= "frame" then
        core.fail("the data for a formula must be a frame")
    end
    local responses, predictors = core.plot_variables(formula, data)
    local found = {}
    for _, ylab in ipairs(tenfold.names(responses)) do
        for _, xlab in ipairs(tenfold.names(predictors)) do
            found[#found + 1] = {
                x = predictors[xlab],
                y = responses[ylab],
                xlab = xlab,
                ylab = ylab,
                sorted = true,
            }
        end
    end
    if #found == 0 then core.fail("the formula needs a variable on each side, as in y ~ x") end
    return found
end

---Equal-sized groups of a number, with colours in order.
---@param numbers any
---@return any factor
local function graded(numbers)
    local shares = tenfold.seq(0, 1, { length = #colour.RAMP + 1 })
    local breaks = tenfold.unique(tenfold.quantile(numbers, shares, { skip_na = true }))
    return tenfold.cut(numbers, breaks, { include_lowest = true })
end

---@param by any a vector
---@param name? string
---@return PlotGroup[]
local function groups_by(by, name)
    local is_number = input.kind(by) == "number"
    local is_graded = is_number and #tenfold.unique(by) > #colour.SERIES
    local factor = is_graded and graded(by) or tenfold.factor(by)
    local levels = tenfold.levels(factor)
    if #levels > MOST_GROUPS then
        core.fail(string.format("'color' has %d groups, too many to tell apart", #levels))
    end
    local groups = {}
    for i, level in ipairs(levels) do
        local label = is_number and name and name .. " " .. level or level
        local rows = tenfold.which(tenfold.eq(factor, level))
        groups[i] = {
            rows = rows,
            series = label,
            label = label,
            color = is_graded and colour.RAMP[i] or nil,
        }
    end
    local missing = tenfold.which(tenfold.is_na(factor))
    if #missing > 0 then
        groups[#groups + 1] = { rows = missing, series = "NA", label = "NA", color = colour.PALE }
    end
    return groups
end

---What the option `color` makes of the rows: one group, unless it is a vector or names a column.
---@param color any
---@param data any
---@param length integer
---@return PlotGroup[]
local function groups_of(color, data, length)
    if not color then return { { series = {} } } end
    if type(color) ~= "string" then
        input.check_length(color, "color", length)
        return groups_by(color)
    end
    local column = data and not colour.find(color) and input.columns(data)[color]
    if column then return groups_by(column, color) end
    local names = data and tenfold.totable(tenfold.vector(tenfold.names(data)))
    return { { series = {}, color = colour.require(color, names) } }
end

---@alias PairPainter fun(pair: PlotPair, groups: PlotGroup[], options: table): Plot

---A panel for each pair of variables, finished with the options.
---@param found PlotPair[]
---@param data? any the frame whose column `color` may name
---@param options table
---@param draw PairPainter
---@return Plot
function input.plot_pairs(found, data, options, draw)
    local groups = groups_of(options.color, data, #found[1].x)
    local plots = {}
    for i, pair in ipairs(found) do
        plots[i] = draw(pair, groups, options)
    end
    local remaining = figure.copy(options)
    remaining.color = nil
    if type(options.label) ~= "string" then remaining.label = nil end
    return value.finish(arrange.grid(plots), remaining)
end

---Plots (formula, data), (x, y) or (y).
---@param first any
---@param second any
---@param options table
---@param draw PairPainter
---@return Plot
function input.plot(first, second, options, draw)
    if not input.is_formula(first) then
        if options.data then core.fail("'data' needs a formula, such as y ~ x") end
        return input.plot_pairs({ of_vectors(first, second) }, nil, options, draw)
    end
    if second and options.data then core.fail("'data' is given twice") end
    local data = second or options.data
    return input.plot_pairs(of_formula(first, data), data, options, draw)
end

---The mark for one group of a pair's rows.
---@param kind string
---@param pair PlotPair
---@param group PlotGroup
---@return PlotMark
function input.mark(kind, pair, group)
    local rows = group.rows
    return {
        kind = kind,
        x = rows and pair.x[rows] or pair.x,
        y = rows and pair.y[rows] or pair.y,
        series = group.series,
        label = group.label,
        color = group.color,
    }
end

return input
