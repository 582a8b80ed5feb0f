-- The result of assess(): a table of the estimates, which prints them with their meanings.
local class = require "class"
local core = require "core"
local grid = require "print.grid"
local number = require "print.number"
local printer = require "print.model"
local text = require "print.text"

local assessment = {}

---@class AssessmentDetails
---@field fit any
---@field loss string
---@field folds integer
---@field repeats integer
---@field resamples integer
---@field refits integer
---@field left_out integer
---@field separated integer
---@field never_left_out integer
---@field test_rows integer
---@field test_dropped integer
---@field test_weighted boolean
---@field grouped boolean
---@field stratified boolean
---@field retune boolean

---@type table<table, AssessmentDetails>
local details_of = setmetatable({}, { __mode = "k" })

---@param result table
---@return AssessmentDetails
local function details_for(result)
    return details_of[result] or core.fail("this is a copy of an assessment; use the original")
end

local MEASURES = {}
for name in
    string.gmatch(
        [[n df train cp aic bic gcv press loocv cv cv_se boot boot_loo boot632 boot632plus boot_optimism
    test test_se auc]],
        "%S+"
    )
do
    MEASURES[#MEASURES + 1], MEASURES[name] = name, true
end

local LOSSES = {
    squared = "squared error",
    absolute = "absolute error",
    log = "log loss",
    brier = "Brier score",
    misclass = "misclassification",
    custom = "the given loss",
}

---@param result table
---@param details AssessmentDetails
---@return string
local function cv_label(result, details)
    if details.folds == result.n then return "Leave-one-out, refitted" end
    local repeats = details.repeats > 1 and string.format(", %d times", details.repeats) or ""
    return string.format("%d-fold cross-validation%s", details.folds, repeats)
end

---Each row has a field, its label, and the field of its standard error. The rows of a group are on
---one scale.
---@param result table
---@param details AssessmentDetails
---@return string[][][]
local function groups_of_rows(result, details)
    local errors = {
        { "train", "Training error (optimistic)" },
        { "cv", cv_label(result, details), "cv_se" },
        {
            "boot",
            string.format(
                "Bootstrap, %s (optimistic)",
                text.counted(details.resamples, "resample")
            ),
        },
        { "boot_loo", "Bootstrap, left-out rows (pessimistic)" },
        { "boot632", "Bootstrap, .632" },
        { "boot632plus", "Bootstrap, .632+" },
        { "boot_optimism", "Bootstrap, optimism added" },
        { "test", "Test data, " .. text.counted(details.test_rows, "row"), "test_se" },
    }
    local unit = details.loss == "squared" and "" or " (squared error)"
    local formulas = {
        { "loocv", "Leave-one-out" .. unit },
        { "gcv", "Generalised cross-validation" .. unit },
        { "cp", "Mallows's Cp" .. unit },
    }
    local others = {
        { { "auc", "Area under the ROC curve, held out" } },
        { { "aic", "Akaike's criterion" }, { "bic", "Bayesian criterion" } },
        { { "press", "Predicted residual sum of squares" } },
    }
    if unit ~= "" then return { errors, formulas, table.unpack(others) } end
    for _, row in ipairs(formulas) do
        table.insert(errors, 2, row)
    end
    return { errors, table.unpack(others) }
end

---@param result table
---@param details AssessmentDetails
---@return string
local function estimates(result, details)
    local labels, fields = { header = "", left = true }, { header = "field", left = true }
    local values, errors =
        { header = "estimate" }, { header = (result.cv or result.test) and "std. error" }
    for index, group in ipairs(groups_of_rows(result, details)) do
        local first, numbers = #labels + (index == 2 and 2 or 1), {}
        for _, row in ipairs(group) do
            if result[row[1]] then
                numbers[#numbers + 1] = result[row[1]]
                local line = first + #numbers - 1
                labels[line], fields[line] = row[2], row[1]
                errors[line] = result[row[3]] and number.format(result[row[3]], 3)
            end
        end
        table.move(number.column(numbers, 6), 1, #numbers, first, values)
        for _, column in ipairs { labels, fields, values, errors } do
            for line = 1, math.max(first + #numbers - 1, #labels) do
                column[line] = column[line] or ""
            end
        end
    end
    return table.concat(grid.lines { labels, fields, values, errors }, "\n")
end

---@param result table
---@param details AssessmentDetails
---@return string[]
local function notes(result, details)
    local fit, found = details.fit, {}
    local function note(condition, format, ...)
        if condition then found[#found + 1] = string.format(format, ...) end
    end
    local searched = fit.by
        or fit.method == "best_subsets"
        or fit.method == "stepwise"
        or fit.method == "learner"
    local refits, frozen = details.refits, not details.retune and fit.method ~= "learner"
    note(
        searched and not frozen and refits > 0,
        "The whole procedure was repeated in each of the %d training samples.",
        refits
    )
    note(
        searched and frozen,
        "retune=false: the choice made on all the data was kept in every training sample, which flatters the model."
    )
    note(
        not (details.retune or frozen),
        "retune=false has no effect: what the function chooses cannot be frozen."
    )
    note(
        searched and (result.aic or result.gcv),
        "%s ignore the search, so they flatter the model.",
        result.gcv and "Cp, GCV, AIC and BIC" or "AIC and BIC"
    )
    found[#found + 1] = printer.perfection(fit)
    note(result.n == 1, "One row cannot be cross-validated.")
    note(details.stratified, "Strata were drawn one by one.")
    note(details.grouped, "Groups were drawn whole.")
    note(
        details.left_out > 0,
        "In %d of the %d training samples a column was constant or aliased, and counted as 0.",
        details.left_out,
        refits
    )
    note(
        details.separated > 0,
        "In %d of the %d training samples the classes were separated.",
        details.separated,
        refits
    )
    note(
        details.never_left_out > 0,
        "boot_loo leaves out %s that every resample held.",
        text.counted(details.never_left_out, "row")
    )
    note(
        details.test_dropped > 0,
        "The test leaves out %s with missing values%s.",
        text.counted(details.test_dropped, "row"),
        details.test_weighted and " or no weight" or ""
    )
    note(
        result.test and fit.weights and not details.test_weighted,
        "The test rows are not weighted; for that, name a column of both frames in weights=."
    )
    return found
end

---@param result table
---@return string
local function format(result)
    local details = details_for(result)
    number.check_fields(result, MEASURES)
    local facts = { printer.rows(details.fit) }
    facts[#facts + 1] = printer.tuning(details.fit)
    facts[#facts + 1] = result.df and "df " .. number.format(result.df, 4)
    facts[#facts + 1] = "scored by " .. LOSSES[details.loss]
    local heading = text.wrapped(printer.title(details.fit)) .. "\n" .. text.clauses(facts)
    return text.blocks(heading, estimates(result, details), text.lines(notes(result, details)))
end

---A field that does not apply is nil, but a misspelt one is an error.
---@param result table
---@param name any
---@return any
local function index(result, name)
    local details = details_for(result)
    if name == "observed" then return details.fit.y end
    if type(name) ~= "string" or MEASURES[name] or name == "predictions" then return nil end
    if details[name] ~= nil then return details[name] end
    local hint = core.did_you_mean(name, { "predictions", table.unpack(MEASURES) })
    return core.fail(string.format("an assessment has no field '%s'%s", name, hint))
end

local Assessment = class("assessment", { __tostring = format, __index = index })

---@param result table
---@param details AssessmentDetails
---@return table
function assessment.new(result, details)
    details_of[result] = details
    return setmetatable(result, Assessment)
end

return assessment
