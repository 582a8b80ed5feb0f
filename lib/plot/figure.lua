-- Turns a plot into the figure that C draws (src/bind/figure.c): settles each option, and gives
-- every series its colour, shape and place in the legend.
local colour = require "plot.colour"

local figure = {}

local SHAPES = { "disc", "triangle", "square", "diamond" }

---@generic T: table
---@param fields T
---@param changes? table
---@return T
function figure.copy(fields, changes)
    local copy = {}
    for _, source in ipairs { fields, changes } do
        for key, field in pairs(source) do
            copy[key] = field
        end
    end
    return copy
end

---@param plot Plot
---@return PlotSettings
function figure.settings(plot)
    return figure.copy(plot.defaults, plot.given)
end

---Series differ in shape as well as colour, and in dashes once the colours run out.
---@param mark PlotMark
---@param index integer of its series, from 0
local function style(mark, index)
    local colours = #colour.SERIES
    if not mark.color then
        mark.color = colour.SERIES[index % colours + 1]
        mark.dashed = mark.dashed or (mark.kind == "lines" and index // colours % 2 == 1)
    end
    mark.shape = mark.shape or SHAPES[index % #SHAPES + 1]
end

---@param marks PlotMark[]
---@return PlotMark[]
local function styled(marks)
    local named = 0
    for _, mark in ipairs(marks) do
        named = named + (mark.name and 1 or 0)
    end
    local copies, indexes, count, listed = {}, {}, 0, {}
    for i, original in ipairs(marks) do
        local mark = figure.copy(original)
        mark.label = mark.label or (named > 1 and mark.name or nil)
        if mark.series then
            if not indexes[mark.series] then
                indexes[mark.series], count = count, count + 1
            end
            style(mark, indexes[mark.series])
        end
        if mark.label and not mark.label_at then
            local entry = string.format("%s %s", mark.color, mark.label)
            if listed[entry] then mark.label = nil end
            listed[entry] = true
        end
        copies[i] = mark
    end
    return copies
end

---@param settings PlotSettings
---@param name "x"|"y"
---@return table
local function axis(settings, name)
    local limits = settings[name .. "lim"] or {}
    local log = string.find(settings.log or "", name) ~= nil
    return { label = settings[name .. "lab"], from = limits[1], to = limits[2], log = log }
end

---@param plot Plot
---@return table
local function panel(plot)
    local settings = figure.settings(plot)
    local marks = styled(plot.marks)
    return {
        title = settings.title,
        x = axis(settings, "x"),
        y = axis(settings, "y"),
        marks = marks,
    }
end

---@param plot Plot
---@param columns integer
---@return table
function figure.of(plot, columns)
    local panels = {}
    for i, part in ipairs(plot.panels or { plot }) do
        panels[i] = panel(part)
    end
    local title = plot.panels and figure.settings(plot).title or nil
    return { title = title, columns = columns, panels = panels }
end

return figure
