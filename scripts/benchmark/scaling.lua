-- How time and memory grow from one million rows to ten. With arguments, it measures one case.
local measure = require "measure"
local shapes = require "shapes"

local SIZES = { 1000000, 10000000 }

local CASES = {
    {
        "read_table",
        20,
        function(_, path)
            return read_table(path)
        end,
    },
    {
        "ols",
        20,
        function(data)
            return ols("y ~ .", data)
        end,
    },
    {
        "ridge",
        20,
        function(data)
            return ridge("y ~ .", data)
        end,
    },
    {
        "lasso",
        20,
        function(data)
            return lasso("y ~ .", data)
        end,
    },
    {
        "smooth_spline",
        1,
        function(data)
            return smooth_spline("y ~ x", data)
        end,
    },
    {
        "assess(ridge, cv=10, boot=20)",
        20,
        function(data)
            return assess(ridge("y ~ .", data), { boot = 20 })
        end,
    },
}

local function measure_case(case, n)
    local data = case[2] == 1 and shapes.curve(n) or shapes.simulate(n, case[2], 10, 0.5)
    local path = "build/bench/scaling.csv"
    if case[1] == "read_table" then data = write_csv(data, path) and nil end
    measure.reset_peak()
    local seconds = measure.time(function()
        case[3](data, path)
    end)
    os.remove(path)
    print(seconds, measure.peak_megabytes())
end

if arg[1] then return measure_case(CASES[tonumber(arg[1])], tonumber(arg[2])) end

print("| Job | 10⁶ rows | 10⁷ rows | Growth | Peak MB at 10⁶ / bound | At 10⁷ / bound |")
print("|---|--:|--:|--:|--:|--:|")
for index, case in ipairs(CASES) do
    local times, memory = {}, {}
    for i, n in ipairs(SIZES) do
        local pipe <close> = assert(io.popen(("./tenfold %s %d %d"):format(arg[0], index, n)))
        local seconds, peak = pipe:read("n", "n")
        times[i] = seconds
        memory[i] = ("%.0f / %.0f"):format(peak, (2.5 * 8 * n * case[2] + 200 * n) / 1e6 + 32)
    end
    print(
        ("| %s | %.3g s | %.3g s | %.1f | %s | %s |"):format(
            case[1],
            times[1],
            times[2],
            times[2] / times[1],
            table.unpack(memory)
        )
    )
    io.stdout:flush()
end
