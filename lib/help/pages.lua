-- The manual: the pages of man/, and the sections in them that describe functions.
local core = require "core"

---@class ManualPage
---@field name string "lasso" for man/lasso.md
---@field title string
---@field summary string its first sentence
---@field text string
---@field sections ManualSection[] those headed by the names of functions

---@class ManualSection
---@field page ManualPage
---@field text string

local pages = {
    ---@type ManualPage[] in order of name
    list = {},
    ---@type table<string, ManualPage>
    named = {},
    ---@type table<string, ManualSection[]> for each function
    sections = {},
}

---@param page ManualPage
---@param text string a section, from its heading on
local function add_section(page, text)
    local heading = string.match(text, "^## (`[^\n]*)")
    if not heading then return end
    local section = { page = page, text = text }
    table.insert(page.sections, section)
    for name in string.gmatch(heading, "`([%w_]+)`") do
        pages.sections[name] = pages.sections[name] or {}
        table.insert(pages.sections[name], section)
    end
end

---@param name string
---@param text string
local function add_page(name, text)
    local title, opening = string.match(text .. "\n\n", "^# ([^\n]*)\n+(.-)\n\n")
    opening = string.gsub(opening or "", "\n", " ")
    local summary = string.match(opening, "^(.-%.)%s") or opening
    local page =
        { name = name, title = title or name, summary = summary, text = text, sections = {} }
    for section in string.gmatch(string.gsub(text, "\n## ", "\n\0## "), "[^\0]+") do
        add_section(page, section)
    end
    table.insert(pages.list, page)
    pages.named[name] = page
end

local files, names = core.manual_files(), {}
for path in pairs(files) do
    names[#names + 1] = string.match(path, "^man/(.*)%.md$")
end
table.sort(names)
for _, name in ipairs(names) do
    add_page(name, files["man/" .. name .. ".md"])
end

---Replaces each link to another page by its label and the way to reach that page.
---@param text string
---@param pointer string a format for the page's name
---@return string
function pages.resolve_links(text, pointer)
    local resolved = string.gsub(text, "%[([^][]*)%]%(([%w_-]+)%.md[^)]*%)", function(label, name)
        local way = string.format(pointer, name)
        local adds_nothing = label == name .. ".md"
        return adds_nothing and way or label .. " (" .. way .. ")"
    end)
    return resolved
end

return pages
