-- Timing and peak memory, measured in the same way as in peers.R and peers.py.
local measure = {}

local LEAST_SECONDS, MOST_RUNS = 1.5, 25

-- The least of several runs, and what the last one returned.
function measure.time(run)
    local best, spent, runs, answer = math.huge, 0, 0, nil
    while spent < LEAST_SECONDS and runs < MOST_RUNS do
        collectgarbage()
        local seconds
        seconds, answer = elapsed(run)
        best, spent, runs = math.min(best, seconds), spent + seconds, runs + 1
    end
    return best, answer
end

function measure.reset_peak()
    collectgarbage()
    local file <close> = assert(io.open("/proc/self/clear_refs", "w"))
    file:write("5")
end

function measure.peak_megabytes()
    local file <close> = assert(io.open("/proc/self/status"))
    return tonumber(file:read("a"):match("VmHWM:%s*(%d+)")) * 1024 / 1e6
end

return measure
