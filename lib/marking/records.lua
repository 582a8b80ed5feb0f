-- What the process of one answer tells the process that prints the marks.
local records = {}

local LAYOUT, LONGEST_TEXT = "<s1s4s4s4d", 1000

---A check sends "started" and then "passed" or "failed". The answer and the checks each send
---"ran" or "stopped", under the name "answer" or "checks".
---@class MarkingRecord
---@field event "started"|"passed"|"failed"|"ran"|"stopped"
---@field name string
---@field message? string
---@field hint? string
---@field points? number

---@param text? string
---@return string
local function shortened(text)
    if #(text or "") <= LONGEST_TEXT then return text or "" end
    return string.gsub(
        string.sub(text --[[@as string]], 1, LONGEST_TEXT),
        "[\192-\255][\128-\191]*$",
        ""
    ) .. "..."
end

---@param record MarkingRecord
---@return string
function records.pack(record)
    return string.pack(
        LAYOUT,
        record.event,
        shortened(record.name),
        shortened(record.message),
        shortened(record.hint),
        record.points or 0
    )
end

---@param bytes string whose last record may be incomplete
---@return MarkingRecord[]
function records.unpack(bytes)
    local list, place = {}, 1
    while true do
        local is_whole, event, name, message, hint, points, after =
            pcall(string.unpack, LAYOUT, bytes, place)
        if not is_whole then return list end
        list[#list + 1] = {
            event = event,
            name = name,
            message = message,
            hint = hint ~= "" and hint or nil,
            points = points,
        }
        place = after
    end
end

return records
