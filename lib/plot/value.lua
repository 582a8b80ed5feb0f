-- Plots as values. A plot never changes: options and overlays make new ones.
local class = require "class"
local colour = require "plot.colour"
local core = require "core"
local figure = require "plot.figure"
local output = require "plot.output"

local value = {}

---See src/plot/figure.h for the kinds. Coordinates are vectors or lists.
---@class PlotMark
---@field kind "points"|"lines"|"bars"|"boxes"|"segments"|"error_bars"|"band"|"rules"|"text"
---@field x? any
---@field y? any
---@field x2? any
---@field y2? any
---@field text? any
---@field breadth? number
---@field shift? number
---@field slope? number
---@field series? any marks with the same one look alike; the options `color` and `label` reach them
---@field color? integer
---@field shape? string
---@field dashed? boolean
---@field label? string
---@field label_at? "left"|"right"|"line" in place of the legend
---@field note? string what stays of the label when the user gives another
---@field name? string a label that is needed only beside another mark with a name

---@class PlotSettings
---@field title? string
---@field xlab? string
---@field ylab? string
---@field xlim? number[]
---@field ylim? number[]
---@field log? string
---@field width? number
---@field height? number
---@field columns? integer of panels
---@field categories? integer how many the y axis lists

---@class Plot
---@field marks PlotMark[]
---@field panels? Plot[] in place of marks
---@field defaults PlotSettings from the function that made it
---@field given PlotSettings from the user
---@field saved? boolean it went to a file
---@operator add(Plot): Plot

local Plot = class("plot", { __tostring = output.text })

local COORDINATES = { "x", "y", "x2", "y2", "text" }
local AXIS_OPTIONS = { "xlab", "ylab", "xlim", "ylim", "log", "color", "label" }

---@param plot Plot
---@param changes table
---@return Plot
local function changed(plot, changes)
    local copy = figure.copy(plot, changes)
    copy.saved = changes.saved
    return setmetatable(copy, Plot)
end

---@param marks PlotMark[] which the plot takes over
---@param defaults? PlotSettings
---@return Plot
function value.new(marks, defaults)
    for _, mark in ipairs(marks) do
        for _, name in ipairs(COORDINATES) do
            mark[name] = mark[name] and core.plot_coordinate(mark[name])
        end
    end
    return setmetatable({ marks = marks, defaults = defaults or {}, given = {} }, Plot)
end

---Several plots side by side; a single one stands for itself.
---@param plots Plot[]
---@param defaults? PlotSettings
---@return Plot
function value.arranged(plots, defaults)
    if #plots == 1 and not defaults then return plots[1] end
    return changed(value.new({}, defaults), { panels = plots })
end

---@param plot Plot
---@return boolean
function Plot.__silent(plot)
    return plot.saved == true
end

---@param under Plot
---@param over Plot
---@return Plot
function Plot.__add(under, over)
    if getmetatable(under) ~= Plot or getmetatable(over) ~= Plot then
        core.fail("only a plot can be added to a plot")
    end
    if over.panels then core.fail("panels cannot be laid over a plot; add to each one first") end
    if under.panels then
        local parts = {}
        for i, part in ipairs(under.panels) do
            parts[i] = part + over
        end
        return changed(under, { panels = parts })
    end
    local marks = table.move(under.marks, 1, #under.marks, 1, {})
    table.move(over.marks, 1, #over.marks, #marks + 1, marks)
    local defaults = figure.copy(over.defaults, under.defaults)
    -- One part's own title would misdescribe the whole.
    if over.defaults.title and over.defaults.title ~= defaults.title then defaults.title = "" end
    return changed(
        under,
        { marks = marks, defaults = defaults, given = figure.copy(under.given, over.given) }
    )
end

---@param options table
---@param name "xlim"|"ylim"
---@return number[]?
local function limits(options, name)
    local given = options[name]
    if not given then return nil end
    if #given ~= 2 or type(given[1]) ~= "number" or given[1] == given[2] then
        core.fail(string.format("'%s' must be two different numbers (NA follows the data)", name))
    end
    if
        string.find(options.log or "", string.sub(name, 1, 1)) and (given[1] <= 0 or given[2] <= 0)
    then
        core.fail(string.format("'%s' must be above zero on a logarithmic axis", name))
    end
    return { given[1], given[2] }
end

---@param options table
---@param name "width"|"height"
---@return number?
local function inches(options, name)
    local size = options[name]
    if size and (size < 1 or size > output.LARGEST_INCHES) then
        core.fail(string.format("'%s' is in inches, from 1 to %d", name, output.LARGEST_INCHES))
    end
    return size
end

---`color` paints every series, and `label` names the last.
---@param marks PlotMark[]
---@param options table
---@return PlotMark[]
local function restyled(marks, options)
    for _, name in ipairs { "color", "label" } do
        if options[name] and type(options[name]) ~= "string" then
            core.fail(string.format("'%s' must be one string for this kind of plot", name))
        end
    end
    local color = options.color and colour.require(options.color)
    local copies, last = {}, nil
    for i, mark in ipairs(marks) do
        copies[i] = figure.copy(mark, mark.series and { color = color } or nil)
        if mark.series and mark.kind ~= "text" then last = copies[i] end
    end
    if last and options.label then
        last.label = last.note and options.label .. ", " .. last.note or options.label
        last.label_at = nil
    end
    return copies
end

---@param plot Plot
---@param options table
---@return Plot
local function with_options(plot, options)
    local given = figure.copy(plot.given, {
        title = options.title,
        width = inches(options, "width"),
        height = inches(options, "height"),
        columns = options.columns,
    })
    if not plot.panels then
        given = figure.copy(given, {
            xlab = options.xlab,
            ylab = options.ylab,
            xlim = limits(options, "xlim"),
            ylim = limits(options, "ylim"),
            log = options.log,
        })
        return changed(plot, { given = given, marks = restyled(plot.marks, options) })
    end
    local shared, parts = {}, {}
    for _, name in ipairs(AXIS_OPTIONS) do
        shared[name] = options[name]
    end
    for i, part in ipairs(plot.panels) do
        parts[i] = with_options(part, shared)
    end
    return changed(plot, { given = given, panels = parts })
end

---Applies the options that every plotting function takes, and writes the file if one is named.
---@param plot Plot
---@param options table
---@return Plot
function value.finish(plot, options)
    plot = with_options(plot, options)
    if not options.file then return plot end
    output.save(plot, options.file)
    return changed(plot, { saved = true })
end

return value
