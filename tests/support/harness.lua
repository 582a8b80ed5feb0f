-- The test harness. A test file calls `t.test` for each case, and tests/run adds up the lines.
local t = {}

t.program = assert(os.getenv("TENFOLD"), "run the tests with tests/run")

local only = os.getenv("TENFOLD_TEST_ONLY")
local skipped = {}

function t.test(name, body)
    if only and not name:find(only, 1, true) then return end
    local ok, problem = xpcall(body, function(err)
        return getmetatable(err) == skipped and err or debug.traceback(tostring(err), 2)
    end)
    if ok then
        print("ok " .. name)
    elseif getmetatable(problem) == skipped then
        print("skip " .. name .. ": " .. problem.reason)
    else
        print("FAIL " .. name .. "\n    " .. problem:gsub("\n", "\n    "))
    end
    io.stdout:flush()
end

function t.skip(reason)
    error(setmetatable({ reason = reason }, skipped))
end

-- The path of a reference data file. Without the folder, the test is skipped.
function t.reference(name)
    local folder = os.getenv("TENFOLD_REFERENCE_DATA") or ""
    if folder == "" then t.skip("TENFOLD_REFERENCE_DATA is not set") end
    return folder .. "/" .. name
end

local function is_sequence(value)
    return type(value) == "table" or type(value) == "userdata"
end

local function show(value)
    if math.type(value) == "float" then return ("%.17g"):format(value) end
    return type(value) == "string" and ("%q"):format(value) or tostring(value)
end

-- The first difference between two values, lists, vectors or tables of fields. NA equals NA.
local function difference(got, want, alike, place)
    if is_sequence(got) and is_sequence(want) then
        local is_record = type(want) == "table" and #want == 0 and next(want) ~= nil
        if not is_record and #got ~= #want then
            return ("%s: got %d elements, want %d"):format(place, #got, #want)
        end
        local keys = {}
        for key in (is_record and pairs or ipairs)(want) do
            keys[#keys + 1] = key
        end
        for _, key in ipairs(keys) do
            local found = difference(got[key], want[key], alike, ("%s[%s]"):format(place, key))
            if found then return found end
        end
    elseif not (got == want or (got ~= got and want ~= want) or alike(got, want)) then
        return ("%s: got %s, want %s"):format(place, show(got), show(want))
    end
end

function t.equal(got, want, label)
    local found = difference(got, want, function() end, label or "value")
    if found then error(found, 2) end
end

-- Each number is within `tolerance` (1e-8) of the wanted one, relative to max(|wanted|, floor).
function t.close(got, want, tolerance, floor, label)
    local found = difference(got, want, function(a, b)
        local numbers = type(a) == "number" and type(b) == "number" and math.abs(b) < math.huge
        return numbers
            and math.abs(a - b) <= (tolerance or 1e-8) * math.max(math.abs(b), floor or 0)
    end, label or "value")
    if found then error(found, 2) end
end

function t.contains(text, part)
    text = tostring(text)
    if not text:find(part, 1, true) then error(("%q is not in:\n%s"):format(part, text), 2) end
end

function t.lacks(text, part)
    text = tostring(text)
    if text:find(part, 1, true) then error(("%q is in:\n%s"):format(part, text), 2) end
end

-- Calling `body` with the arguments raises an error that contains `part`.
function t.fails(part, body, ...)
    local ok, message = pcall(body, ...)
    if ok then error(("no error; want %q"):format(part), 2) end
    t.contains(message, part)
end

local files = 0

-- A new path in the folder that tests/run removes afterwards; with `text`, a file that holds it.
function t.temporary(name, text)
    files = files + 1
    local path = ("%s/%d-%s"):format(os.getenv("TENFOLD_TEST_FOLDER"), files, name)
    if text then
        local file <close> = assert(io.open(path, "wb"))
        assert(file:write(text))
    end
    return path
end

function t.read(path)
    local file <close> = assert(io.open(path, "rb"))
    return file:read("a")
end

function t.quote(word)
    return "'" .. word:gsub("'", "'\\''") .. "'"
end

-- Runs a shell command, and returns { out, err, status }.
function t.shell(command, input)
    local stdin, stdout, stderr =
        t.temporary("in", input or ""), t.temporary("out"), t.temporary("err")
    local redirected = ("(%s) <%s >%s 2>%s"):format(
        command,
        t.quote(stdin),
        t.quote(stdout),
        t.quote(stderr)
    )
    local _, _, status = os.execute(redirected)
    local result = { out = t.read(stdout), err = t.read(stderr), status = status }
    assert(not result.err:find("Sanitizer"), result.err)
    return result
end

-- Runs the program with a list of arguments.
function t.run(arguments, input)
    local words = { t.quote(t.program) }
    for i, argument in ipairs(arguments) do
        words[i + 1] = t.quote(argument)
    end
    return t.shell(table.concat(words, " "), input)
end

return t
