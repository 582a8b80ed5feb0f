-- Pictures of a model.
local arrange = require "plot.arrange"
local colour = require "plot.colour"
local core = require "core"
local input = require "plot.input"
local path = require "plot.path"
local tenfold = require "tenfold"
local value = require "plot.value"
local xy = require "plot.xy"

local model = {}

local SMOOTHERS = { knn = true, local_poly = true, smooth_spline = true }

---@param fit any
---@return any? values on the rows that were fitted
local function sole_predictor(fit)
    if #fit.variables ~= 1 or type(fit.response) ~= "string" then return nil end
    local values = input.columns(core.model_variables(fit))[fit.variables[1]]
    return values and input.kind(values) == "number" and values or nil
end

---@param fit any
---@return string
local function distinguishing_name(fit)
    local detail = fit.chosen and path.setting(input.columns(fit.path), fit.tuning, fit.chosen)
        or fit.formula
    return detail and string.format("%s, %s", fit.method, detail) or fit.method
end

---The fitted curve alone.
---@param fit any
---@param options table
---@return Plot
function model.line(fit, options)
    local x = sole_predictor(fit)
    if not x then core.fail("a fitted curve needs one response and one numeric predictor") end
    local grid = xy.sweep(tenfold.min(x), tenfold.max(x), options.log)
    local line = { kind = "lines", x = grid, y = tenfold.predict(fit, grid), series = {} }
    line.name, line.dashed = distinguishing_name(fit), options.dashed
    local ylab = fit.event and string.format("probability that %s is %s", fit.response, fit.event)
    return value.new({ line }, { xlab = fit.variables[1], ylab = ylab or fit.response })
end

---@type table<string, fun(fit: any, options: table): Plot>
local views = {}

function views.fit(fit, options)
    local curve = model.line(fit, options)
    local line, y = curve.marks[1], fit.y
    y = y[tenfold.eq(tenfold.is_na(y), false)]
    local marks = { { kind = "points", x = sole_predictor(fit), y = y, color = colour.GREY } }
    -- Whether a method has intervals is for predict to say.
    local has_band, band = pcall(tenfold.predict, fit, line.x, { interval = "confidence" })
    if has_band then
        marks[2] =
            { kind = "band", x = line.x, y = band.lower, y2 = band.upper, series = line.series }
    end
    return value.new(marks) + curve
end

---@param fitted any
---@param residuals any
---@param response? string
---@return Plot
local function residual_plot(fitted, residuals, response)
    return value.new({
        { kind = "rules", y = 0, color = colour.GREY, dashed = true },
        { kind = "points", x = fitted, y = residuals, series = {} },
    }, { xlab = "fitted " .. (response or "value"), ylab = "residual" })
end

function views.residuals(fit)
    local fitted, residuals = tenfold.fitted(fit), tenfold.residuals(fit)
    if core.class_name(fitted) == "vector" then
        return residual_plot(
            fitted,
            residuals,
            fit.family == "binomial" and "probability" or fit.response
        )
    end
    local plots = {}
    for j, response in ipairs(tenfold.names(fitted)) do
        plots[j] = residual_plot(tenfold.column(fitted, j), tenfold.column(residuals, j), response)
    end
    return arrange.grid(plots)
end

---@param fit any
---@return boolean
local function has_path(fit)
    return fit.tuning ~= nil and #fit.path > 1
end

---@param fit any
---@param options table
---@return PathView
local function path_view(fit, options)
    if not has_path(fit) then
        local remedy = fit.tuning and string.format("leave out '%s', or give a list", fit.tuning)
        core.fail("the model has no path: " .. (remedy or "it has nothing to tune"))
    end
    return path.view(fit.path, options.x, fit)
end

function views.tuning(fit, options)
    local view = path_view(fit, options)
    if not view.columns[fit.by] then return path.best_by(view) end
    local plot = path.column(view, fit.by, view.chosen, view.choice)
    return fit.rule == "1se" and plot + path.one_se_rule(view, fit.by) or plot
end

function views.path(fit, options)
    local view, coefficients =
        path_view(fit, options), tenfold.coef_path(fit, { standardized = true })
    if type(fit.response) == "string" then
        return path.coefficients(view, coefficients, view.rows)
    end
    -- Each candidate has a column for each response.
    local plots = {}
    for i, response in ipairs(fit.response) do
        plots[i] = path.coefficients(view, coefficients, (view.rows - 1) * #fit.response + i)
        plots[i].defaults.title = response
    end
    return arrange.grid(plots)
end

function views.criteria(fit, options)
    return path.criteria(path_view(fit, options))
end

function views.df(fit, options)
    local view = path_view(fit, options)
    local df = view.columns.df
    if not df or tenfold.sum(tenfold.is_na(df)) == #df then
        core.fail("this method has no degrees of freedom")
    end
    return path.column(view, "df", view.chosen, view.choice)
end

model.views = views

---A smoother is about its curve even when it was tuned.
---@param fit any
---@return string
function model.natural_view(fit)
    local has_curve = fit.by ~= "none" and sole_predictor(fit) ~= nil
    if has_path(fit) and not (has_curve and SMOOTHERS[fit.method]) then return "tuning" end
    return has_curve and "fit" or "residuals"
end

return model
