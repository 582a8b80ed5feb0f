-- Runs the Lua blocks of each page, in order, in one process, in an empty folder.
local t = require "support.harness"

-- All but the code is blanked, so that an error gives the line of the page.
local function code_of(page)
    local lines, inside = {}, false
    for line in page:gmatch("([^\n]*)\n") do
        local language = line:match("^%s*```(%a*)")
        lines[#lines + 1] = inside and not language and line or ""
        if language then inside = language == "lua" end
    end
    return table.concat(lines, "\n")
end

for path in t.shell("ls README.md man/*.md").out:gmatch("%S+") do
    local code = code_of(t.read(path))
    if code:find("%S") then
        t.test("the examples of " .. path .. " run", function()
            local folder = t.quote(t.temporary("folder"))
            local script = t.quote(t.temporary(path:match("[^/]*$"), code))
            local result = t.shell(
                ("mkdir %s && cd %s && %s --seed 1 %s"):format(
                    folder,
                    folder,
                    t.quote(t.program),
                    script
                )
            )
            assert(result.status == 0, result.err)
        end)
    end
end
