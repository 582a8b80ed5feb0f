-- contour.
local core = require "core"
local number = require "print.number"
local tenfold = require "tenfold"
local value = require "plot.value"

local contour = {}

local INTERVALS, MOST_LEVELS = 10, 1000

---@param x any
---@param y any
---@param height fun(x: number, y: number): number
---@return any matrix
local function sampled(x, y, height)
    local heights = {}
    for j = 1, #y do
        for i = 1, #x do
            local z = height(x[i], y[j])
            if type(z) ~= "number" then
                core.fail(string.format("'z' must return a number, not %s", type(z)))
            end
            heights[#heights + 1] = z
        end
    end
    return tenfold.matrix(heights, { nrow = #x, ncol = #y })
end

---@param arguments table
---@return any x
---@return any y
---@return any z a matrix
local function surface(arguments)
    local x, y, z = arguments.x, arguments.y, arguments.z
    local is_matrix = core.class_name(x) == "matrix"
    if is_matrix and not y and not z then
        return tenfold.seq(1, tenfold.nrow(x)), tenfold.seq(1, tenfold.ncol(x)), x
    end
    if is_matrix or not y or not z then core.fail("give x, y and z, or a matrix alone") end
    return x, y, type(z) == "function" and sampled(x, y, z) or z
end

---@param arguments table
---@return Plot
function contour.contour(arguments)
    local x, y, z = surface(arguments)
    if #x < 2 or #y < 2 then core.fail("the grid needs at least two values each of x and y") end
    local levels = arguments.levels or core.contour_levels(z, INTERVALS)
    if #levels > MOST_LEVELS then
        core.fail(string.format("%d levels are too many (the limit is %d)", #levels, MOST_LEVELS))
    end
    local marks, series = {}, {}
    for i = 1, #levels do
        local mark = { kind = "lines", series = series, label_at = "line" }
        mark.x, mark.y = core.contour_points(x, y, z, levels[i])
        mark.label = number.format(levels[i])
        marks[i] = mark
    end
    -- Blank text at two corners stretches the axes over the whole grid.
    marks[#marks + 1] =
        { kind = "text", x = { x[1], x[#x] }, y = { y[1], y[#y] }, text = { "", "" } }
    return value.finish(value.new(marks), arguments)
end

return contour
