-- Usage: seeds.lua HARNESS FOLDER FILE...
-- Fills the folder with a fuzzer's first inputs: the strings and examples in the tests and manual.
local harness, folder = arg[1], arg[2]
local count = 0

local seed_from = {
    -- The first byte chooses the reader's options.
    table = function(text)
        return text:find("[\r\n]") and "\255" .. text
    end,
    formula = function(text)
        return text:find("^[^\n]*~[^\n]*$") and text
    end,
    syntax = function(text)
        return text:find("[~=]") and text
    end,
}

local function offer(text)
    local seed = text and seed_from[harness](text)
    if not seed then return end
    count = count + 1
    local file <close> = assert(io.open(("%s/seed-%d"):format(folder, count), "wb"))
    assert(file:write(seed))
end

for _, path in ipairs({ table.unpack(arg, 3) }) do
    local file <close> = assert(io.open(path, "rb"))
    local source = file:read("a")
    for literal in source:gmatch("(([\"'])[^\n]-%2)") do
        local chunk = load("return " .. literal)
        offer(chunk and chunk())
    end
    for _, block in ipairs({ "%[%[(.-)%]%]", "```lua\n(.-)```", "\n(t%.test%(.-\nend%))" }) do
        for text in source:gmatch(block) do
            offer(text)
        end
    end
end
