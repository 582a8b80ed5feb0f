-- Models as text, and the descriptions that summaries and assessments share with them.
local grid = require "print.grid"
local number = require "print.number"
local tenfold = require "tenfold"
local text = require "print.text"

local printer = { next_field = next }

local LONGEST_FORMULA = 150
local MOST_COEFFICIENTS = 40

local CRITERIA = {
    cv = "cross-validation",
    loocv = "leave-one-out",
    gcv = "GCV",
    aic = "AIC",
    bic = "BIC",
    cp = "Cp",
    adjr2 = "adjusted R²",
}

---@param fit any
---@return string
local function subject(fit)
    local formula = fit.formula and tostring(fit.formula)
    if formula and #formula <= LONGEST_FORMULA then return formula end
    local response = type(fit.response) == "table" and text.listed(fit.response) or fit.response
    return response .. " on " .. text.counted(#fit.variables, "variable")
end

---"Ridge regression: bwt ~ ."
---@param fit any
---@return string
function printer.title(fit)
    local binomial = fit.family == "binomial" and fit.method ~= "logistic"
    return string.format("%s%s: %s", fit.title, binomial and " (binomial)" or "", subject(fit))
end

---"lambda = 252, chosen by GCV", or nil if there is nothing to tune.
---@param fit any
---@return string?
function printer.tuning(fit)
    if not fit.tuning then return nil end
    if fit.by == "none" then return "a path over " .. fit.tuning .. ", with no choice made" end
    local value = fit[fit.tuning]
    local shown = type(value) == "number" and number.format(value, 5) or tostring(value)
    local setting = fit.tuning .. " = " .. text.harmless(shown)
    if not fit.by then return setting end
    local rule = fit.rule == "1se" and " and the one-standard-error rule" or ""
    return setting .. ", chosen by " .. CRITERIA[fit.by] .. rule
end

---"189 rows (3 dropped for missing values)"
---@param fit any
---@return string
function printer.rows(fit)
    local rows = text.counted(fit.n, fit.weights and "weighted row" or "row")
    if fit.dropped == 0 then return rows end
    return string.format("%s (%d dropped for missing values)", rows, fit.dropped)
end

---@param fit any
---@return string
function printer.heading(fit)
    local lines = { printer.title(fit) }
    lines[#lines + 1] = fit.objective and "It " .. fit.objective .. "."
    local facts = { printer.rows(fit) }
    facts[#facts + 1] = printer.tuning(fit)
    facts[#facts + 1] = fit.event and string.format("the event is %s = %s", fit.response, fit.event)
    return text.lines(lines) .. "\n" .. text.clauses(facts)
end

---Why a fit has no tests or criteria, or nil if it has residuals.
---@param fit any
---@return string?
function printer.perfection(fit)
    if fit.family ~= "gaussian" then return nil end
    local interpolates = fit.df and fit.df > fit.n - 1e-9
    if interpolates or tenfold.min(fit.rss) == 0 then
        local cause = interpolates and "The fit uses as many degrees of freedom as there are rows"
            or type(fit.response) == "table" and "One of the responses is fitted exactly"
            or fit.null_deviance == 0 and "The response is constant"
            or "The residuals are zero, up to rounding"
        return cause .. ": a perfect fit leaves no noise for tests or criteria."
    end
end

---What was left out of the fit, and why.
---@param fit any
---@return string[]
function printer.notes(fit)
    local notes = { printer.perfection(fit) }
    for _, kind in ipairs {
        { fit.constant, "Left out as constant: %s." },
        { fit.aliased, "Left out as aliased with earlier columns: %s." },
        { fit.separating, "The classes are separated by %s, which have no finite estimates." },
    } do
        if #kind[1] > 0 then notes[#notes + 1] = string.format(kind[2], text.listed(kind[1])) end
    end
    return notes
end

---"df 4.69, residual sd 667.5, R² 0.174"
---@param fit any
---@return string
function printer.measures(fit)
    local parts = {}
    local gaussian = fit.family == "gaussian"
    for _, measure in ipairs {
        { "df", fit.df },
        { "residual sd", fit.sigma },
        { "R²", fit.r2 },
        { "deviance", not gaussian and fit.deviance },
        { "null deviance", not gaussian and fit.null_deviance },
    } do
        if type(measure[2]) == "number" then
            parts[#parts + 1] = measure[1] .. " " .. number.format(measure[2], gaussian and 4 or 5)
        end
    end
    return #parts > 0 and "On the training data: " .. table.concat(parts, ", ") .. "." or ""
end

---Each to its own precision, with the points in line.
---@param values number[]
---@param header string
---@param digits? integer
---@return GridColumn
function printer.aligned(values, header, digits)
    local cells, longest = { header = header }, 0
    for i, value in ipairs(values) do
        cells[i] = number.format(value, digits or 5)
        longest = math.max(longest, #(string.match(cells[i], "[.e].*") or ""))
    end
    for i, cell in ipairs(cells) do
        cells[i] = cell .. string.rep(" ", longest - #(string.match(cell, "[.e].*") or ""))
    end
    return cells
end

---The coefficients that are not zero.
---@param fit any
---@return string
local function coefficients(fit)
    local linear = fit.model or fit
    if not linear.selected then return "" end
    local all = tenfold.coef(linear)
    if type(fit.response) == "table" then return tostring(all) end
    local names, terms, values, zeros = tenfold.names(all), { left = true, header = "" }, {}, 0
    for i, value in ipairs(all) do
        if value == 0 and i > 1 and linear.tuning then
            zeros = zeros + 1
        elseif #values < MOST_COEFFICIENTS then
            terms[#terms + 1], values[#values + 1] = text.harmless(names[i]), value
        end
    end
    local lines = grid.lines { terms, printer.aligned(values, "coefficient") }
    local hidden = #all - zeros - #values
    if hidden > 0 then lines[#lines + 1] = string.format("and %d more; see coef(fit)", hidden) end
    if zeros > 0 then
        lines[#lines + 1] = string.format("(%s not selected)", text.counted(zeros, "column"))
    end
    return table.concat(lines, "\n")
end

---@param fit any
---@return string
function printer.format(fit)
    if fit.by == "none" then return text.blocks(printer.heading(fit), tostring(fit.path)) end
    local closing = printer.notes(fit)
    table.insert(closing, 1, printer.measures(fit))
    return text.blocks(printer.heading(fit), coefficients(fit), text.lines(closing))
end

return printer
