-- plot: finds the natural picture of whatever it is given.
local core = require "core"
local distribution = require "plot.distribution"
local figure = require "plot.figure"
local input = require "plot.input"
local model = require "plot.model"
local path = require "plot.path"
local results = require "plot.results"
local tenfold = require "tenfold"
local value = require "plot.value"
local xy = require "plot.xy"

local dispatch = {}

local MOST_PAIRED_COLUMNS = 8

---@param views table<string, function>
---@param name string
---@return function
local function find_view(views, name)
    if views[name] then return views[name] end
    local names = {}
    for known in pairs(views) do
        names[#names + 1] = known
    end
    table.sort(names)
    local choices = table.concat(names, '", "')
    return core.fail(string.format('no plot "%s" of this; choose from "%s"', name, choices))
end

---How many rows have each pair of categories, since their points would all coincide.
---@param pair PlotPair
---@return Plot
local function cross_counts(pair)
    local plot = value.new({}, { xlab = pair.xlab, ylab = pair.ylab })
    local y, series = tenfold.factor(pair.y), {}
    for _, level in ipairs(tenfold.levels(y)) do
        local rows = tenfold.which(tenfold.eq(y, level))
        local counts = core.level_counts(pair.x[rows])
        local x, row = counts.level, tenfold.rep(y[{ rows[1] }], #counts)
        plot = plot
            + value.new {
                { kind = "points", x = x, y = row, series = series },
                { kind = "text", x = x, y = row, text = tenfold.factor(counts.count) },
            }
    end
    return plot
end

---@param pair PlotPair
---@param groups PlotGroup[]
---@param options table
---@return Plot
local function draw_pair(pair, groups, options)
    if input.kind(pair.x) == "number" then return xy.points(pair, groups, options) end
    if input.kind(pair.y) ~= "number" then return cross_counts(pair) end
    -- A box says nothing about one value.
    local is_table = #tenfold.unique(pair.x) == #pair.x
    return (is_table and xy.points or distribution.boxes)(pair, groups, options)
end

---@param frame any
---@param options table
---@return Plot
local function all_pairs(frame, options)
    local names = tenfold.names(frame)
    if #names < 2 or #names > MOST_PAIRED_COLUMNS then
        core.fail(
            string.format(
                "a frame needs 2 to %d columns to be plotted whole; give a formula, such as y ~ x or y ~ .",
                MOST_PAIRED_COLUMNS
            )
        )
    end
    local found = {}
    for j = 2, #names do
        for i = 1, j - 1 do
            found[#found + 1] =
                { x = frame[names[i]], y = frame[names[j]], xlab = names[i], ylab = names[j] }
        end
    end
    return input.plot_pairs(found, frame, options, draw_pair)
end

---@type table<string, fun(frame: any, options: table): Plot>
local path_views = {}

function path_views.tuning(frame, options)
    return path.best_by(path.view(frame, options.x))
end

function path_views.criteria(frame, options)
    return path.criteria(path.view(frame, options.x))
end

function path_views.df(frame, options)
    return path.column(path.view(frame, options.x), "df")
end

---Results that are frames are known by their columns.
---@param frame any
---@param view? string
---@param options table
---@return Plot?
local function result_plot(frame, view, options)
    local has = input.columns(frame)
    if #frame == 0 then return nil end
    if (has.df and has.rss or has.cv_se or has.loocv_se) and not has.model then
        return find_view(path_views, view or "tuning")(frame, options)
    end
    if view then core.fail(string.format('no plot "%s" of this frame', view)) end
    if has.value and has.bias2 then return results.bias_variance(frame, options) end
    if has.model and has.cv_diff then return results.comparison(has) end
    if has.term and has.lower and has.upper then return results.intervals(has) end
    return nil
end

---@param object any
---@param view? string
---@param options table
---@return Plot
local function plot_object(object, view, options)
    local class, plot = core.class_name(object), object
    if class == "model" then
        plot = find_view(model.views, view or model.natural_view(object))(object, options)
        plot.defaults.title = object.title
    elseif class == "assessment" then
        plot = find_view(results.assessment, view or "estimates")(object, options)
    elseif class == "frame" then
        plot = result_plot(object, view, options)
        if not plot then return all_pairs(object, options) end
    elseif view then
        core.fail("a plot takes only options")
    end
    return value.finish(plot, options)
end

---@param x any
---@param y any
---@param options table
---@return Plot
local function plot_data(x, y, options)
    if not x then core.fail("there is nothing to plot") end
    if type(x) == "function" or type(y) == "function" then
        return xy.lines(figure.copy(options, { x = x, y = y }))
    end
    if not y and not input.is_formula(x) and input.kind(x) ~= "number" then
        return distribution.hist(figure.copy(options, { x = x }))
    end
    return input.plot(x, y, options, draw_pair)
end

local OBJECTS = { model = true, assessment = true, frame = true, plot = true }

---@param arguments table
---@return Plot
function dispatch.plot(arguments)
    local what, with = arguments.what, arguments.with
    if OBJECTS[core.class_name(what)] then
        -- plot(bootstrap(...)) and plot(bias_variance(...)) pass their second result too.
        local class = core.class_name(with)
        if core.class_name(what) == "frame" and (class == "frame" or class == "matrix") then
            with = nil
        end
        if (with and type(with) ~= "string") or arguments.y or arguments.data then
            core.fail("this brings its own data; the second argument may name a kind of plot")
        end
        if arguments.x and type(arguments.x) ~= "string" then
            core.fail("'x' must name a column of the path, such as \"df\"")
        end
        return plot_object(what, with, arguments)
    end
    if (what and arguments.x) or (with and arguments.y) then core.fail("x or y is given twice") end
    return plot_data(what or arguments.x, with or arguments.y, arguments)
end

return dispatch
