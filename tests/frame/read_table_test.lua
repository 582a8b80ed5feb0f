local t = require "support.harness"
local tables = require "support.tables"
local read, expect = tables.read, tables.expect

local same = {
    commas = "x,y,g\n1,2.5,a b\n2,-3,c\n3,40,c\n",
    semicolons = "x;y;g\n1;2.5;a b\n2;-3;c\n3;40;c\n",
    tabs = "x\ty\tg\n1\t2.5\ta b\n2\t-3\tc\n3\t40\tc\n",
    bars = "x|y|g\n1|2.5|a b\n2|-3|c\n3|40|c\n",
    spaces = 'x y g\n1 2.5 "a b"\n2 -3 c\n3 40 c\n',
    ["aligned columns"] = '  x     y\tg \n  1   2.5\t"a b"\n  2    -3  c  \n  3    40  c\n',
    ["decimal commas"] = "x;y;g\n1;2,5;a b\n2;-3;c\n3;40;c\n",
    ["decimal commas between spaces"] = 'x y g\n1 2,5 "a b"\n2 -3,0 c\n3 40,0 c\n',
    ["quoted decimal commas"] = 'x,y,g\n1,"2,5",a b\n2,-3,c\n3,40,c\n',
    ["a byte-order mark"] = "\u{FEFF}x,y,g\n1,2.5,a b\n2,-3,c\n3,40,c\n",
    ["Windows line ends"] = "x,y,g\r\n1,2.5,a b\r\n2,-3,c\r\n3,40,c\r\n\26",
    ["old Mac line ends"] = "x,y,g\r1,2.5,a b\r2,-3,c\r3,40,c\r",
    ["mixed line ends, and none last"] = "x,y,g\r\n1,2.5,a b\n2,-3,c\r3,40,c",
    padding = 'x , y, g\n 1 , 2.5 , "a b" \n2,\t-3,c \n3, 40,\u{A0}c\0\n',
    ["quotes everywhere"] = '"x","y","g"\n"1","2.5","a b"\n"","",""\n"2","-3","c"\n"3","40","c"\n',
    ["quoted rows"] = 'x,y,g\n"1","2.5","a b"\n"2","-3","c"\n"3","40","c"\n',
    ["empty rows"] = "\n\nx,y,g\n\n1,2.5,a b\n,,\n2,-3,c\n  \n3,40,c\n,,\n\n",
    ["trailing separators"] = "x,y,g,,\n1,2.5,a b,,\n2,-3,c,,\n3,40,c,,\n",
    ["trailing separators on the rows"] = "x,y,g\n1,2.5,a b,\n2,-3,c,\n3,40,c,\n",
    ["a trailing separator on the header"] = "x,y,g,\n1,2.5,a b\n2,-3,c\n3,40,c\n",
    ["an empty first column"] = ",x,y,g\n,1,2.5,a b\n,2,-3,c\n,3,40,c\n",
    ["a title"] = "Our study, 2024\nx,y,g\n1,2.5,a b\n2,-3,c\n3,40,c\n",
    ["a padded title"] = "Our study,,\n,,\nx,y,g\n1,2.5,a b\n2,-3,c\n3,40,c\n",
    ["a title with as many words"] = "Our new study\nx\ty\tg\n1\t2.5\ta b\n2\t-3\tc\n3\t40\tc\n",
    ["a title above spaces"] = 'Our study\nx y g\n1 2.5 "a b"\n2 -3 c\n3 40 c\n',
    settings = "by,Ann,\n\nx,y,g\n1,2.5,a b\n2,-3,c\n3,40,c\n",
    comments = "# one, two, three\n# four\nx,y,g\n1,2.5,a b\n2,-3,c\n3,40,c\n",
    ["a code fence"] = "```csv\nx,y,g\n1,2.5,a b\n2,-3,c\n3,40,c\n```\n",
    ["Excel's sep= line"] = "sep=~\nx~y~g\n1~2.5~a b\n2~-3~c\n3~40~c\n",
    ["write.csv's row names"] = '"","x","y","g"\n"1",1,2.5,"a b"\n"2",2,-3,"c"\n"3",3,40,"c"\n',
    ["write.table's row names"] = '"x" "y" "g"\n"p" 1 2.5 "a b"\n"q" 2 -3 "c"\n"r" 3 40 "c"\n',
    ["a pandas index"] = ",x,y,g\n0,1,2.5,a b\n1,2,-3,c\n2,3,40,c\n",
    ["other spellings"] = "x,y,g\n+1,25e-1,a b\n2.,\u{2212}3,c\n3.0,.4E+02,c\n",
    ["a units row"] = "x,y,g\ncm,kg,\n1,2.5,a b\n2,-3,c\n3,40,c\n",
    ["a totals row"] = "x,y,g\n1,2.5,a b\n2,-3,c\n3,40,c\nTotal,39.5,\n",
    ["notes below"] = "x,y,g\n1,2.5,a b\n2,-3,c\n3,40,c\n\nSource: our study\n",
    ["UTF-16"] = "\255\254" .. ("x\ty\tg\n1\t2.5\ta b\n2\t-3\tc\n3\t40\tc\n"):gsub(".", "%0\0"),
}

local function expect_same(d)
    expect(d, { "x", 1, 2, 3 }, { "y", 2.5, -3, 40 }, { "g", "a b", "c", "c" })
end

for name, text in pairs(same) do
    t.test("reads " .. name, function()
        expect_same(read(text))
    end)
end

t.test("what is left out of a table is named", function()
    t.contains(tables.warnings(same["a units row"]), "line 2 was left out, as it holds units")
    t.contains(tables.warnings(same["a totals row"]), "the last row, 'Total', was left out")
    t.contains(tables.warnings(same["notes below"]), "notes from line 6")
    t.contains(tables.warnings(same.settings), "lines above line 3 were left out")
    t.equal(tables.warnings(same["a padded title"]), "")
end)

t.test("a last row that does not add up stays", function()
    local text = "g,y\na,1\nb,2\nTotal,7\n"
    t.equal(#read(text), 3)
    t.contains(tables.warnings(text), "row 3 holds 'Total'")
    t.equal(#read("g,y\nAverage,1\nGood,3\nAverage,2\n"), 3)
    t.contains(tables.warnings("x,y\n1,5\n2,6\n3,7\n4,8\n10,26\n"), "row 5 is the sum")
end)

t.test("rows are not lost as titles, units or notes", function()
    local two = "a,b\n1,2\n\nc,d\n5,6\n7,8\n"
    t.fails("line 4 looks like a header, but so does the first; give skip=3", read, two)
    t.equal({ #read(two, { skip = 3 }), #read(two, { skip = 0 }) }, { 2, 4 })
    t.equal(#read("x,y\nunknown,\n1,2\n3,4\n"), 3)
    t.equal(#read("x,y\nabc,NA\n1,2\n3,4\n"), 3)
    t.equal(#read("g,x\nAnn Lee,1\n\nBob Ray,\n"), 2)
    t.fails("line 1 has 3 cells", read, "a,b,c\n\n1,2\n3,4\n")
end)

t.test("gzip, also in several parts and on standard input", function()
    local path = t.temporary("table.gz")
    t.shell("(head -n 2 | gzip) >" .. t.quote(path), same.commas)
    t.shell("(tail -n 2 | gzip) >>" .. t.quote(path), same.commas)
    expect_same(read_table(path))
    t.equal(
        t.run({ "-e", "write_csv(read_csv('-'), '-')" }, t.read(path)).out,
        tables.written(read(same.commas))
    )
    t.fails("gzip file is damaged or cut short", read, t.read(path):sub(1, -9))
end)

t.test("standard input continues where io.read stopped", function()
    t.equal(t.run({ "-e", "io.read() write_csv(read_csv('-'), '-')" }, "1\nx\n2\n").out, "x\n2\n")
end)

t.test("quotes", function()
    expect(
        read('a,b\n"x, ""y""\r\nz",5" nail\n"Big" Joe,\'q\'\n'),
        { "a", 'x, "y"\r\nz', '"Big" Joe' },
        { "b", '5" nail', "'q'" }
    )
    expect(read('"a" "b"\n"say \\"hi\\"" 1\n'), { "a", 'say "hi"' }, { "b", 1 })
    expect(read('a,b\n"say \\"hi\\" now",1\n'), { "a", 'say "hi" now' }, { "b", 1 })
    expect(read('a,b\n"C:\\dir\\",1\n'), { "a", "C:\\dir\\" }, { "b", 1 })
end)

t.test("a single column is not cut", function()
    expect(read("city\nNew York\nSan Jose\n"), { "city", "New York", "San Jose" })
    expect(read("street\n12 Main St\n5 High Road\n"), { "street", "12 Main St", "5 High Road" })
    expect(read("birth weight\n1\n2\n"), { "birth weight", 1, 2 })
    expect(read("x\n1,5\n2,25\n"), { "x", 1.5, 2.25 })
    expect(read('x\n1\n""\n3\n'), { "x", 1, NA, 3 })
    expect(read('"x"\n"1" 2.5\n"2" 3\n'), { "x", 2.5, 3 })
end)

t.test("row names", function()
    t.equal(tables.written(read(same["write.table's row names"])):match("\n(.-),"), "p")
    t.equal(tables.written(read(",x\n0,5\n1,6\n")), '"",x\n"0",5\n"1",6\n')
    t.equal(tables.written(read("row.names,x\n1,5\n3,6\n")), '"",x\n"1",5\n"3",6\n')
    expect(read(",x\na,5\n", { names = { "id", "v" } }), { "id", "a" }, { "v", 5 })
    t.contains(tables.warnings("x y\na 1 2\nb 3 4\n"), "one name too few")
    for _, text in ipairs({
        "x y\n1.5 2 3\n2.5 4 5\n",
        "x,y\n1,5,2\n2,5,4\n",
        "x y\na 1 2\na 3 4\n",
    }) do
        t.fails("line 1 has 2 names, but the rows have 3 cells", read, text)
    end
end)

t.test("a missing header", function()
    expect(read("1,a\n2,b\n"), { "V1", 1, 2 }, { "V2", "a", "b" })
    t.contains(tables.warnings("1,a\n2,b\n"), "there is no header")
    expect(read("NA 2\n3 4\n"), { "V1", NA, 3 }, { "V2", 2, 4 })
    expect(read("1,2\n3,4\n", { header = true }), { "1", 3 }, { "2", 4 })
    expect(read("a,b\nc,d\n", { header = false }), { "V1", "a", "c" }, { "V2", "b", "d" })
    expect(read("g,2019,2020\na,1,2\n"), { "g", "a" }, { "2019", 1 }, { "2020", 2 })
    t.contains(tables.warnings("a,x\nb,y\na,x\n"), "give header=false")
end)

t.test("names and skip", function()
    expect(read("1 2\n3 4\n", { names = { "y", "x" } }), { "y", 1, 3 }, { "x", 2, 4 })
    expect(read("a b\n3 4\n", { names = { "y", "x" } }), { "y", 3 }, { "x", 4 })
    expect(read("7,8\n\nx,y\n3,4\n", { skip = 1 }), { "x", 3 }, { "y", 4 })
    t.fails("'names' has 1 names, but the table has 2", read, "1,2\n", { names = "a" })
    t.fails("no table", read, "x\n1\n", { skip = 5 })
end)

t.test("repeated and missing names", function()
    local text = "x,x,,x.1\n1,2,3,4\n"
    expect(read(text), { "x", 1 }, { "x.2", 2 }, { "V3", 3 }, { "x.1", 4 })
    t.contains(tables.warnings(text), "repeats a name")
end)

t.test("a header alone is an empty frame", function()
    expect(read("x,y\n"), { "x" }, { "y" })
end)

t.test("sep", function()
    expect(read("a,b:c\n1,5:2\n", { sep = ":" }), { "a,b", 1.5 }, { "c", 2 })
    t.fails("sep must be one character", read, "a\n", { sep = "ab" })
end)

t.test("faults name their line", function()
    t.fails("line 3 has 2 cells, but the table has 3", read, "a,b,c\n1,2,3\n4,5\n6,7,8\n")
    t.fails("line 4 has 3 cells, but the table has 2", read, "a,b\r\n1,2\r\n\r\n4,5,6\r\n7,8\r\n")
    t.fails("line 3 has 1 cell,", read, "a b\n1 2\n3 \n4 5\n")
    t.fails("line 1 has 3 cells, but the table has 2", read, "a,b,c\n1,2\n3,4\n")
    t.fails("line 3 opens a quote that is not closed", read, 'a,b\n1,x\n2,"y\n3,z\n')
    t.fails("line 2 opens a quote", read, 'a,b\n1,"x\n2,"y"\n')
    t.fails("opens a quote", read, '"a","b","c,d\n1,x y,2\n2,"u, v",3\n')
    t.fails("line 1 opens a quote", read, '"a,b\n1,2\n')
end)

t.test("encodings", function()
    local text = "city,x\nS\227o Paulo,1\n"
    t.fails("line 2 is not UTF-8 text; give the file's encoding", read, text)
    t.fails("line 1 is not UTF-8", read, "\227,x\n1,2\n")
    expect(read(text, { encoding = "windows-1252" }), { "city", "São Paulo" }, { "x", 1 })
    t.fails("line 2 is not valid UTF-8", read, text, { encoding = "UTF-8" })
    t.fails("unknown encoding 'latin-one'", read, text, { encoding = "latin-one" })
end)

t.test("what is not a table", function()
    t.fails("save the sheet as CSV", read, "PK\3\4\20\0")
    t.fails("save the sheet as CSV", read, "\208\207\17\224\161")
    t.fails("web page", read, "<!DOCTYPE html>\n<html>")
    t.fails("the file is empty", read, "")
    t.fails("cannot read 'no/such.csv': No such file", read_table, "no/such.csv")
    t.fails("Is a directory", read_table, "tests")
end)

-- Enough rows for several blocks.
local function long_text(row_text)
    local lines = { "x,g" }
    for i = 1, 40000 do
        lines[i + 1] = row_text(i)
    end
    return table.concat(lines, "\r\n")
end

t.test("blocks join up, across empty lines and cells of several lines", function()
    for _, cell in ipairs({ "level %d", '"a\n1,b\n%d"' }) do
        local d = read(long_text(function(i)
            return ("%d.25," .. cell .. "%s"):format(i, i % 7, i % 1000 == 0 and "\n" or "")
        end))
        t.equal({ #d, #levels(d.g) }, { 40000, 7 })
        t.equal(d.x, seq(1, 40000) + 0.25)
        for i = 1, #d, 97 do
            t.equal(d.g[i], cell:gsub('"', ""):format(i % 7))
        end
    end
end)

t.test("the last row can change a type, or be at fault", function()
    local text = long_text(function(i)
        return ("%d.50,%d"):format(i % 3, i)
    end)
    t.equal(levels(read(text .. "\nmany,1").x), { "0.50", "1.50", "2.50", "many" })
    t.fails("line 40002 has 3 cells", read, text .. "\n1,2,3")
end)

t.test("a row longer than a block", function()
    local long = ("word\n"):rep(120000) .. "end"
    expect(read(('x,g\n1,"%s"\n2,b\n'):format(long)), { "x", 1, 2 }, { "g", long, "b" })
    local d = read(("v,"):rep(30000):gsub("()v", "v%1") .. "\n" .. ("1.234567890,"):rep(30000))
    t.equal({ #d, ncol(d), d.v59999[1] }, { 1, 30000, 1.23456789 })
end)

t.test("a file that shrinks meanwhile is read, or refused in a line", function()
    local path = t.temporary("long.csv", "x,y\n" .. ("1.5,2.5\n"):rep(1000000))
    local code = ("for _ = 1, 200 do assert(#read_table(%q) == 1000000) end"):format(path)
    local result = t.shell(
        ("(sleep 0.05; printf 'x,y\\n' >%s) & %s -e %s"):format(
            t.quote(path),
            t.quote(t.program),
            t.quote(code)
        )
    )
    t.equal(result.status, 1)
end)
