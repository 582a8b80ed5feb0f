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
---@return string? name
---@return any? values
local function sole_predictor(fit)
    local name = #fit.variables == 1 and fit.variables[1] or nil
    local values = name and input.columns(fit.data)[name]
    if not values or input.kind(values) ~= "number" or core.class_name(fit.y) ~= "vector" then
        return nil
    end
    return name, values
end

---@param fit any
---@param options table
---@return string name of the predictor
---@return any grid a frame of its values
local function prediction_grid(fit, options)
    local name, x = sole_predictor(fit)
    if not name then core.fail("a fitted curve needs one response and one numeric predictor") end
    x = x[tenfold.which(tenfold.eq(tenfold.is_na(tenfold.fitted(fit)), false))]
    local grid = xy.sweep(tenfold.min(x), tenfold.max(x), options.log)
    return name, --[[@as string]]
        tenfold.frame { [name] = grid }
end

---The fitted curve alone.
---@param fit any
---@param options table
---@return Plot
function model.line(fit, options)
    local name, grid = prediction_grid(fit, options)
    local line = { kind = "lines", x = grid[name], y = tenfold.predict(fit, grid), series = {} }
    line.name, line.dashed = fit.title, options.dashed
    return value.new({ line }, { xlab = name, ylab = fit.response })
end

---@type table<string, fun(fit: any, options: table): Plot>
local views = {}

function views.fit(fit, options)
    local name, grid = prediction_grid(fit, options)
    local line = model.line(fit, options)
    local marks = { { kind = "points", x = fit.data[name], y = fit.y, color = colour.GREY } }
    -- Whether a method has intervals is for predict to say.
    local has_band, band = pcall(tenfold.predict, fit, grid, { interval = "confidence" })
    if has_band then
        local series = line.marks[1].series
        table.insert(
            marks,
            1,
            { kind = "band", x = grid[name], y = band.lower, y2 = band.upper, series = series }
        )
    end
    return value.new(marks) + line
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
    return fit.tuning ~= nil and fit.path ~= nil and #fit.path > 1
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
    return path.column(view, fit.by, view.chosen, view.choice)
end

function views.path(fit, options)
    return path.coefficients(path_view(fit, options), fit)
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
