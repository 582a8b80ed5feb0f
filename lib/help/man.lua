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

---A man page has no title, so each heading moves up a level, and the summary goes under NAME.
---@param page ManualPage
---@param name string
---@return string Markdown
local function rearranged(page, name)
    local body = string.gsub(page.text, "^# [^\n]*", "")
    if page.name == "tenfold" then body = body .. list_of_topics() end
    body = string.gsub(pages.resolve_links(body, "**tenfold-%s**(7)"), "\n#(#+ )", "\n%1")
    body = string.gsub(body, "tenfold%-tenfold%*%*%(7%)", "tenfold**(1)")
    return string.format("# NAME\n\n%s - %s\n\n# DESCRIPTION\n%s", name, page.title, body)
end

---@param folder string it must already hold man1 and man7
---@param version string
function man.write(folder, version)
    for _, page in ipairs(pages.list) do
        local is_command = page.name == "tenfold"
        local name, section =
            is_command and "tenfold" or "tenfold-" .. page.name, is_command and 1 or 7
        local path = string.format("%s/man%d/%s.%d", folder, section, name, section)
        local heading = string.format(
            '\'\\" t\n.TH "%s" %d "" "Tenfold %s" "Tenfold manual"\n',
            string.upper(name),
            section,
            version
        )
        local file, problem = io.open(path, "w")
        if not file then error("cannot write " .. problem, 0) end
        local written = file:write(heading, core.markdown(rearranged(page, name), "man"))
        if not (file:close() and written) then error("cannot write all of " .. path, 0) end
    end
end

return man
