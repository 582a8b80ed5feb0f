local t = require "support.harness"
local tables = require "support.tables"
local written = tables.written

local function frame_of(...)
    local d = frame({})
    for _, column in ipairs({ ... }) do
        d[column[1]] = table.move(column, 2, #column, 1, {})
    end
    return d
end

local function round_trip(d)
    local text = written(d)
    local back = tables.read(text)
    t.equal(names(back), names(d), text)
    t.equal(#back, #d, text)
    for _, name in ipairs(names(d)) do
        t.equal(back[name], d[name], text)
    end
    t.equal(written(back), text)
end

t.test("plain frames give plain CSV", function()
    local d = frame_of(
        { "x", 1.5, NA },
        { "g", 'a, "b"', NA },
        { "ok", true, false },
        { "h", "u", "v" }
    )
    t.equal(written(d), 'x,g,ok,h\n1.5,"a, ""b""",TRUE,u\nNA,NA,FALSE,v\n')
    round_trip(d)
end)

t.test("text that looks like numbers is marked by quotes alone", function()
    local d = frame_of({ "x", 1, 2 }, { "cyl", "4", "6" })
    t.equal(written(d), 'x,"cyl"\n1,"4"\n2,"6"\n')
    t.equal(ncol(model_matrix("x ~ cyl", tables.read(written(d)))), 2)
end)

t.test("no cell can run as a formula", function()
    local d = frame_of(
        { "=name", "=1+1", "+A1", "-A1", "@SUM(A1)", "\t=1" },
        { "x", -1, 2, 3, 4, 5 }
    )
    t.equal(
        written(d),
        [["'=name",x]]
            .. "\n"
            .. [["'=1+1",-1]]
            .. "\n"
            .. [["'+A1",2]]
            .. "\n"
            .. [["'-A1",3]]
            .. "\n"
            .. [["'@SUM(A1)",4]]
            .. "\n"
            .. '"\'\t=1",5\n'
    )
    round_trip(d)
end)

local awkward = {
    "a",
    "b c",
    "",
    " a",
    "a ",
    "NA",
    "NaN",
    "?",
    "1",
    "007",
    "1,5",
    "1e5",
    "-3",
    "Inf",
    "T",
    "FALSE",
    "=1",
    "'=1",
    "'",
    "''",
    "'a",
    "'1",
    "-",
    '"',
    'a"b',
    '\\"',
    '\\"a',
    "a\\",
    ",",
    "a;b",
    "a\tb",
    "a|b",
    "a\nb",
    "a\r\nb",
    "1;2\n3;4\n5;6",
    "e\u{301}",
    "a\u{A0}b",
    "\u{FEFF}a",
    "Total",
    "mean",
    "row.names",
    "#a",
    "# a",
    "sep=;",
    "```",
    "2020",
    "2021",
    "kg",
    "(kg)",
    "Source: a b",
    "2024-01-01",
    "\26",
    "\1\1",
    "BZh91AY&SY",
}

t.test("any frame of awkward names and cells reads back exactly", function()
    math.randomseed(1)
    local draws = {
        function()
            return awkward[math.random(#awkward)]
        end,
        function()
            return math.random(-3, 3) / 2 ^ math.random(0, 3)
        end,
        function()
            return math.random(2) == 1
        end,
    }
    for _ = 1, 1500 do
        local d, rows = frame({}), math.random(4)
        for _ = 1, math.random(3) do
            local draw, values = draws[math.max(1, math.random(-1, 3))], {}
            for i = 1, rows do
                values[i] = NA
                if math.random(8) > 1 then values[i] = draw() end
            end
            local name = math.random(2) == 1 and draws[1]() or "v" .. ncol(d)
            if name ~= "" then d[name] = values end
        end
        round_trip(d)
    end
end)

t.test("row names and empty frames", function()
    local cars = dataset("mtcars")
    t.contains(written(cars), '"",mpg,cyl')
    t.contains(written(cars), '\n"Mazda RX4",21,6')
    round_trip(cars)
    round_trip(rows(cars, { 3, 3, 1 }))
    round_trip(head(dataset("iris"), 0))
    round_trip(frame({}))
end)

t.test("a long frame keeps its order and every bit", function()
    set_seed(1)
    local d = frame({ x = rnorm(250000), y = seq(1, 250000) })
    local back = tables.read(written(d))
    t.equal({ #back, max(abs(back.x - d.x)), max(abs(back.y - d.y)) }, { 250000, 0, 0 })
end)

t.test("text that is not UTF-8 is refused before the file is touched", function()
    local path = t.temporary("old.csv", "old")
    t.fails("not UTF-8", write_csv, frame({ g = { "\255" } }), path)
    t.equal(t.read(path), "old")
end)

t.test("a lone column with blanks, backslashes and quotes reads back", function()
    local text = [[+say \"hi"\"]]
    tables.expect(
        tables.read(tables.written(frame { ['"a" "b"'] = { text } })),
        { '"a" "b"', text }
    )
end)

t.test("row names above one column of text are no title", function()
    local d = tables.read(written(tables.read('"",x\na,"p"\n3,"q"\n')))
    tables.expect(d, { "x", "p", "q" })
    t.equal(row_names(d), { "a", "3" })
end)

t.test("a first name that looks like the start of a Stata file reads back", function()
    tables.expect(tables.read(written(frame { ["<stata_dta>"] = { 1 } })), { "<stata_dta>", 1 })
end)

t.test("row names that look like numbers with a comma do not set the decimal mark", function()
    local d = tables.read(written(frame { x = vector { [",234"] = 1.234 } }))
    t.equal({ row_names(d), d.x }, { { ",234" }, { 1.234 } })
end)

t.test("text that looks like numbers with a comma does not set the decimal mark", function()
    round_trip(frame_of({ "note", ",34", "see above" }, { "x", 1.234, 1.234 }))
    round_trip(frame_of({ "note", "1,5", "2,5" }, { "x", 1.234, 1.234 }))
end)
