local t = require "support.harness"

local function report(script)
    local page = t.temporary("page.html", "old")
    local result = t.run { "--report", page, t.temporary("script.lua", script) }
    return t.read(page), result
end

local function in_order(page, parts)
    local place = 1
    for _, part in ipairs(parts) do
        place = assert(page:find(part, place, true), part .. " is not in its place in\n" .. page)
            + 1
    end
end

t.test("prose, code, output, warnings and plots stand in order", function()
    local page, result = report([==[
--- # A *title*
---
--- Words.
d = dataset("cars") -- a remark
--[[
--- not prose
]]
for i = 1, 2 do io.write("turn ", i, "\n") print(plot(dist ~ speed, d)) end
fit = ridge(dist ~ speed, d, lambda={100, 200})
os.execute("echo from a child")
--- The end.
]==])
    t.equal({ result.status, result.out }, { 0, "" })
    t.contains(result.err, "script.lua:9: warning: ridge")
    in_order(page, {
        "<title>A title</title>",
        "<p>Words.</p>",
        '<span class="call">dataset</span>(<span class="string">&quot;cars&quot;</span>)',
        "-- a remark",
        "--- not prose",
        "dist ~ speed",
        "turn 1",
        "<svg",
        "turn 2",
        "<svg",
        "lambda={",
        '<pre class="warning">',
        '<pre class="output">from a child',
        "<p>The end.</p>",
    })
end)

t.test("a plot that went to a file is shown too", function()
    t.contains(report(("hist({1, 2}, file=%q)"):format(t.temporary("a.svg"))), "<figure><svg")
end)

t.test("the user's text stays text, and nothing is fetched", function()
    local page = report([[
--- # <script>a</script> & {{body}} %1
---
--- <script>b</script>
---
--- ![picture](https://example.org/a.png) [link](javascript:c) [link](JavaScript&#58;c)
d = frame{["<script>&"] = {1, 2}} -- <script>
print(d, "\255\0")
hist({1, 2}, title="</svg><script>")
error("<script>")
]])
    for _, part in ipairs { "<script", "<img", 'href="javascript', 'href="JavaScript', "\0" } do
        t.lacks(page, part)
    end
    t.contains(page, "&lt;script&gt;&amp;")
    t.contains(page, '<a href="https://example.org/a.png">picture</a>')
    assert(utf8.len(page))
end)

t.test("an error is shown in place, with status 1", function()
    local page, result = report("print('before')\nols(y ~ x)\nprint('after')")
    t.equal(result.status, 1)
    t.contains(result.err, "script.lua:2: ols")
    in_order(page, { '"output">before', "y ~ x", '<pre class="error">' })
    t.lacks(page, "after&")
    page, result = report("value = = 1")
    t.equal(result.status, 1)
    in_order(page, { "value = =", '<pre class="error">' })
end)

t.test("os.exit keeps the page and its status", function()
    local page, result = report("print('said') os.exit(3)")
    t.equal(result.status, 3)
    t.contains(page, '"output">said')
end)

t.test("the old page stands if the run is cut short", function()
    for _, signal in ipairs { "INT", "KILL" } do
        local script = ("io.popen('kill -%s $PPID'):close() for _ = 1, 1e8 do end"):format(signal)
        local page = t.temporary("page.html", "old")
        local command = "env --default-signal=INT %s --report %s -; exit $?"
        local result = t.shell(command:format(t.quote(t.program), t.quote(page)), script)
        t.equal({ t.read(page), result.status ~= 0 }, { "old", true })
    end
end)

t.test("a report never replaces a script, and a wrong path is refused before the run", function()
    local script, link = t.temporary("script", "io.stderr:write('it ran')"), t.temporary("link")
    local other = t.temporary("other.lua", "x = 1")
    t.shell(("ln -s %s %s"):format(t.quote(script), t.quote(link)))
    for _, page in ipairs { script, link, other, script .. "/page.html" } do
        local result = t.run { "--report", page, script }
        t.equal(result.status, 1)
        t.contains(result.err, page)
    end
    t.equal({ t.read(script), t.read(other) }, { "io.stderr:write('it ran')", "x = 1" })
    t.equal(t.run({ "--report", script }).status, 2)
end)
