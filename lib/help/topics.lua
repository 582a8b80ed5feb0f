-- help(): finds the part of the manual for a function or topic, and prints it.
local core = require "core"
local fit_tables = require "help.tables"
local grid = require "print.grid"
local hints = require "hints"
local pages = require "help.pages"

local topics = {}

---@param text string Markdown
local function show(text)
    text = fit_tables(pages.resolve_links(text, '`help("%s")`'), (core.terminal_size()))
    io.stdout:write(core.markdown(text, "terminal"))
end

---@param list ManualPage[]
local function show_titles(list)
    local names, titles = { left = true }, { left = true }
    for i, page in ipairs(list) do
        names[i], titles[i] = "    " .. page.name, string.gsub(page.title, "`", "")
    end
    io.stdout:write("\n", table.concat(grid.lines({ names, titles }), "\n"), "\n")
end

---A function that has a page to itself gets all of it.
---@param sections ManualSection[]
---@return string
local function text_for_function(sections)
    local texts = {}
    for i, section in ipairs(sections) do
        local page = section.page
        local pointer = string.format('\n\nFrom *%s*: `help("%s")`.\n', page.title, page.name)
        texts[i] = #sections == 1 and #page.sections == 1 and page.text or section.text .. pointer
    end
    return table.concat(texts, "\n")
end

---Every name that help() knows.
---@return string[]
function topics.names()
    local names = {}
    for name in pairs(pages.sections) do
        if not pages.named[name] then names[#names + 1] = name end
    end
    for _, page in ipairs(pages.list) do
        names[#names + 1] = page.name
    end
    table.sort(names)
    return names
end

---@param words string
local function search(words)
    local found = {}
    for _, page in ipairs(pages.list) do
        if string.find(string.lower(page.text), string.lower(words), 1, true) then
            found[#found + 1] = page
        end
    end
    local hint = hints.for_name(words)
    if #found == 0 then
        hint = hint ~= "" and hint or core.did_you_mean(words, topics.names())
        core.fail(string.format("the manual has nothing on '%s'%s", words, hint))
    end
    io.stdout:write(string.format("'%s' is not a topic%s. These pages mention it:\n", words, hint))
    show_titles(found)
end

---@param topic any
---@return string
local function name_of(topic)
    if type(topic) == "string" then return topic end
    return core.declaration(topic)
        or core.class_name(topic)
        or core.fail("the manual covers Tenfold's functions; Lua's are at lua.org/manual/5.4")
end

---@param arguments { topic: any }
function topics.help(arguments)
    local name = arguments.topic == nil and "index" or name_of(arguments.topic)
    local page, sections = pages.named[name], pages.sections[name]
    if sections and not (page and type(arguments.topic) == "string") then
        local is_own_page = page and page == sections[1].page
        show(is_own_page and page.text or text_for_function(sections))
    elseif page then
        show(page.text)
    else
        search(name)
    end
    if name == "index" then show_titles(pages.list) end
    io.stdout:flush()
end

return topics
