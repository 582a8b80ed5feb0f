-- Reads plots back, through what a user can see: SVG files and terminal text.
local t = require "support.harness"

local picture = {}

function picture.svg(plot, options)
    local path = t.temporary("plot.svg")
    save_plot(plot, path, options)
    return t.read(path)
end

-- Each piece of text, with its place in points and its anchor.
function picture.texts(plot, options)
    local texts = {}
    local pattern = '<text x="(%S+)" y="(%S+)"[^>]-text%-anchor="(%a+)"([^>]*)>(.-)</text>'
    for x, y, anchor, rest, text in picture.svg(plot, options):gmatch(pattern) do
        texts[#texts + 1] = {
            x = x / 10,
            y = y / 10,
            anchor = anchor,
            turned = rest:find("rotate") ~= nil,
            text = text:gsub("−", "-"),
        }
    end
    return texts
end

function picture.find(texts, wanted)
    for _, item in ipairs(texts) do
        if item.text == wanted then return item end
    end
    error(("no text %q in the plot"):format(wanted), 2)
end

-- The labels of the x axis and of the y axis, each joined by spaces, for a plot with no other text
-- of their kind.
function picture.ticks(plot, options)
    local labels = { middle = {}, ["end"] = {}, start = {} }
    for _, item in ipairs(picture.texts(plot, options)) do
        table.insert(labels[item.anchor], item.text)
    end
    return table.concat(labels.middle, " "), table.concat(labels["end"], " ")
end

function picture.count(text, pattern)
    return select(2, text:gsub(pattern, ""))
end

-- What a script prints in the locale.
function picture.printed(code, locale)
    local script = t.temporary("plot.lua", code)
    local command = "LC_ALL=%s %s %s"
    local result = t.shell(command:format(locale or "C.UTF-8", t.quote(t.program), t.quote(script)))
    assert(result.status == 0, result.err)
    return result.out, result.err
end

-- The plot's marks of one kind.
function picture.marks(plot, kind)
    local marks = {}
    for _, mark in ipairs(plot.marks) do
        if mark.kind == kind then marks[#marks + 1] = mark end
    end
    return marks
end

return picture
