-- Short memory, full disks and closed pipes.
local t = require "support.harness"

local MAIN_JOB = [[print(assess(ridge(bwt ~ ., dataset("birthwt"), lambda=252), boot=50).n)]]

-- AddressSanitizer needs terabytes of address space, and holds on to freed memory.
local function require_plain_build()
    if t.read("/proc/self/maps"):find("asan") then t.skip("the program has a sanitizer") end
end

-- Builds of OpenBLAS differ by over 100 MB in what they map as they load.
local function megabytes_at_start()
    local script = [[print(io.open("/proc/self/status"):read("a"):match("VmSize:%s*(%d+)"))]]
    return t.run({ "-e", script }).out // 1024
end

-- The cap is so many megabytes above what the program needs to load.
local function capped(megabytes, options, input)
    require_plain_build()
    local command = "ulimit -v %d && exec timeout 120 %s %s"
    return t.shell(
        command:format((megabytes_at_start() + megabytes) * 1024, t.quote(t.program), options),
        input
    )
end

t.test("the main job runs under a cap, however many threads are asked for", function()
    for _, megabytes in ipairs { 240, 1900 } do
        local result = capped(megabytes, "--threads 64 -", MAIN_JOB)
        t.equal(result.out, "189\n", result.err)
    end
end)

t.test("a cap with no room for linear algebra is reported, and is no hang", function()
    local result = capped(90, "-", MAIN_JOB)
    t.equal(result.status, 1)
    t.contains(result.err, "not enough memory to start")
end)

t.test("what is far too large is refused before any work", function()
    local result = capped(
        2000,
        "-i",
        [[
        d = frame(matrix(rnorm(10000), ncol=100)); d.y = rnorm(100)
        ols(y ~ .^10, d)
        matrix(0, nrow=1e6, ncol=1e6)
        eye(1e6)
        hat_matrix(ols(rnorm(1e5), rnorm(1e5)))
        print(#d)
    ]]
    )
    t.contains(result.err, "stdin:1: ols: the formula expands to too many terms")
    for _, name in ipairs { "matrix", "eye", "hat_matrix" } do
        t.contains(result.err, "stdin:1: " .. name .. ": not enough memory for")
    end
    t.contains(result.out, "100\n")
end)

for kind, item in pairs { vectors = "rep(0, 1e5)", ["Lua's own values"] = "{kept, ('x'):rep(900)}" } do
    t.test("the prompt works after " .. kind .. " have taken all the memory", function()
        local result = capped(
            400,
            "-i",
            table.concat({
                "mine = 42",
                ("while true do kept = {kept, %s} end"):format(item),
                "print(mine + 1)",
                "kept = nil",
                MAIN_JOB,
            }, "\n")
        )
        t.contains(result.err, "not enough memory")
        t.contains(result.out, "43\n")
        t.contains(result.out, "189\n")
    end)
end

t.test("linear algebra and threads still work when the data have taken nearly all", function()
    local result = capped(2000, "--threads 2 -", [[
        local kept = {}
        -- Memory that is asked for but never written costs no time.
        while pcall(function() kept[#kept + 1] = matrix(0, nrow=2e6, ncol=1) end) do end
        kept[#kept] = nil
    ]] .. MAIN_JOB)
    t.equal(result.out, "189\n", result.err)
end)

t.test("what is out of reach is freed before memory is refused", function()
    local result =
        capped(400, "-", "for i = 1, 3 do x = nil; x = rep(0, 2e7); mean({1}) end print(#x)")
    t.equal(result.out, "20000000\n", result.err)
end)

t.test("a full disk is an error", function()
    t.fails("No space left", write_csv, dataset("cars"), "/dev/full")
    local result = t.shell(t.quote(t.program) .. " - >/dev/full", MAIN_JOB)
    t.equal(result.status, 1)
    t.contains(result.err, "could not write all of the output")
end)

t.test("a file that outgrows its limit is an error, and the old one survives", function()
    for name, writer in pairs {
        ["a.csv"] = "write_csv(d, path)",
        ["a.png"] = "plot(bwt ~ lwt, d, file=path)",
    } do
        local path = t.temporary(name, "old")
        local script = ("d, path = dataset('birthwt'), %q\n%s"):format(path, writer)
        local result = t.shell("ulimit -f 2 && " .. t.quote(t.program) .. " -", script)
        t.equal(result.status, 1, result.err)
        t.contains(result.err, "stdin:2: ")
        t.equal(t.read(path), "old")
    end
end)

t.test("a closed pipe ends the program quietly", function()
    local result = t.shell(t.quote(t.program) .. " - | head -n 1", "while true do print(1) end")
    t.equal({ result.out, result.err }, { "1\n", "" })
end)

local LOOPS = {
    ["fits and assessments"] = { 2000, "assess(ridge(dist ~ speed, d, lambda=i), cv=3, boot=2)" },
    ["refits of the last model"] = { 4000, "fit = at(fit, i)" },
    ["updates of the last model"] = { 4000, "fit = update(fit, lambda=i)" },
    ["errors"] = { 4000, "pcall(assess, fit, {loss=error})" },
    ["large data"] = { 30, "ols(rep({1, 2, 4, 8}, 5e4), rep({1, 2}, 1e5))" },
    ["learners"] = {
        1000,
        "assess(learner(dist ~ ., d, function(t) return ols(dist ~ ., t) end), cv=2)",
    },
}

for name, loop in pairs(LOOPS) do
    t.test("memory is steady in a loop of " .. name, function()
        require_plain_build()
        local rounds = loop[1] * (os.getenv("TENFOLD_THOROUGH") and 50 or 1)
        local result = t.run(
            { "--threads", "1", "-" },
            ([[
            local d = dataset("cars")
            local fit = ridge(dist ~ speed, d, lambda=1)
            for _, rounds in ipairs{%d, %d} do
                for i = 1, rounds do local _ = 0; do %s end end
                print(io.open("/proc/self/status"):read("a"):match("VmHWM:%%s*(%%d+)"))
            end
        ]]):format(loop[1], 2 * rounds, loop[2])
        )
        local before, after = result.out:match("^(%d+)\n(%d+)\n$")
        assert(before, result.err)
        assert(after - before < 6000, ("the peak grew from %d to %d kB"):format(before, after))
    end)
end

t.test("BLAS starts no threads, and the environment is as it was given", function()
    local script = [[print(io.open("/proc/self/status"):read("a"):match("Threads:%s*(%d+)"),
        os.getenv("PATH"), os.getenv("OPENBLAS_NUM_THREADS"))]]
    local command = "env -i PATH=/bin %s " .. t.quote(t.program) .. " -"
    t.equal(t.shell(command:format(""), script).out, "1\t/bin\tnil\n")
    t.equal(t.shell(command:format("OPENBLAS_NUM_THREADS=2"), script).out, "1\t/bin\t2\n")
end)
