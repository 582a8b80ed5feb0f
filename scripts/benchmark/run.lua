-- Runs each job and each of its peers in a process of its own, and prints a Markdown table.
local jobs = require "jobs"
local measure = require "measure"
local shapes = require "shapes"

local prefix = os.getenv("TENFOLD_PEERS")
local bin = prefix and prefix .. "/bin/" or ""
-- These two would hold the peers' BLAS to older instructions.
local UNRESTRICTED = "env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE "
local PEER_COMMANDS = {
    UNRESTRICTED .. bin .. "Rscript scripts/benchmark/peers.R",
    UNRESTRICTED .. bin .. "python3 scripts/benchmark/peers.py",
}
local PEERS_BLAS = prefix and ("%sLD_PRELOAD=%s/lib/libopenblas.so.0 "):format(UNRESTRICTED, prefix)

local function output_of(command)
    local pipe <close> = assert(io.popen(command .. " 2>>build/bench/messages.log"))
    return pipe:read("a")
end

-- Nil if the command, or the package that it needs, is absent.
local function reported_by(command)
    local seconds, megabytes, answer = output_of(command):match("(%S+) (%d+) (%S+)\n$")
    return seconds
        and { seconds = tonumber(seconds), megabytes = megabytes, answer = tonumber(answer) }
end

local function timed_process(command)
    local seconds, ran = measure.time(function()
        return os.execute("exec " .. command .. " >/dev/null 2>&1")
    end)
    return ran and { seconds = seconds } or nil
end

local function run_tenfold(index, path, environment)
    local job = jobs[index]
    if job.script then
        return timed_process(("%s./tenfold -e '%s'"):format(environment, job.script:format(path)))
    end
    return reported_by(
        ("%s./tenfold scripts/benchmark/one_job.lua %d %q"):format(environment, index, path)
    )
end

local function run_peers(job, path)
    if job.script then
        return { { name = "Rscript, idle", result = timed_process(bin .. "Rscript -e 0") } }
    end
    local peers = {}
    for name in job.peers:gmatch("%S+") do
        local arguments = (" %s %q"):format(name, path)
        local result = reported_by(PEER_COMMANDS[1] .. arguments)
            or reported_by(PEER_COMMANDS[2] .. arguments)
        peers[#peers + 1] = { name = name, result = result }
    end
    return peers
end

local function duration(result)
    if not result then return "" end
    local seconds = result.seconds
    return seconds < 1 and ("%.3g ms"):format(1000 * seconds) or ("%.3g s"):format(seconds)
end

-- The fastest peer, and what there is to say about the others.
local function judge(job, ours, peers)
    local fastest, remarks = nil, {}
    for _, peer in ipairs(peers) do
        local result = peer.result
        if not result then
            remarks[#remarks + 1] = peer.name .. " absent"
        elseif
            ours.answer
            and math.abs(result.answer - ours.answer) > job.tolerance * math.abs(ours.answer)
        then
            remarks[#remarks + 1] = ("%s DISAGREES: %.9g, not %.9g"):format(
                peer.name,
                result.answer,
                ours.answer
            )
        end
        if result and (not fastest or result.seconds < fastest.result.seconds) then
            fastest = peer
        end
    end
    if fastest and fastest.result.seconds < job.target * ours.seconds then
        table.insert(remarks, 1, "below target")
    end
    return fastest, table.concat(remarks, "; ")
end

local function print_row(cells)
    print("| " .. table.concat(cells, " | ") .. " |")
    io.stdout:flush()
end

-- Returns false if Tenfold failed or an answer disagreed.
local function run_job(index)
    local job = jobs[index]
    local path = shapes.path(job.shape)
    local ours = path and run_tenfold(index, path, "")
    if not ours then
        print_row { job.name, "", "", "", "", "", "", "", path and "FAILED" or "data absent" }
        return not path
    end
    local on_peers_blas = PEERS_BLAS and not job.script and run_tenfold(index, path, PEERS_BLAS)
    local fastest, remarks = judge(job, ours, run_peers(job, path))
    local peer = fastest and fastest.result or {}
    print_row {
        job.name,
        duration(ours),
        duration(on_peers_blas),
        fastest and fastest.name or "",
        duration(fastest and peer),
        fastest and ("%.1f"):format(peer.seconds / ours.seconds) or "",
        job.target,
        ours.megabytes and ours.megabytes .. " / " .. (peer.megabytes or "") or "",
        remarks,
    }
    return not remarks:find("DISAGREES")
end

local function is_wanted(job)
    for _, pattern in ipairs(arg) do
        if job.name:find(pattern, 1, true) then return true end
    end
    return #arg == 0
end

os.remove("build/bench/messages.log")
print_row {
    "Job",
    "Tenfold",
    "On the peers' BLAS",
    "Fastest peer",
    "Its time",
    "Ratio",
    "Target",
    "Peak MB, ours / peer's",
    "",
}
print("|---|--:|--:|---|--:|--:|--:|--:|---|")
local sound = true
for index, job in ipairs(jobs) do
    if is_wanted(job) then sound = run_job(index) and sound end
end
print(
    "\n" .. output_of(PEER_COMMANDS[1] .. " versions") .. output_of(PEER_COMMANDS[2] .. " versions")
)
os.exit(sound)
