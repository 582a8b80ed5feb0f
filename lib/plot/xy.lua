-- scatter, lines and abline.
local colour = require "plot.colour"
local core = require "core"
local input = require "plot.input"
local tenfold = require "tenfold"
local value = require "plot.value"

local xy = {}

local CURVE_POINTS = 401
local FEW_CATEGORIES = 12 -- fit down a plot of the usual height

---@param pair PlotPair
---@param marks PlotMark[]
---@param options table
---@return Plot
local function labelled(pair, marks, options)
    if options.label and type(options.label) ~= "string" then
        input.check_length(options.label, "label", #pair.x)
        local text = tenfold.factor(options.label)
        marks[#marks + 1] = { kind = "text", x = pair.x, y = pair.y, text = text }
    end
    local levels = input.kind(pair.y) == "factor" and #tenfold.levels(pair.y) or 0
    local categories = levels > FEW_CATEGORIES and levels or nil
    return value.new(marks, { xlab = pair.xlab, ylab = pair.ylab, categories = categories })
end

---@param pair PlotPair
---@param groups PlotGroup[]
---@param options table
---@return Plot
function xy.points(pair, groups, options)
    local marks = {}
    for i, group in ipairs(groups) do
        marks[i] = input.mark("points", pair, group)
    end
    return labelled(pair, marks, options)
end

---@param pair PlotPair
---@param groups PlotGroup[]
---@param options table
---@return Plot
local function joined(pair, groups, options)
    local marks = {}
    for i, group in ipairs(groups) do
        local mark = input.mark("lines", pair, group)
        if pair.sorted then
            local order = tenfold.order(mark.x)
            mark.x, mark.y = mark.x[order], mark.y[order]
        end
        mark.dashed = options.dashed
        marks[i] = mark
    end
    return labelled(pair, marks, options)
end

---@param arguments table
---@return Plot
function xy.scatter(arguments)
    return input.plot(arguments.x, arguments.y, arguments, xy.points)
end

---Enough values for a smooth curve between two limits, evenly spaced on the axis.
---@param from number
---@param to number
---@param log? string the option
---@return any vector
function xy.sweep(from, to, log)
    if not string.find(log or "", "x") or from <= 0 or to <= 0 then
        return tenfold.seq(from, to, { length = CURVE_POINTS })
    end
    return tenfold.exp(tenfold.seq(math.log(from), math.log(to), { length = CURVE_POINTS }))
end

---@param options table
---@return any vector
local function sweep_of_limits(options)
    local limits = options.xlim
    local is_finite = limits and #limits == 2 and math.abs(limits[2] - limits[1]) < math.huge
    if not is_finite then core.fail("a function needs a range, such as xlim={0, 1}") end
    return xy.sweep(limits[1], limits[2], options.log)
end

---@param arguments table
---@return Plot
function xy.lines(arguments)
    local x, y = arguments.x, arguments.y
    if core.class_name(x) == "model" then
        if y or arguments.data then core.fail("a model brings its own data") end
        return value.finish(require("plot.model").line(x, arguments), arguments)
    end
    if type(x) == "function" then
        if y then core.fail("give the values of x first: lines(x, f)") end
        x, y = sweep_of_limits(arguments), x
    end
    if type(y) == "function" and not input.is_formula(x) then y = tenfold.map(x, y) end
    return input.plot(x, y, arguments, joined)
end

---@param fit any
---@return number intercept
---@return number slope
local function straight_line(fit)
    local coefficients = tenfold.coef(fit)
    local names = fit.family == "gaussian" and tenfold.names(coefficients) or {}
    local has_intercept = names[1] == "(Intercept)"
    local slope = names[has_intercept and 2 or 1]
    -- A term such as log(x) is a straight line against itself; a factor's level is not.
    local is_plain = not slope or slope == fit.variables[1] or string.find(slope, "[%)`]$")
    if #names == 0 or #names > (has_intercept and 2 or 1) or not is_plain then
        core.fail("the model is not a straight line; lines(fit) draws a curve in one predictor")
    end
    if not has_intercept then return 0, coefficients[1] end
    return coefficients[1], coefficients[2] or 0
end

---@param arguments table
---@return Plot
function xy.abline(arguments)
    local intercept, slope = arguments.a, arguments.b
    local is_model = core.class_name(intercept) == "model"
    if is_model and not slope then
        intercept, slope = straight_line(intercept)
    elseif
        is_model
        or (not intercept) ~= not slope
        or not (slope or arguments.h or arguments.v)
    then
        core.fail("give an intercept and a slope, a model, h= or v=")
    end
    local marks, series = {}, {}
    local lines = { { y = intercept, slope = slope }, { y = arguments.h }, { x = arguments.v } }
    for _, mark in ipairs(lines) do
        if mark.x or mark.y then
            mark.kind, mark.series, mark.dashed = "rules", series, arguments.dashed
            mark.color = not (mark.slope or arguments.label) and colour.GREY or nil
            marks[#marks + 1] = mark
        end
    end
    return value.finish(value.new(marks), arguments)
end

return xy
