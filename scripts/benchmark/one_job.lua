-- Usage: one_job.lua NUMBER PATH. Prints the seconds, the peak megabytes and the answer.
local measure = require "measure"

local job, path = require("jobs")[tonumber(arg[1])], arg[2]
local data = not job.name:find("^read") and read_table(path)
measure.reset_peak()
local seconds, answer = measure.time(function()
    return job.run(data, path)
end)
print(("%.6g %.0f %.17g"):format(seconds, measure.peak_megabytes(), answer))
