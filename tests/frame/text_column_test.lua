local t = require "support.harness"
local tables = require "support.tables"

local function text_of(cells, separator)
    separator = separator or ","
    local lines = { "x" .. separator .. "n" }
    for i, cell in ipairs(cells) do
        lines[i + 1] = cell .. separator .. 10 * i
    end
    return table.concat(lines, "\n")
end

local function column(cells, separator, options)
    return tables.read(text_of(cells, separator), options).x
end

local function warnings(cells, separator)
    return tables.warnings(text_of(cells, separator))
end

local function refused(cells, cause)
    local d = tables.read(text_of(cells))
    t.fails(cause, model_matrix, "n ~ x", d)
    t.equal(nrow(model_matrix("n ~ factor(x)", d)), #d)
end

t.test("the usual marks are missing numbers", function()
    local x = column({ "1", "", "NA", "n/a", "NaN", "?", ".", "#N/A", "NULL", '"NA"', "-Inf" })
    t.equal(x, { 1, NA, NA, NA, NA, NA, NA, NA, NA, NA, -math.huge })
end)

t.test("only empty and bare NA are missing text", function()
    t.equal(levels(column({ "a", "", '""', "NA", "?", "NULL" })), { "?", "a", "NULL" })
    t.equal(column({ "a", '"NA"' })[2], "NA")
    t.equal(column({ "DE", "NA" }, ",", { na = "" })[2], "NA")
end)

t.test("na adds marks", function()
    t.equal(column({ "1", "-99.0", "NA" }, ",", { na = -99 }), { 1, NA, NA })
    t.equal(column({ "1", "-99.0", "lost" }, ",", { na = { "lost", -99 } }), { 1, NA, NA })
    t.equal(column({ "1", "none", "-9" }, ",", { na = { "none", "-9" } }), { 1, NA, NA })
    t.equal(levels(column({ "a", "none" }, ",", { na = "none" })), { "a" })
end)

t.test("booleans", function()
    t.equal(which(column({ "T", "F", "TRUE", "false", "True", "NA" })), { 1, 3, 5 })
    t.equal(levels(column({ "F", "F" })), { "F" })
    t.equal(levels(column({ "T", "F", "M" })), { "F", "M", "T" })
end)

t.test("types", function()
    t.equal(levels(column({ "1.0", "2" }, ",", { types = { x = "text" } })), { "1.0", "2" })
    t.equal(column({ "07", "08" }, ",", { types = "number" }), { 7, 8 })
    t.equal(column({ "1", "0" }, ",", { types = { "boolean", "auto" } })[1], true)
    t.fails("row 2 holds 'b'", column, { "1", "b", "3" }, ",", { types = "number" })
    t.fails("no type 'int'", column, { "1" }, ",", { types = "int" })
    t.fails("did you mean 'x'", column, { "1" }, ",", { types = { X = "text" } })
    t.fails("3 types", column, { "1" }, ",", { types = { "text", "text", "text" } })
end)

t.test("a word among numbers is reported, and refused by formulas", function()
    local cells = { "1", "2", "about 3", "4" }
    t.contains(warnings(cells), "column 'x' was read as text, because row 3 holds 'about 3'")
    refused(cells, "row 3 holds 'about 3'")
    refused({ "#DIV/0!", "2", "3" }, "row 1 holds '#DIV/0!'")
end)

t.test("measurements that are mostly words do not become a factor unnoticed", function()
    local cells = {}
    for i = 1, 90 do
        cells[i] = i % 3 == 0 and i / 10 or "<LOD"
    end
    refused(cells, "row 1 holds '<LOD'")
end)

t.test("dates, amounts and codes are refused by formulas", function()
    for _, pattern in ipairs({
        "2024-01-0%d",
        "%d/1/2024",
        "0%d.01.2024",
        "%d Jan 2024",
        "March %d 2024",
        "2024-01-01T0%d:30",
    }) do
        refused({ pattern:format(1), pattern:format(2) }, "dates or times")
    end
    refused({ "$5.00", "$7" }, "symbols or units")
    refused({ "5%", "7.5%" }, "symbols or units")
    refused({ "08123", "10001" }, "codes")
    refused({ "90071992547409931", "90071992547409932" }, "codes")
end)

t.test("ordinary levels raise no doubt", function()
    for _, cells in ipairs({
        { "5 mg", "10 mg" },
        { "18-25", "26-35" },
        { "May", "June" },
        { "1st", "2nd" },
    }) do
        t.equal(ncol(model_matrix("n ~ x", tables.read(text_of(cells)))), 2)
    end
end)

t.test("normal form and padding make no new level; letter case gets a warning", function()
    t.equal(levels(column({ "é a", "e\u{301} a", '" é a "', "é\u{A0}a\u{A0}" })), { "é a" })
    t.contains(warnings({ "Élan", "b", "élan" }), "differ only in letter case")
    t.equal(warnings({ "a", "b", "a" }), "")
end)

t.test("thousands separators", function()
    local want = { 1234.5, 1250000, -23000, 980 }
    t.equal(column({ '"1,234.5"', '"1,250,000"', '"-23,000"', "980" }), want)
    t.equal(column({ "1.234,5", "1.250.000", "-23.000", "980" }, ";"), want)
    t.equal(column({ "1\u{A0}234,5", "1 250 000", "-23\u{202F}000", "980" }, ";"), want)
    t.equal(column({ "1'234.5", "1'250'000", "-23'000", "980" }, ";"), want)
    t.equal(column({ "1.234", "1.250.000" }, ";"), { 1234, 1250000 })
end)

t.test("1,234 is never a silent guess", function()
    t.fails("row 1 holds '1,234'", column, { "1,234", "5" }, "\t")
    t.fails('give dec="." or dec=","', column, { "1.234", "5" }, ";")
    t.equal(column({ "1,234", "5" }, "\t", { dec = "," }), { 1.234, 5 })
    t.equal(column({ "1,234", "5" }, "\t", { dec = "." }), { 1234, 5 })
    t.equal(column({ "1.234", "5" }, "\t"), { 1.234, 5 })
    t.equal(column({ "1,234", "5" }, ";"), { 1.234, 5 })
    t.contains(warnings({ "1,234", "5" }, ";"), "',' as its decimal mark")
    t.equal(column({ '"1,234"', "5" }), { 1234, 5 })
    t.contains(warnings({ '"1,234"', "5" }), "'.' as its decimal mark")
    t.equal(tables.read("x\ty\n1,234\t0,5\n").x, { 1.234 })
    local counts = { "293", "3.449", "1.624", "509" }
    t.fails("'3.449' may stand for thousands", column, counts, "\t")
    t.equal(column(counts, "\t", { dec = "," }), { 293, 3449, 1624, 509 })
    t.fails("dec must be", column, { "1" }, ",", { dec = ";" })
end)

t.test("two decimal marks in one column are not mixed up", function()
    t.contains(warnings({ "1.5", "2.5", "3,5" }, "\t"), "row 3 holds '3,5' among numbers")
end)
