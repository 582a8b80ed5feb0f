-- The manual as man pages: tenfold(1), and tenfold-TOPIC(7) for each other page.
local core = require "core"
local pages = require "help.pages"

local man = {}

---@return string
local function list_of_topics()
    local lines = { "\n## See also\n" }
    for _, page in ipairs(pages.list) do
        if page.name ~= "tenfold" and page.name ~= "index" then
            lines[#lines + 1] = string.format("- **tenfold-%s**(7): %s", page.name, page.title)
        end
    end
    return table.concat(lines, "\n") .. "\n"
end

---A man page has no title, so each heading moves up a level.
---@param page ManualPage
---@return string roff
local function body_of(page)
    local text = string.gsub(page.text, "^# [^\n]*", "## DESCRIPTION")
    if page.name == "tenfold" then text = text .. list_of_topics() end
    text = string.gsub("\n" .. pages.resolve_links(text, "**tenfold-%s**(7)"), "\n#(#+ )", "\n%1")
    text = string.gsub(text, "tenfold%-tenfold%*%*%(7%)", "tenfold**(1)")
    -- lowdown sets code in a font that terminals lack; man pages use bold.
    return (string.gsub(core.markdown(text, "man"), "\\fC", "\\fB"))
end

local HEADING = [[
'\" t
.TH "%s" %d "" "Tenfold %s" "Tenfold manual"
.SH NAME
%s \- %s
]]

---@param path string
---@param text string
local function write_file(path, text)
    local file, problem = io.open(path, "w")
    if not file then error("cannot write " .. problem, 0) end
    local written = file:write(text)
    if not (file:close() and written) then error("cannot write all of " .. path, 0) end
end

---@param folder string it must already hold man1 and man7
---@param version string
function man.write(folder, version)
    for _, page in ipairs(pages.list) do
        local name, section = "tenfold-" .. page.name, 7
        if page.name == "tenfold" then
            name, section = "tenfold", 1
        end
        local heading =
            string.format(HEADING, string.upper(name), section, version, name, page.title)
        write_file(
            string.format("%s/man%d/%s.%d", folder, section, name, section),
            heading .. body_of(page)
        )
    end
end

return man
