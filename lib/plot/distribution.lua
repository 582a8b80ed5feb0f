-- hist and boxplot.
local core = require "core"
local figure = require "plot.figure"
local input = require "plot.input"
local tenfold = require "tenfold"
local value = require "plot.value"

local distribution = {}

local BAR_BREADTH, BOX_BREADTH = 0.8, 0.5

---Counts in bins of different widths would mislead, since the eye compares areas.
---@param widths any
---@return boolean
local function are_uneven(widths)
    return #widths > 1 and tenfold.max(widths) > 1.001 * tenfold.min(widths)
end

---@param arguments table
---@return Plot
function distribution.hist(arguments)
    local x, height = arguments.x, arguments.density and "density" or "count"
    local mark
    if input.kind(x) == "number" then
        local bins = core.histogram_bins(x, arguments.breaks)
        if are_uneven(bins.to - bins.from) then height = "density" end
        mark = { x = bins.from, x2 = bins.to, y = bins[height] }
    else
        if arguments.breaks then core.fail("'breaks' is for numbers, not categories") end
        local bins = core.level_counts(x)
        mark = { x = bins.level, y = bins[height], breadth = BAR_BREADTH }
    end
    mark.kind, mark.series = "bars", {}
    return value.finish(value.new({ mark }, { ylab = height }), arguments)
end

---@param pair PlotPair
---@param group PlotGroup
---@return PlotMark[]
local function box_marks(pair, group)
    local rows = input.mark("boxes", pair, group)
    local boxes, outliers = core.box_statistics(rows.y, rows.x)
    local x = boxes.group
    local marks = {
        { kind = "segments", x = x, x2 = x, y = boxes.low, y2 = boxes.lower },
        { kind = "segments", x = x, x2 = x, y = boxes.upper, y2 = boxes.high },
        { kind = "boxes", x = x, y = boxes.median, y2 = boxes.median, breadth = BOX_BREADTH },
        { kind = "points", x = outliers.group, y = outliers.value },
        { kind = "boxes", x = x, y = boxes.lower, y2 = boxes.upper, breadth = BOX_BREADTH },
    }
    for _, mark in ipairs(marks) do
        mark.series, mark.color = group.series, group.color
    end
    marks[#marks].label = group.label
    return marks
end

---@param pair PlotPair
---@param groups PlotGroup[]
---@return Plot
function distribution.boxes(pair, groups)
    if input.kind(pair.y) == "factor" then core.fail("a box plot needs numbers, not text") end
    pair = figure.copy(pair, { x = tenfold.factor(pair.x) })
    local marks = {}
    for i, group in ipairs(groups) do
        for _, mark in ipairs(box_marks(pair, group)) do
            -- Groups share each category's room, side by side.
            mark.breadth = mark.breadth and (#groups > 1 and 0.7 / #groups or mark.breadth)
            mark.shift = (i - (#groups + 1) / 2) * 0.85 / #groups
            marks[#marks + 1] = mark
        end
    end
    return value.new(marks, { xlab = pair.xlab, ylab = pair.ylab })
end

---A frame's columns of numbers, one under another, and the name that each value came from.
---@param frame any
---@return any values
---@return any names
local function stacked(frame)
    local names, parts = {}, {}
    for _, name in ipairs(tenfold.names(frame)) do
        if input.kind(frame[name]) == "number" then
            names[#names + 1], parts[#parts + 1] = name, tenfold.frame { value = frame[name] }
        end
    end
    if #names == 0 then core.fail("the frame has no column of numbers") end
    return tenfold.rbind(table.unpack(parts)).value,
        tenfold.rep(input.categories(names), { each = #frame })
end

---@param arguments table
---@return Plot
function distribution.boxplot(arguments)
    local y, by = arguments.x, arguments.by
    if input.is_formula(y) then return input.plot(y, by, arguments, distribution.boxes) end
    if core.class_name(y) == "frame" then
        if by then core.fail("to compare groups, give a formula: boxplot(y ~ group, data)") end
        y, by = stacked(y)
    end
    if core.class_name(by) == "frame" then core.fail("a frame needs a formula, such as y ~ x") end
    if by then input.check_length(by, "by", #y) end
    return input.plot(by or tenfold.rep(" ", #y), y, arguments, distribution.boxes)
end

return distribution
