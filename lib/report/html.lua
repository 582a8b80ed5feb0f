-- Users' text as HTML.
local core = require "core"
local text = require "print.text"

local html = {}

local ENTITIES = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;", ['"'] = "&quot;" }
local SAFE_SCHEMES = { http = true, https = true, mailto = true }

---@param raw string
---@return string
local function printable(raw)
    return (string.gsub(string.gsub(raw, "\r\n?", "\n"), "[^\n\t]+", text.escaped))
end

---@param raw string
---@return string
function html.text(raw)
    return (string.gsub(printable(raw), '[&<>"]', ENTITIES))
end

---@param address string
---@return string
local function link(address)
    local scheme = string.match(address, "^([^/?#]*):")
    local is_safe = SAFE_SCHEMES[string.lower(scheme or "")]
        or not string.find(address, "^[^/?]*[:&]")
    return is_safe and '<a href="' .. address .. '"' or "<a"
end

---The page fetches nothing and runs nothing, so a picture becomes a link, and a link to a script
---becomes plain text.
---@param raw string
---@return string
function html.markdown(raw)
    local result = core.markdown(printable(raw), "html")
    result = string.gsub(result, '<img src="([^"]*)" alt="([^"]*)"[^>]*>', function(address, label)
        return string.format('<a href="%s">%s</a>', address, label ~= "" and label or address)
    end)
    return (string.gsub(result, '<a href="([^"]*)"', link))
end

return html
