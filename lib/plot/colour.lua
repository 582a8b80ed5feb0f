-- Colours, as 0xRRGGBB.
local core = require "core"

local colour = { INK = 0x222222, GREY = 0x777777, PALE = 0xaaaaaa }

-- Okabe and Ito's palette, which readers with any common colour blindness can tell apart. Its
-- yellow is too faint for a line on white.
colour.SERIES = { 0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, colour.INK }

-- For ordered groups: steadily darker, so that the order survives in grey.
colour.RAMP = { 0xe6b422, 0x6fb85a, 0x21918c, 0x35608d, 0x45106b }

local NAMED = {
    blue = colour.SERIES[1],
    red = colour.SERIES[2],
    green = colour.SERIES[3],
    purple = colour.SERIES[4],
    orange = colour.SERIES[5],
    skyblue = colour.SERIES[6],
    yellow = 0xf0e442,
    brown = 0x8c510a,
    black = colour.INK,
    grey = colour.GREY,
    gray = colour.GREY,
}

---@param name string a name, "#rgb" or "#rrggbb"
---@return integer?
function colour.find(name)
    local digits = string.match((string.gsub(name, "^#(%x)(%x)(%x)$", "#%1%1%2%2%3%3")), "^#(%x+)$")
    return digits and #digits == 6 and tonumber(digits, 16) or NAMED[name]
end

---@param name string
---@param columns? string[] other names that would have done
---@return integer
function colour.require(name, columns)
    local found = colour.find(name)
    if found then return found end
    local known = table.move(columns or {}, 1, columns and #columns or 0, 1, {})
    for other in pairs(NAMED) do
        known[#known + 1] = other
    end
    table.sort(known)
    return core.fail(
        string.format(
            'no colour %s\'%s\'%s; use a name such as "blue", or "#rrggbb"',
            columns and "or column " or "",
            name,
            core.did_you_mean(name, known)
        )
    )
end

return colour
