-- Runs one answer and then the checks, in a process that src/cli/marking_worker.c has limited.
local core = require "core"
local records = require "marking.records"
local sandbox = require "marking.sandbox"
local survey = require "marking.survey"
local tenfold = require "tenfold"
local verdict = require "marking.verdict"
-- Loaded now, since there may be no memory to load it when it is needed.
require "errors"

local worker = {}

-- Shares of the memory limit. Each stage has room left when the one before has used all of its own.
local FOR_ANSWER, FOR_GOT, FOR_CHECKS = 1, 1.25, 1.5

---@class MarkingHost
---@field seed integer
---@field seconds number
---@field may_read fun(path: string): boolean
---@field load_script fun(path: string, step: function): function?, string?
---@field attempt fun(body: function): boolean, any, boolean
---@field allow_memory fun(share: number)
---@field set_globals fun(globals: table)
---@field send fun(bytes: string)
local host

local is_survey = false
local top_level_locals = {}
---@type table<function, string>
local original_names = {}
---What strings such as "y ~ log(x)" see while the checks' own code runs.
local string_globals = {}

local submitted = setmetatable({}, {
    __index = function(_, name)
        local value = top_level_locals[name]
        if value == nil then value = rawget(_G, name) end
        if original_names[value] ~= name then return value end
    end,
    __metatable = false,
})

---@param record MarkingRecord
local function send(record)
    host.send(records.pack(record))
end

---@param body function
---@param memory_share number
---@return boolean succeeded
---@return any result or a message
local function attempt(body, memory_share)
    host.allow_memory(memory_share)
    local succeeded, result, timed_out = host.attempt(body)
    host.allow_memory(FOR_CHECKS)
    if succeeded then return true, result end
    local message = type(result) == "string" and result or "an error with no message"
    if not timed_out then return false, message end
    local place = string.match(message, "^[^\n]-:%d+: ") or ""
    return false, string.format("%sran out of time (%g s)", place, host.seconds)
end

---@param stage "answer"|"checks"
---@param chunk? function
---@param problem? string why there is no chunk
local function run_stage(stage, chunk, problem)
    tenfold.set_seed(host.seed)
    math.randomseed(host.seed)
    local ran = false
    if chunk then
        ran, problem = attempt(chunk, stage == "answer" and FOR_ANSWER or FOR_CHECKS)
    end
    send { event = ran and "ran" or "stopped", name = stage, message = not ran and problem or nil }
end

---@param path string
local function run_answer(path)
    local chunk, problem
    chunk, problem = host.load_script(path, function()
        if debug.getinfo(2, "f").func ~= chunk then return end
        for index = 1, math.maxinteger do
            local name, value = debug.getlocal(2, index)
            if not name then return end
            top_level_locals[name] = value
        end
    end)
    run_stage("answer", chunk, problem)
end

---@param globals table the checks' own
---@param confined table the globals as the answer found them
local function expose_answer(globals, confined)
    string_globals = sandbox.copy(_G)
    for name, value in next, confined do
        if type(string_globals[name]) == "function" then string_globals[name] = value end
    end
    host.set_globals(string_globals)
    setmetatable(globals, {
        __index = globals.submitted,
        __newindex = function(_, name, value)
            rawset(globals, name, value)
            string_globals[name] = value
        end,
    })
end

---@param body function calls the answer's code
---@return boolean succeeded
---@return any result
local function attempt_got(body)
    host.set_globals(_G)
    local succeeded, result = attempt(body, FOR_GOT)
    host.set_globals(string_globals)
    return succeeded, result
end

---@param arguments CheckArguments
---@return boolean passed
function worker.check(arguments)
    verdict.validate(arguments)
    local name = arguments.name
    send { event = "started", name = name, hint = arguments.hint, points = arguments.points }
    if is_survey then return true end
    -- In check("df", df, 5), the answer's `df` is meant and not the density.
    local shadowed = original_names[arguments.got]
    if shadowed then arguments.got = submitted[shadowed] end
    local failure = verdict.of(arguments, attempt_got)
    send { event = failure and "failed" or "passed", name = name, message = failure }
    return not failure
end

---@param given_host MarkingHost
---@param checks_path string
---@param answer_path? string nil for a survey of the checks
function worker.run(given_host, checks_path, answer_path)
    host, is_survey = given_host, not answer_path
    local globals = sandbox.trusted_globals(string.match(checks_path, "^.*/") or "")
    local checks, problem = globals.loadfile(checks_path, "t")
    sandbox.confine(host.may_read)
    local confined = sandbox.copy(_G)
    for name, value in next, confined do
        if type(value) == "function" then original_names[value] = name end
        if type(globals[name]) == "function" then original_names[globals[name]] = name end
    end
    if answer_path then run_answer(answer_path) end
    globals.submitted = is_survey and survey.prepare(globals) or submitted
    globals.check = core.check
    expose_answer(globals, confined)
    run_stage("checks", checks, problem)
end

return worker
