-- Helpers for the tests of reading and writing tables.
local t = require "support.harness"

local tables = {}

-- The frame that a file with this text gives.
function tables.read(text, options)
    return read_table(t.temporary("table.csv", text), options or {})
end

-- The frame has just these columns, each given as { name, value, ... }.
function tables.expect(d, ...)
    local wanted = { ... }
    t.equal(ncol(d), #wanted, "columns")
    for j, column in ipairs(wanted) do
        t.equal(names(d)[j], column[1], "name")
        t.equal(d[column[1]], table.move(column, 2, #column, 1, {}), column[1])
    end
end

-- What a new process writes to stderr on reading the file.
function tables.warnings_for(path)
    local result = t.run({ "-e", ("local _ = read_table(%q)"):format(path) })
    t.equal(result.status, 0, result.err)
    return result.err
end

function tables.warnings(text)
    return tables.warnings_for(t.temporary("table.csv", text))
end

-- The text that write_csv gives.
function tables.written(d)
    local path = t.temporary("written.csv")
    write_csv(d, path)
    return t.read(path)
end

return tables
