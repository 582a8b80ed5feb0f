-- panels and save_plot.
local core = require "core"
local tenfold = require "tenfold"
local value = require "plot.value"

local arrange = {}

local MOST_PANELS = 100

---@param list any[]
---@return Plot[]
local function single_panels(list)
    local plots = {}
    for i = 1, #list do
        local plot = list[i]
        if core.class_name(plot) ~= "plot" then
            core.fail(string.format("item %d is not a plot", i))
        end
        local parts = plot.panels or { plot }
        table.move(parts, 1, #parts, #plots + 1, plots)
    end
    return plots
end

---@param plots Plot[]
---@param defaults? PlotSettings
---@return Plot
function arrange.grid(plots, defaults)
    if #plots == 0 then core.fail("there is nothing to plot") end
    if #plots > MOST_PANELS then
        core.fail(string.format("%d panels are too many (the limit is %d)", #plots, MOST_PANELS))
    end
    return value.arranged(plots, defaults)
end

---panels{p, q, columns=1} has its options in the list, so they are passed again to be checked.
---@param list table
---@param arguments table
---@return Plot
local function panels_of_list(list, arguments)
    local options = {}
    for _, source in ipairs { list, arguments } do
        for key, option in pairs(source) do
            if type(key) == "string" then options[key] = option end
        end
    end
    return tenfold.panels(arrange.grid(single_panels(list)), options)
end

---@param arguments table
---@return Plot
function arrange.panels(arguments)
    local first = arguments[1]
    if #arguments == 1 and type(first) == "table" and not core.class_name(first) then
        return panels_of_list(first, arguments)
    end
    if arguments.columns == 0 then core.fail("'columns' must be 1 or more") end
    return value.finish(arrange.grid(single_panels(arguments), {}), arguments)
end

---@param arguments table
function arrange.save_plot(arguments)
    local options = { file = arguments.path, width = arguments.width, height = arguments.height }
    value.finish(arguments.p, options)
end

return arrange
