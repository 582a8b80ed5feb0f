-- Builds the page of `tenfold --report` while the script runs. src/cli/report.c feeds it.
local core = require "core"
local html = require "report.html"
local plots = require "plot.output"
local source = require "report.source"
local template = require "report.template"

local page = {}

-- What a plot prints, so that it keeps its place among the rest of the output.
local PLOT_MARK, PLOT_PATTERN = "\0plot %d\0", "^(.-)\0plot (%d+)\0(.*)$"

---@class ReportBlock
---@field kind "prose"|"code"|"output"|"warning"|"error"|"plot"
---@field [integer] string its text, in pieces

---@type ReportBlock[]
local blocks = {}
---@type string[]
local pictures = {}
---@type { each_token: EachToken, exit: function }
local host
local script_path, version = "", ""

---@param kind string
---@param text string
local function append(kind, text)
    local last = blocks[#blocks]
    if not last or last.kind ~= kind or kind == "plot" then
        last = { kind = kind }
        table.insert(blocks, last)
    end
    table.insert(last, text)
end

---@param line string
local function append_line(line)
    local before, index, after = string.match(line, PLOT_PATTERN)
    while before and pictures[tonumber(index)] do
        append("output", before)
        append("plot", pictures[tonumber(index)])
        line = after
        before, index, after = string.match(line, PLOT_PATTERN)
    end
    local is_warning = string.find(line, ":%d+: warning: ") or string.find(line, "^Lua warning: ")
    append(is_warning and "warning" or "output", line)
end

---@param output string
local function append_output(output)
    for line in string.gmatch(output, "[^\n]*\n?") do
        if line ~= "" then append_line(line) end
    end
end

---@param given_host { each_token: EachToken, exit: function }
---@param path string of the script
---@param given_version string
function page.begin(given_host, path, given_version)
    host, script_path, version = given_host, path, given_version
    _G.os.exit = host.exit
    plots.redirect(function(plot)
        table.insert(pictures, plots.svg(plot))
        return string.format(PLOT_MARK, #pictures)
    end)
    -- A plot that went to a file belongs on the page too.
    require "plot.value"
    for metatable, name in pairs(core.class_names) do
        if name == "plot" then metatable.__silent = nil end
    end
end

---@param output string what was printed since the last call
---@param before string comments and blanks
---@param statement string which is about to run
function page.add(output, before, statement)
    append_output(output)
    source.split(before, append)
    append("code", statement)
end

---@param block ReportBlock
---@return string
local function render(block)
    local text = table.concat(block)
    if block.kind == "prose" then return html.markdown(text) end
    if block.kind == "plot" then return "<figure>" .. text .. "</figure>\n" end
    local last = string.match(text, "^.*%S()")
    if not last then return "" end
    text = string.sub(text, string.match(text, "^%s*\n()") or 1, last - 1)
    local content = block.kind == "code" and source.highlighted(text, host.each_token)
        or html.text(text)
    return string.format('<pre class="%s">%s</pre>\n', block.kind, content)
end

---@param failure string
local function append_error(failure)
    -- A script with a syntax error has shown none of its text.
    local file <close> = not blocks[1] and script_path ~= "-" and io.open(script_path, "rb") or nil
    if file then append("code", file:read("a") or "") end
    append("error", failure)
end

---@param path string
---@param output string the last of it
---@param failure? string the error that stopped the script
function page.write(path, output, failure)
    if failure and string.find(failure, ": interrupted$") then return end
    append_output(output)
    if failure then append_error(failure) end
    local parts = {}
    for i, block in ipairs(blocks) do
        parts[i] = render(block)
        if block.kind == "warning" then io.stderr:write(table.concat(block)) end
    end
    local body = table.concat(parts)
    local name = html.text(string.match(script_path, "[^/]*$"))
    local title = string.gsub(string.match(body, "<h1[^>]*>(.-)</h1>") or name, "<.->", "")
    local fields = { title = title, body = body, script = name, version = version }
    core.write_file(path, (string.gsub(template, "{{(%a+)}}", fields)))
end

return page
