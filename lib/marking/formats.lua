-- The marks as text, CSV or JSON. Names, messages and output come from students, and stay text.
local core = require "core"
local grid = require "print.grid"
local text = require "print.text"
local verdict = require "marking.verdict"

local formats = {}

---@param points number
---@return string
local function amount(points)
    return string.format("%.10g", points)
end

---@param check MarkedCheck
---@return string
local function earned(check)
    return amount(check.failure and 0 or check.points)
end

---@param answer MarkedAnswer
---@param with_passes boolean
---@return string[] lines
local function feedback(answer, with_passes)
    local lines = {}
    for _, message in ipairs(answer.errors) do
        table.insert(lines, "ERROR " .. text.escaped(message))
    end
    for _, check in ipairs(answer.checks) do
        if check.failure or with_passes then
            table.insert(lines, verdict.text(check.name, check.failure, check.hint))
        end
    end
    return lines
end

---@param marks Marks
---@return string
local function table_of_marks(marks)
    local files = { header = "answer", left = true }
    local scores, maxima, shares =
        { header = "score" }, { header = "maximum" }, { header = "percent" }
    local notes = { header = "", left = true }
    for i, answer in ipairs(marks.answers) do
        files[i], scores[i] = text.escaped(answer.file), amount(answer.score)
        maxima[i] = amount(marks.maximum)
        shares[i] = marks.maximum > 0 and string.format("%.0f", 100 * answer.score / marks.maximum)
            or ""
        notes[i] = answer.errors[1] and "stopped by an error" or ""
    end
    return table.concat(grid.lines { files, scores, maxima, shares, notes }, "\n")
end

---@param marks Marks
---@return string
function formats.text(marks)
    local blocks = {}
    for i, answer in ipairs(marks.answers) do
        local lines = feedback(answer, true)
        table.insert(
            lines,
            1,
            string.format(
                "%s: %s of %s",
                text.escaped(answer.file),
                amount(answer.score),
                amount(marks.maximum)
            )
        )
        blocks[i] = string.gsub(table.concat(lines, "\n"), "\n", "\n  ")
    end
    if #marks.answers > 1 then table.insert(blocks, table_of_marks(marks)) end
    return table.concat(blocks, "\n\n") .. "\n"
end

---@param raw string
---@return string
local function cell(raw)
    return core.csv_cell(text.escaped(raw))
end

---@param marks Marks
---@return string
function formats.csv(marks)
    local header = { "answer", "score", "maximum" }
    for _, check in ipairs(marks.checks) do
        table.insert(header, cell(check.name))
    end
    local lines = { table.concat(header, ",") .. ",feedback" }
    for _, answer in ipairs(marks.answers) do
        local row = { cell(answer.file), amount(answer.score), amount(marks.maximum) }
        for _, check in ipairs(answer.checks) do
            table.insert(row, earned(check))
        end
        local comments = string.gsub(table.concat(feedback(answer, false), " | "), "\n +", " | ")
        table.insert(row, comments == "" and "" or cell(comments))
        table.insert(lines, table.concat(row, ","))
    end
    return table.concat(lines, "\n") .. "\n"
end

---@param raw? string
---@return string
local function json_string(raw)
    if not raw then return "null" end
    local valid = string.gsub(raw, "[^\n\t]+", text.escaped)
    local escapes = { ["\n"] = "\\n", ["\t"] = "\\t", ['"'] = '\\"', ["\\"] = "\\\\" }
    return '"' .. string.gsub(valid, '[\n\t"\\]', escapes) .. '"'
end

local JSON_CHECK = [[
      {"name": %s, "passed": %s, "score": %s, "points": %s, "message": %s, "hint": %s}]]

local JSON_ANSWER = [[
  {
    "answer": %s,
    "score": %s,
    "maximum": %s,
    "passed": %s,
    "error": %s,
    "checks": [
%s
    ],
    "output": %s
  }]]

---@param check MarkedCheck
---@return string
local function json_check(check)
    return string.format(
        JSON_CHECK,
        json_string(check.name),
        not check.failure,
        earned(check),
        amount(check.points),
        json_string(check.failure),
        json_string(check.failure and check.hint)
    )
end

---@param marks Marks
---@return string
function formats.json(marks)
    local objects = {}
    for i, answer in ipairs(marks.answers) do
        local checks = {}
        for j, check in ipairs(answer.checks) do
            checks[j] = json_check(check)
        end
        objects[i] = string.format(
            JSON_ANSWER,
            json_string(answer.file),
            amount(answer.score),
            amount(marks.maximum),
            answer.passed,
            json_string(answer.errors[1] and table.concat(answer.errors, "\n")),
            table.concat(checks, ",\n"),
            json_string(
                answer.output .. (answer.output_is_cut and "\n[the rest is left out]" or "")
            )
        )
    end
    return "[\n" .. table.concat(objects, ",\n") .. "\n]\n"
end

return formats
