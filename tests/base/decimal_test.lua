-- Lua's tonumber and string.format, which are the C library's, give the right answers.
local t = require "support.harness"
local tables = require "support.tables"

local function random_digits(count)
    local digits = {}
    for i = 1, count do
        digits[i] = math.random(0, 9)
    end
    return table.concat(digits)
end

t.test("reading rounds correctly", function()
    math.randomseed(1)
    local cells = {
        "9007199254740993.0",
        "4503599627370496.5",
        "4503599627370497.5",
        "1e23",
        "4.9e-324",
        "2e-324",
        "1.7976931348623157e308",
        "1e309",
        "1e-99999999999",
        "2.2250738585072011e-308",
        "9007199254740993." .. ("0"):rep(900) .. "1",
        "0." .. ("0"):rep(30) .. "1",
        "0e999",
    }
    for i = #cells + 1, 20000 do
        local exponent = i % 2 == 0 and "e" .. math.random(-40, 40) or ""
        cells[i] = ("%s%d.%s%s"):format(
            i % 3 == 0 and "-" or "",
            math.random(0, 10 ^ (i % 7) // 1),
            random_digits(i % 23),
            exponent
        )
    end
    local x = tables.read("x\n" .. table.concat(cells, "\n")).x
    for i, cell in ipairs(cells) do
        if x[i] ~= tonumber(cell) then t.equal(x[i], tonumber(cell), cell) end
    end
    t.equal(#x, #cells)
end)

t.test("short numbers of every shape, many to a row", function()
    math.randomseed(3)
    local width, lines, cells = 70, {}, {}
    for i = 1, 200 do
        for j = 1, width do
            local whole = math.random(9) == 1 and "" or math.random(0, 10 ^ math.random(0, 9) // 1)
            local fraction = random_digits(math.random(whole == "" and 1 or 0, i % 7 + 1))
            local point = (fraction ~= "" or j % 2 == 0) and "." or ""
            cells[(i - 1) * width + j] = (math.random(2) == 1 and "-" or "")
                .. whole
                .. point
                .. fraction
        end
        lines[i] = table.concat(cells, ";", (i - 1) * width + 1, i * width)
    end
    for _, mark in ipairs({ ".", "," }) do
        local text = table.concat(lines, "\r\n"):gsub("%.", mark)
        local d = tables.read(text, { header = false, dec = mark })
        for k, cell in ipairs(cells) do
            local got = d["V" .. (k - 1) % width + 1][(k - 1) // width + 1]
            if got ~= tonumber(cell) then t.equal(got, tonumber(cell), cell) end
        end
    end
end)

t.test("near misses are not numbers", function()
    for _, cell in ipairs({
        "-",
        "-.",
        "--1",
        "1-",
        "1.2.3",
        "1e",
        "1e+",
        "+-1",
        "0x10",
        "1/2",
        "1:2",
    }) do
        t.equal(tables.read(("x,y\n%s%s,2\n"):format(("1,2\n"):rep(150), cell)).x[151], cell)
    end
end)

t.test("writing gives the shortest text that reads back", function()
    math.randomseed(2)
    local values = {}
    for i = 1, 6000, 3 do
        values[i] = string.unpack("d", string.pack("j", math.random(1, 0x7FEFFFFFFFFFFFFF)))
        values[i + 1] = math.random() * 10.0 ^ math.random(-12, 17)
        values[i + 2] = i < 360 and 2.0 ^ (i // 3 - 60) or tonumber("1." .. random_digits(i % 16))
    end
    local count = 0
    for text in tables.written(frame({ x = values })):gmatch("\n([^\n]+)") do
        count = count + 1
        t.equal(tonumber(text), values[count], text)
        local digits = #text:gsub("e.*", ""):gsub("%.", ""):match("^0*(.-)0*$")
        local shorter = digits > 1 and tonumber(("%." .. digits - 2 .. "e"):format(values[count]))
        assert(shorter ~= values[count], text)
    end
    t.equal(count, #values)
end)

t.test("plain and scientific forms", function()
    local x = { 0, 100000, -0.1, 0.1 + 0.2, 1e15, 0.00001, 1.5e-7, 5e-324, 123456.789, -1 / 0, NA }
    t.equal(
        (tables.written(frame({ x = x })):gsub("\n", " ")),
        "x 0 100000 -0.1 0.30000000000000004 1e+15 0.00001 1.5e-07 5e-324 123456.789 -Inf NA ",
        "text"
    )
end)
