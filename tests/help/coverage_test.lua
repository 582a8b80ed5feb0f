-- The manual cannot fall behind the functions' declarations.
local t = require "support.harness"

local sections = {}
for name in t.shell("ls man").out:gmatch("%S+%.md") do
    local page = t.read("man/" .. name)
    t.test(name .. " starts with a title and a summary", function()
        assert(page:find("^# [^\n]+\n\n[^\n#|-]"), name)
    end)
    for section in page:gsub("\n## ", "\n\0"):gmatch("\0(`[^\0]*)") do
        for described in section:match("[^\n]*"):gmatch("`([%w_]+)`") do
            sections[described] = (sections[described] or "") .. section
        end
    end
end

local core = require "support.core"

for name, value in pairs(require "tenfold") do
    local _, signature = core.declaration(value)
    if signature then
        t.test(name .. " and its parameters are in the manual", function()
            local section = assert(sections[name], "no section is headed `" .. name .. "`")
            t.contains(section, "```text")
            local quoted, missing = "", {}
            for span in section:gsub("```.-```", ""):gmatch("`(.-)`") do
                quoted = quoted .. " " .. span .. " "
            end
            for parameter in signature:gmatch("([%w_]+):") do
                if not quoted:find("[^%w_]" .. parameter .. "[^%w_]") then
                    missing[#missing + 1] = parameter
                end
            end
            t.equal(table.concat(missing, ", "), "", "parameters not mentioned")
        end)
    end
end
