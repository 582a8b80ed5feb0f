-- Every registered method, with a problem that it accepts.
local simulated = require "support.simulated"
local t = require "support.harness"

local methods = {}

function methods.data(seed, n)
    local data = simulated.frame(seed, n or 70, 4)
    data.g = sample({ "a", "b", "c" }, #data, { replace = true })
    data.high = gt(data.y + rnorm(#data), 0)
    return data
end

local PREDICTORS = { "x1 + x2 + g + x3 + x4", "x1" }

-- Cases are { name, method, response, predictors, formula }.
local function add_case(cases, name, response)
    for _, predictors in ipairs(PREDICTORS) do
        local model = response .. " ~ " .. predictors
        local fits, fit = pcall(_G[name], model, methods.data(1))
        if fits and (response == "y") == (fit.family == "gaussian") then
            local label = name .. (response == "y" and "" or " (binomial)")
            cases[#cases + 1] = {
                name = label,
                method = _G[name],
                response = response,
                predictors = predictors,
                formula = model,
            }
            return
        end
    end
end

function methods.cases()
    local cases = {}
    for name in t.read("src/models/registry.h"):gmatch("\nLEARNER%((%S+)%)") do
        local before = #cases
        add_case(cases, name, "y")
        add_case(cases, name, "high")
        assert(#cases > before, name .. " fits none of the standard problems")
    end
    return cases
end

return methods
