-- The summary of a model: its coefficients, with tests where they are valid, and its fit.
local class = require "class"
local core = require "core"
local grid = require "print.grid"
local number = require "print.number"
local printer = require "print.model"
local tenfold = require "tenfold"
local text = require "print.text"

local model = {}

local LEAST_P = 2e-16

---@class ModelSummary
---@field fit any
---@field tested boolean whether textbook tests hold
---@field coefficients any a frame, or nil
---@field n integer
---@field df number?
---@field sigma any
---@field r2 any
---@field adjr2 number?
---@field f number?
---@field f_df integer[]?
---@field p number?

---@param values number[]
---@param header string
---@param format fun(value: number): string
---@return GridColumn
local function formatted(values, header, format)
    local cells = { header = header }
    for i, value in ipairs(values) do
        cells[i] = value ~= value and "NA" or format(value)
    end
    return cells
end

---@param p number
---@return string
local function p_value(p)
    if p < LEAST_P then return "<" .. LEAST_P end
    return string.format(p < 1e-4 and "%.1e" or "%.4f", p)
end

---@param summary ModelSummary
---@return string
local function coefficient_table(summary)
    local frame, fit = summary.coefficients, summary.fit
    if not frame then return "" end
    local terms = formatted(frame.term, "", text.harmless)
    local columns = { terms, printer.aligned(frame.estimate, "estimate") }
    terms.left = true
    if summary.tested then
        columns[3] = printer.aligned(frame.se, "std. error", 4)
        columns[4] = formatted(
            frame.statistic,
            fit.family == "binomial" and "z" or "t",
            function(value)
                return string.format(math.abs(value) < 1e6 and "%.2f" or "%.1e", value)
            end
        )
        columns[5] = formatted(frame.p, "p", p_value)
    elseif type(fit.response) == "string" then
        columns[3] = printer.aligned(tenfold.coef(fit, { standardized = true }), "per sd", 4)
    end
    if type(fit.response) == "table" then
        table.insert(columns, 1, formatted(frame.response, "response", text.harmless))
        columns[1].left = true
    end
    return table.concat(grid.lines(columns), "\n")
end

---@param summary ModelSummary
---@return string
local function format(summary)
    number.check_fields(summary, { "f", "adjr2", "p" })
    local fit = summary.fit
    local closing = { printer.measures(fit) }
    if summary.f then
        closing[#closing + 1] = string.format(
            "Adjusted R² %s; F %s on %d and %d degrees of freedom, p %s.",
            number.format(summary.adjr2, 4),
            number.format(summary.f, 4),
            summary.f_df[1],
            summary.f_df[2],
            p_value(summary.p)
        )
    end
    table.move(printer.notes(fit), 1, 4, #closing + 1, closing)
    if summary.coefficients and not summary.tested then
        closing[#closing + 1] = "No p-values: the model was selected or penalised on these data, "
            .. "so they would mislead. bootstrap(fit, 1000) gives standard errors and intervals."
    end
    return text.blocks(printer.heading(fit), coefficient_table(summary), text.lines(closing))
end

local Summary = class("summary", { __tostring = format })

---The test of all the slopes together.
---@param summary table
local function add_f_test(summary)
    local fit = summary.fit
    local intercept = summary.coefficients.term[1] == "(Intercept)" and 1 or 0
    local slopes, left = fit.df - intercept, fit.n - fit.df
    if left == 0 then return end
    summary.adjr2 = 1 - (1 - summary.r2) * (fit.n - intercept) / left
    if slopes == 0 or fit.rss == 0 then return end
    summary.f = (fit.null_deviance - fit.rss) / slopes / (fit.rss / left)
    summary.f_df = { slopes, left }
    summary.p = core.f_p_value(summary.f, slopes, left)
end

---@param fit any
---@return any
function model.summarize(fit)
    if fit.by == "none" then return fit.path end
    local summary =
        { fit = fit, n = fit.n, df = fit.df, rss = fit.rss, sigma = fit.sigma, r2 = fit.r2 }
    summary.coefficients, summary.tested = core.coefficients(fit)
    if summary.tested and type(summary.r2) == "number" then add_f_test(summary) end
    return setmetatable(summary, Summary)
end

return model
