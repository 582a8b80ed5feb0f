-- Gathers what each answer's process reported into one table of marks.
local core = require "core"
local records = require "marking.records"

local marks = {}

---@class MarkedCheck
---@field name string
---@field points number
---@field hint? string
---@field failure? string nil if it passed

---@class MarkedAnswer
---@field file string
---@field score number
---@field passed boolean it ran to its end, and passed every check
---@field checks MarkedCheck[] the same checks for every answer
---@field errors string[] what stopped the answer or the checks
---@field output string
---@field output_is_cut boolean

---@class Marks
---@field checks MarkedCheck[]
---@field answers MarkedAnswer[]
---@field maximum number
---@field passed boolean

---@class WorkerRun
---@field checks MarkedCheck[] those that it reached
---@field errors string[]
---@field finished boolean the file of checks ran to its end
---@field output string
---@field output_is_cut boolean

---@alias RunWorker fun(answer: integer): string, string, string?, integer

---@param run_worker RunWorker
---@param answer integer 0 for none
---@return WorkerRun
local function run_one(run_worker, answer)
    local output, bytes, fate, output_size = run_worker(answer)
    local run = {
        checks = {},
        errors = {},
        finished = false,
        output = output,
        output_is_cut = output_size > #output,
    }
    local times_named, unfinished = {}, {}
    for _, record in ipairs(records.unpack(bytes)) do
        local event, name = record.event, record.name
        if event == "started" then
            times_named[name] = (times_named[name] or 0) + 1
            local suffix = times_named[name] > 1 and " (" .. times_named[name] .. ")" or ""
            local check = {
                name = name .. suffix,
                points = record.points,
                hint = record.hint,
                failure = fate or "not finished",
            }
            table.insert(run.checks, check)
            table.insert(unfinished, check)
        elseif event == "passed" or event == "failed" then
            table.remove(unfinished).failure = event == "failed" and record.message or nil
        elseif event == "stopped" then
            table.insert(run.errors, "the " .. name .. " stopped: " .. record.message)
        end
        run.finished = event == "ran" and name == "checks"
    end
    run.errors[#run.errors + 1] = fate
    return run
end

---Every check that any run reached, so that all answers have the same maximum.
---@param runs WorkerRun[]
---@return MarkedCheck[]
local function all_checks(runs)
    local list, is_listed, any_finished = {}, {}, false
    for _, run in ipairs(runs) do
        any_finished = any_finished or run.finished
        for _, check in ipairs(run.checks) do
            if not is_listed[check.name] then table.insert(list, check) end
            is_listed[check.name] = true
        end
    end
    if list[1] and not any_finished then
        core.warn("the checks never ran to their end, so the maximum may be too low")
    end
    return list
end

---@param file string
---@param run WorkerRun
---@param checks MarkedCheck[]
---@return MarkedAnswer
local function mark(file, run, checks)
    local reached = {}
    for _, check in ipairs(run.checks) do
        reached[check.name] = check
    end
    local answer = {
        file = file,
        score = 0,
        passed = not run.errors[1],
        checks = {},
        errors = run.errors,
        output = run.output,
        output_is_cut = run.output_is_cut,
    }
    for i, check in ipairs(checks) do
        local own = reached[check.name] or { failure = "not reached", hint = check.hint }
        answer.checks[i] =
            { name = check.name, points = check.points, failure = own.failure, hint = own.hint }
        answer.score = answer.score + (own.failure and 0 or check.points)
        answer.passed = answer.passed and not own.failure
    end
    return answer
end

---@param run_worker RunWorker
---@param files string[] the answers
---@param checks_path string
---@return Marks
function marks.collect(run_worker, files, checks_path)
    local runs = {}
    for answer = 0, #files do
        runs[answer + 1] = run_one(run_worker, answer)
    end
    local result = { checks = all_checks(runs), answers = {}, maximum = 0, passed = true }
    if not result.checks[1] then
        core.fail(
            runs[1].errors[1]
                or checks_path
                    .. " never calls check(); the checks come first, then the answers"
        )
    end
    for _, check in ipairs(result.checks) do
        result.maximum = result.maximum + check.points
    end
    for i, file in ipairs(files) do
        result.answers[i] = mark(file, runs[i + 1], result.checks)
        result.passed = result.passed and result.answers[i].passed
    end
    return result
end

return marks
