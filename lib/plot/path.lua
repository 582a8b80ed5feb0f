-- Pictures of a path: what changes as the tuning value does.
local arrange = require "plot.arrange"
local colour = require "plot.colour"
local core = require "core"
local input = require "plot.input"
local number = require "print.number"
local tenfold = require "tenfold"
local value = require "plot.value"

local path = {}

local CRITERIA = { "cv", "loocv", "gcv", "cp", "aic", "bic", "adjr2" }
local TITLES = {
    cv = "CV error",
    loocv = "leave-one-out error",
    gcv = "GCV",
    cp = "Cp",
    aic = "AIC",
    bic = "BIC",
    adjr2 = "adjusted R-squared",
    rss = "RSS",
    df = "degrees of freedom",
}
local MOST_DOTTED, MOST_ERROR_BARS, MOST_COEFFICIENTS = 40, 120, 200

---A path, seen along one of its columns.
---@class PathView
---@field columns table<string, any>
---@field along string the column on the x axis
---@field rows any the best candidate of each size, in order of x
---@field chosen? integer a row
---@field choice? string what was chosen
---@field log? string

---@param column string
---@return string
function path.axis_name(column)
    return TITLES[column] or column
end

---Whether the values look evenly spaced in their logarithms.
---@param x any a sorted vector
---@return boolean
local function wants_log(x)
    if #x < 3 or input.kind(x) ~= "number" then return false end
    return x[1] > 0 and x[#x] >= 20 * x[1] and tenfold.median(x) < (x[1] + x[#x]) / 5
end

---@param columns table<string, any>
---@param name string
---@param row integer
---@return string
function path.setting(columns, name, row)
    local cell = columns[name][row]
    return name .. " = " .. (type(cell) == "number" and number.format(cell, 4) or tostring(cell))
end

---Follows the tuning value, in the direction that takes x to the right. Sorting by x would scramble
---a path on which x repeats or turns back, as the lasso's df does.
---@param rows any
---@param x any
---@param tuning any
---@return any rows
local function in_path_order(rows, x, tuning)
    local key = (input.kind(tuning) == "number" and tuning or x)[rows]
    -- A search in both directions can return to a size, and its rows are in order already.
    if #tenfold.unique(key) < #key then return rows end
    local rising = rows[tenfold.order(key)]
    if x[rising[1]] > x[rising[#rising]] then
        return rows[tenfold.order(key, { decreasing = true })]
    end
    return rising
end

---@param frame any
---@param along? string the tuning value by default
---@param fit? any
---@return PathView
function path.view(frame, along, fit)
    local columns = input.columns(frame)
    local tuning = fit and columns[fit.tuning] and fit.tuning or tenfold.names(frame)[1]
    along = along or tuning
    if along == "df" and not columns.df then core.fail("this method has no degrees of freedom") end
    local x = frame[along]
    local rows = columns.rank and tenfold.which(tenfold.eq(columns.rank, 1))
        or tenfold.seq(1, #frame)
    if input.kind(x) == "number" then
        rows = in_path_order(rows, x, columns[tuning])
    else
        columns[along] = input.categories(x)
    end
    local chosen = fit and fit.by ~= "none" and fit.chosen or nil
    return {
        columns = columns,
        along = along,
        rows = rows,
        chosen = chosen,
        choice = chosen and "chosen: " .. path.setting(columns, tuning, chosen),
        log = along ~= "df" and wants_log(x[rows]) and "x" or nil,
    }
end

---@param view PathView
---@param marks PlotMark[]
---@param name string
---@param row? integer
---@param label? string
function path.mark_row(view, marks, name, row, label)
    if not row then return end
    local x, y = view.columns[view.along][{ row }], view.columns[name][{ row }]
    table.insert(marks, 1, { kind = "rules", x = x, color = colour.GREY, dashed = true })
    marks[#marks + 1] =
        { kind = "points", x = x, y = y, shape = "ring", color = colour.SERIES[2], label = label }
end

---@param view PathView
---@param name string
---@return PlotMark[]
local function curve(view, name)
    local columns, rows = view.columns, view.rows
    local x, y, marks, series = columns[view.along][rows], columns[name][rows], {}, {}
    local se = name == "cv" and columns.cv_se and columns.cv_se[rows]
    if se and #rows > MOST_ERROR_BARS then
        marks[1] = { kind = "band", x = x, y = y - se, y2 = y + se, series = series }
    elseif se then
        marks[1] =
            { kind = "error_bars", x = x, x2 = x, y = y - se, y2 = y + se, color = colour.PALE }
    end
    if #rows < #columns[name] then
        marks[#marks + 1] =
            { kind = "points", x = columns[view.along], y = columns[name], color = colour.PALE }
    end
    marks[#marks + 1] = { kind = "lines", x = x, y = y, series = series }
    if #rows <= MOST_DOTTED then
        marks[#marks + 1] = { kind = "points", x = x, y = y, series = series, shape = "disc" }
    end
    return marks
end

---A loss that explodes towards a perfect fit would flatten the part that matters.
---@param y any
---@return boolean
local function explodes(y)
    local finite = y[tenfold.which(tenfold.lt(y, math.huge))]
    return #finite > 0
        and tenfold.min(finite) > 0
        and tenfold.max(finite) > 200 * tenfold.min(finite)
end

---@param view PathView
---@param name string
---@param row? integer the candidate to mark
---@param label? string
---@return Plot
function path.column(view, name, row, label)
    local marks = curve(view, name)
    path.mark_row(view, marks, name, row, label)
    local has_bars = name == "cv" and view.columns.cv_se
    local is_loss = name == "cv" or name == "loocv" or name == "gcv"
    return value.new(marks, {
        xlab = path.axis_name(view.along),
        ylab = path.axis_name(name) .. (has_bars and " (with 1 SE)" or ""),
        log = (view.log or "") .. (is_loss and explodes(view.columns[name]) and "y" or ""),
    })
end

---The level below which the one-standard-error rule takes the simplest candidate.
---@param view PathView
---@param name string
---@return Plot
function path.one_se_rule(view, name)
    local errors, se = view.columns[name], view.columns[name .. "_se"]
    local best = tenfold.which_min(errors)
    local level = errors[best] + se[best]
    return value.new {
        { kind = "rules", y = level, color = colour.GREY, dashed = true, label = "best + 1 SE" },
    }
end

---@param view PathView
---@return string[]
local function computed_criteria(view)
    local names = {}
    for _, name in ipairs(CRITERIA) do
        local column = view.columns[name]
        if column and tenfold.sum(tenfold.is_na(column)) < #column then names[#names + 1] = name end
    end
    return #names > 0 and names or { "rss" }
end

---One criterion, with its own best candidate marked.
---@param view PathView
---@param name? string the most trustworthy by default
---@return Plot
function path.best_by(view, name)
    name = name or computed_criteria(view)[1]
    local best = (name == "adjr2" and tenfold.which_max or tenfold.which_min)(view.columns[name])
    return path.column(
        view,
        name,
        best,
        best and "best: " .. path.setting(view.columns, view.along, best)
    )
end

---@param view PathView
---@return Plot
function path.criteria(view)
    local plots = {}
    for i, name in ipairs(computed_criteria(view)) do
        plots[i] = path.best_by(view, name)
    end
    return arrange.grid(plots)
end

---The coefficients that are ever non-zero, those that reach furthest first.
---@param coefficients any
---@param candidates any
---@return PlotMark[]
local function coefficient_lines(coefficients, candidates)
    local lines, reach = {}, {}
    for i, name in ipairs(tenfold.row_names(coefficients)) do
        local y = tenfold.row(coefficients, i)[candidates]
        local size = tenfold.max(tenfold.abs(y), { skip_na = true })
        if name ~= "(Intercept)" and size > 0 then
            local line = { kind = "lines", y = y, label = name, series = name }
            lines[#lines + 1], reach[line] = line, size
        end
    end
    table.sort(lines, function(a, b)
        return reach[a] > reach[b] or (reach[a] == reach[b] and a.label < b.label)
    end)
    return lines
end

---@param view PathView
---@param coefficients any a matrix with a row for each
---@param candidates any its columns that go with the view's rows
---@return Plot
function path.coefficients(view, coefficients, candidates)
    local rows, df = view.rows, view.columns.df
    local lines = coefficient_lines(coefficients, candidates)
    if #lines == 0 then core.fail("every coefficient is zero along the whole path") end
    -- The lines are furthest apart at the end that is least constrained.
    local side = df and df[rows[1]] > df[rows[#rows]] and "left" or "right"
    local x = view.columns[view.along]
    local marks, sorted = { { kind = "rules", y = 0, color = colour.PALE } }, x[rows]
    for i = 1, math.min(#lines, MOST_COEFFICIENTS) do
        lines[i].x, lines[i].label_at = sorted, side
        marks[#marks + 1] = lines[i]
    end
    if view.chosen then
        local at = x[{ view.chosen }]
        marks[#marks + 1] = { kind = "rules", x = at, dashed = true, label = view.choice }
    end
    local shown = string.format(" (the %d largest of %d)", MOST_COEFFICIENTS, #lines)
    return value.new(marks, {
        xlab = path.axis_name(view.along),
        ylab = "standardised coefficient" .. (#lines > MOST_COEFFICIENTS and shown or ""),
        log = view.log,
    })
end

return path
