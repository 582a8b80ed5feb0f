-- Pictures of assessments, comparisons, bootstrap tables and bias-variance results.
local colour = require "plot.colour"
local core = require "core"
local input = require "plot.input"
local path = require "plot.path"
local tenfold = require "tenfold"
local value = require "plot.value"

local results = {}

local ESTIMATES = {
    "train",
    "cp",
    "gcv",
    "loocv",
    "cv",
    "boot",
    "boot_loo",
    "boot632",
    "boot632plus",
    "boot_optimism",
    "test",
}
local SQUARED_ONLY = { cp = true, gcv = true, loocv = true }
local ROWS_PER_BIN, FEWEST_BINS, MOST_BINS = 20, 3, 10

---A row for each name, with its estimate and interval.
---@param rows { names: any, estimate: any, lower: any, upper: any }
---@param reference? number where to rule a line
---@param defaults PlotSettings
---@return Plot
local function dot_chart(rows, reference, defaults)
    local y, series = input.categories(rows.names), {}
    defaults.categories = #y
    local marks = {
        { kind = "error_bars", x = rows.lower, x2 = rows.upper, y = y, y2 = y, series = series },
        { kind = "points", x = rows.estimate, y = y, series = series },
    }
    if reference then
        table.insert(
            marks,
            1,
            { kind = "rules", x = reference, color = colour.GREY, dashed = true }
        )
    end
    return value.new(marks, defaults)
end

---@return PlotMark
local function diagonal()
    return { kind = "rules", y = 0, slope = 1, color = colour.GREY, dashed = true }
end

---@param assessment table
---@return any observed
---@return any predictions
local function held_out(assessment)
    if not assessment.predictions then
        core.fail("the assessment has no held-out predictions; assess with cross-validation")
    end
    if core.class_name(assessment.predictions) ~= "vector" then
        core.fail("this plot needs a model with one response")
    end
    return assessment.observed, assessment.predictions
end

---@type table<string, fun(assessment: table, options: table): Plot>
results.assessment = {}

function results.assessment.estimates(assessment)
    local rows = { names = {}, estimate = {}, lower = {}, upper = {} }
    for _, name in ipairs(ESTIMATES) do
        local estimate = assessment[name]
        if estimate and (assessment.loss == "squared" or not SQUARED_ONLY[name]) then
            local i, se = #rows.names + 1, rawget(assessment, name .. "_se") or tenfold.NA
            rows.names[i], rows.estimate[i] = name, estimate
            rows.lower[i], rows.upper[i] = estimate - se, estimate + se
        end
    end
    local has_bars = assessment.cv_se or assessment.test_se
    local xlab = string.format("mean %s loss", assessment.loss)
        .. (has_bars and " (with 1 SE)" or "")
    return dot_chart(rows, nil, { title = "Estimates of prediction error", xlab = xlab })
end

function results.assessment.roc(assessment)
    local observed, predictions = held_out(assessment)
    if not assessment.auc then core.fail("an ROC curve needs a binary response") end
    local curve = core.roc_curve(observed, predictions)
    local line = { kind = "lines", x = curve.false_positive, y = curve.true_positive, series = {} }
    line.label = string.format("AUC %.3f", assessment.auc)
    line.note = line.label
    return value.new({ diagonal(), line }, {
        title = "ROC curve, on held-out rows",
        xlab = "false positive rate",
        ylab = "true positive rate",
        width = 4.8,
        height = 4.8,
    })
end

function results.assessment.calibration(assessment)
    local observed, predictions = held_out(assessment)
    local defaults =
        { title = "Calibration, on held-out rows", xlab = "predicted", ylab = "observed" }
    if not assessment.auc then
        local points = { kind = "points", x = predictions, y = observed, series = {} }
        return value.new({ points, diagonal() }, defaults)
    end
    local count = math.max(FEWEST_BINS, math.min(#observed // ROWS_PER_BIN, MOST_BINS))
    local bins, series = core.calibration_curve(observed, predictions, count), {}
    local x = bins.predicted
    defaults.xlab, defaults.ylab = "predicted probability", "observed share (with 95% interval)"
    defaults.xlim, defaults.ylim = { 0, 1 }, { 0, 1 }
    return value.new({
        diagonal(),
        { kind = "error_bars", x = x, x2 = x, y = bins.lower, y2 = bins.upper, series = series },
        { kind = "points", x = x, y = bins.observed, series = series },
    }, defaults)
end

---The bars are those of the paired difference from the best model, which is what decides a choice.
---@param columns table<string, any>
---@return Plot
function results.comparison(columns)
    local cv, se = columns.cv, columns.cv_diff_se
    local rows = { names = columns.model, estimate = cv, lower = cv - se, upper = cv + se }
    return dot_chart(rows, tenfold.min(cv, { skip_na = true }), {
        title = "Models compared on the same folds",
        xlab = "CV error (with 1 SE of the difference from the best)",
    })
end

---The intercept is left out, because its scale would crush the slopes'.
---@param columns table<string, any>
---@return Plot
function results.intervals(columns)
    local slopes = tenfold.which(tenfold.ne(tenfold.factor(columns.term), "(Intercept)"))
    local kept = #slopes > 0 and slopes or tenfold.seq(1, #columns.term)
    local lower, upper = columns.lower[kept], columns.upper[kept]
    local estimate = columns.estimate and columns.estimate[kept] or (lower + upper) / 2
    local rows = { names = columns.term[kept], estimate = estimate, lower = lower, upper = upper }
    return dot_chart(rows, 0, { xlab = "estimate and interval" })
end

local PARTS = {
    { "risk", "risk" },
    { "mse", "MSE" },
    { "bias2", "squared bias" },
    { "variance", "variance" },
    { "train", "training error" },
}

---@param frame any
---@param options table
---@return Plot
function results.bias_variance(frame, options)
    local view = path.view(frame, options.x or "value")
    local columns, rows = view.columns, view.rows
    local x, marks = columns[view.along][rows], {}
    if #rows > #tenfold.unique(columns.value) then
        core.fail('this frame has several rows for each value; plot(bias2 ~ x, it, color="value")')
    end
    if columns.noise then
        marks[1] = {
            kind = "lines",
            x = x,
            y = columns.noise[rows],
            color = colour.GREY,
            dashed = true,
            label = "noise",
            label_at = "right",
        }
    end
    for _, part in ipairs(PARTS) do
        local name, label = part[1], part[2]
        if columns[name] then
            marks[#marks + 1] = {
                kind = "lines",
                x = x,
                y = columns[name][rows],
                series = name,
                label = label,
                label_at = "right",
            }
        end
    end
    local loss = columns.risk and "risk" or "mse"
    local best = tenfold.which_min(columns[loss])
    path.mark_row(
        view,
        marks,
        loss,
        best,
        best and "least risk: " .. path.setting(columns, view.along, best)
    )
    return value.new(marks, {
        title = "Bias and variance",
        xlab = path.axis_name(view.along),
        ylab = "mean squared error",
        log = view.log,
    })
end

return results
