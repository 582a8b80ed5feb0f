local t = require "support.harness"
local tables = require "support.tables"

t.test("dataset() lists what dataset(name) gives", function()
    local list = dataset()
    t.equal(list.name, { "birthwt", "cars", "iris", "mcycle", "mtcars", "Pima", "swiss" })
    for i, name in ipairs(list.name) do
        t.equal({ #dataset(name), ncol(dataset(name)) }, { list.rows[i], list.columns[i] }, name)
    end
end)

t.test("birthwt has labelled factors, and no column that gives the response away", function()
    local d = dataset("birthwt")
    t.equal(names(d), { "age", "lwt", "race", "smoke", "ptl", "ht", "ui", "ftv", "bwt" })
    t.equal({ levels(d.race), levels(d.smoke) }, { { "black", "other", "white" }, { "no", "yes" } })
    t.equal({ sum(d.bwt), sum(eq(d.race, "white")) }, { 556527, 96 })
end)

t.test("an unknown data set suggests the nearest", function()
    t.fails("no data set 'pima' (did you mean 'Pima'?)", dataset, "pima")
    t.fails("no data set", dataset, "catalogue")
end)

t.test("published files read with no options and no warning", function()
    for name, want in pairs({
        ["KingCounty2001_data.txt"] = { 2500, 20, "newpar", 3 },
        ["prostate.data"] = { 97, 10, "train", true },
        ["SAheart.data"] = { 462, 10, "famhist", "Present" },
        ["diabetes.data"] = { 442, 11, "S5", 4.8598 },
        ["Auto.csv"] = { 397, 9, "horsepower", 130 },
        ["Auto.data"] = { 397, 9, "name", "chevrolet chevelle malibu" },
        ["Hitters.csv"] = { 322, 20, "Salary", NA },
    }) do
        local d = read_table(t.reference(name))
        t.equal({ #d, ncol(d), want[3], d[want[3]][1] }, want, name)
        t.equal(tables.warnings_for(t.reference(name)), "", name)
    end
end)

t.test("NIST's files read with skip and names", function()
    for name, count in pairs({
        Filip = 82,
        NoInt1 = 11,
        NoInt2 = 3,
        Norris = 36,
        Pontius = 40,
        Wampler3 = 21,
    }) do
        t.equal(
            #read_table(t.reference("nist/" .. name .. ".dat"), { skip = 60, names = { "y", "x" } }),
            count
        )
    end
    t.equal(read_table(t.reference("nist/Longley.dat"), { skip = 60, header = false }).V7[16], 1962)
end)

-- The expected files are lists of flat objects of strings, whose escapes are also Lua's.
local function read_json(path)
    local code =
        t.read(path):gsub('("%w+"): "', '[%1] = "'):gsub("^%s*%[", "return {"):gsub("%]%s*$", "}")
    return assert(load(code, path, "t", {}))()
end

t.test("csv-spectrum", function()
    for name in
        ([[comma_in_quotes empty empty_crlf escaped_quotes json newlines newlines_crlf
        quotes_and_newlines simple simple_crlf utf8]]):gmatch("%S+")
    do
        local d = read_csv(t.reference("csv-spectrum/csvs/" .. name .. ".csv"))
        local want = read_json(t.reference("csv-spectrum/json/" .. name .. ".json"))
        t.equal(#d, #want, name)
        for i, row in ipairs(want) do
            for column, cell in pairs(row) do
                t.equal(is_na(d[column])[i] and "" or tostring(d[column][i]), cell, name)
            end
        end
    end
end)
