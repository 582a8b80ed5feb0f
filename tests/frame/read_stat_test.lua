-- scripts/expected/stat_files.c writes the files.
local t = require "support.harness"
local tables = require "support.tables"

local function path_of(name)
    return "tests/frame/files/" .. name
end

for _, name in ipairs({
    "trial.dta",
    "trial-12.dta",
    "trial.sav",
    "trial.por",
    "trial.sas7bdat",
    "trial.xpt",
}) do
    t.test("reads " .. name, function()
        local d = read_table(path_of(name))
        local labelled = name ~= "trial.xpt"
        tables.expect(
            d,
            { "WEIGHT", 61.5, 82.25, NA, 70 },
            labelled and { "DOSE", "high", "none", "low", "high" } or { "DOSE", 2, 0, 1, 2 },
            { "AGE", 31, 45, name == "trial.sav" and NA or 99, 52 },
            { "CITY", "Lyon", "Bern", NA, "Lyon" },
            { "VISIT", "2021-03-04", "2021-03-05", "2021-03-06", "2021-03-07" }
        )
        if labelled then t.equal(levels(d.DOSE), { "none", "low", "high" }) end
        t.fails("dates", model_matrix, "AGE ~ VISIT", d)
    end)
end

t.test("labels on only some values leave numbers, and say so", function()
    t.contains(tables.warnings_for(path_of("trial.dta")), "(99 is 'refused')")
    t.equal(read_table(path_of("trial.dta"), { na = 99 }).AGE, { 31, 45, NA, 52 })
end)

t.test("a variable without a name gets one", function()
    local bytes = t.read(path_of("trial.xpt")):gsub("WEIGHT", "      ")
    t.equal(names(tables.read(bytes))[1], "V1")
end)

t.test("the name of a label set may lack its end", function()
    local bytes = t.read(path_of("trial-12.dta"))
    local at = bytes:find("DOSES", 1, true) + 3 * 33
    t.equal(#tables.read(bytes:sub(1, at - 1) .. ("x"):rep(33) .. bytes:sub(at + 33)), 4)
end)

t.test("a damaged file, and options for text, are refused", function()
    t.fails("cannot read this Stata file", tables.read, t.read(path_of("trial.dta")):sub(1, 900))
    t.fails("only options are na= and encoding=", read_table, path_of("trial.sav"), { skip = 1 })
end)

t.test("text with the signature of a portable SPSS file is refused, and not misread", function()
    local path = t.temporary("table.csv", "x\n" .. ("-"):rep(38) .. "ASCII SPSS PORT FILE\n")
    t.fails("cannot read this SPSS file", read_table, path)
end)
