local picture = require "support.picture"
local t = require "support.harness"

local function saved(plot, name, options)
    local path = t.temporary(name)
    save_plot(plot, path, options)
    return t.read(path)
end

t.test("the extension chooses the format", function()
    local plot = scatter({ 1, 2 }, { 3, 4 })
    local png = saved(plot, "a.PNG", { width = 3, height = 2 })
    t.equal(png:sub(1, 8), "\137PNG\r\n\26\n")
    t.equal({ string.unpack(">I4I4", png, 17) }, { 600, 400, 25 })
    assert(saved(plot, "a.pdf"):find "^%%PDF%-.*%%%%EOF\n$")
    assert(saved(plot, "a.svg"):find "^<svg .*</svg>\n$")
    t.fails("must end in .png, .svg or .pdf", save_plot, plot, t.temporary "a.jpg")
    t.fails("in inches", save_plot, plot, t.temporary "a.png", { width = 800 })
end)

t.test("a plot that fails leaves the old file", function()
    local path = t.temporary("kept.png", "old")
    t.fails("categories", scatter, { "a" }, { 1 }, { log = "x", file = path })
    local plot = hist { 1, 2 }
    t.fails("no room", panels, { plot, plot, plot }, { width = 1, file = path })
    t.equal(t.read(path), "old")
    t.fails("missing", save_plot, plot, t.temporary "missing" .. "/a.png")
end)

t.test("markup in any label is text in SVG", function()
    local text = "<script>a&b"
    local options = { title = text, xlab = text, ylab = text, color = { text }, label = { text } }
    local svg = picture.svg(scatter({ text }, { 1 }, options))
    t.lacks(svg, "<script")
    t.equal(picture.count(svg, ">&lt;script&gt;a&amp;b</text>"), 6)
    t.lacks(svg, " id=")
end)

t.test("control characters and invalid bytes reach neither SVG nor the terminal", function()
    local code = [[scatter({1}, {1}, {title = "a\27[2J\7b\r\n\u{9b}\u{202e}c\xff\u{ffff}"})]]
    for _, text in ipairs {
        picture.svg(load("return " .. code)()),
        (picture.printed("print(" .. code .. ")")),
    } do
        t.contains(text, "a [2J b    c\u{fffd}\u{fffd}")
        assert(utf8.len(text) and not text:find "[\0-\9\11-\31]")
    end
end)

t.test("the terminal shows axes, ticks and points", function()
    local text = picture.printed [[
        print(scatter({0, 5, 10}, {0, 50, 100}, {title = "T", xlab = "across", ylab = "up"}))]]
    assert(text:find "^T\nup\n100 ", text)
    t.equal(picture.count(text, "•"), 3)
    assert(text:find "\n +0 +2 +4 +6 +8 +10\n +across\n$", text)
    t.lacks(text, "\27")
end)

t.test("a locale without UTF-8 gets ASCII", function()
    local text = picture.printed(
        [[set_seed(1)
        local x = rnorm(5000)
        print(panels { hist(x), boxplot(x), scatter(x, x), lines(math.sin, {xlim = {0, 6}}),
            scatter({"größe"}, {1}) + abline { h = 1, dashed = true } })]],
        "C"
    )
    assert(not text:find "[^\n -~]", text)
    t.contains(text, "gr??e")
end)

t.test("no line is wider than the terminal, with long and wide labels", function()
    local text = picture.printed [[
        local long = string.rep("語", 300)
        print(scatter({long, "b"}, {long, "c"}, {title = long, xlab = long, label = long}))]]
    for line in text:gmatch "[^\n]+" do
        assert(utf8.len(line) + picture.count(line, "語") <= 80, line)
    end
    t.contains(text, "語…")
end)

t.test("without colour, series differ in their symbols", function()
    local text = picture.printed [[
        print(scatter({1, 2}, {1, 2}, {color = {"a", "b"}}))
        print(lines({1, 2}, {1, 2}, {label = "up"}) + lines({1, 2}, {2, 1}, {label = "down"}))]]
    assert(text:find "•  a +▴  b", text)
    t.contains(text, "*** up  +++ down")
end)

t.test("very many points make small files", function()
    set_seed(1)
    local plot = scatter(rnorm(2e5), rnorm(2e5)) + lines(seq(-3, 3, { length = 2e5 }), rnorm(2e5))
    local svg = picture.svg(plot)
    assert(#svg < 400e3 and #saved(plot, "a.pdf") < 400e3)
    local encoded = svg:match 'base64,([%w+/]*=*)"'
    t.equal({ encoded:sub(1, 11), #encoded % 4 }, { "iVBORw0KGgo", 0 })
end)

t.test("a plot whose tables were tampered with is an error", function()
    local plot = scatter({ 1, 2 }, { 1, 2 })
    plot.marks[1].y = vector { 1 }
    t.fails("different lengths", tostring, plot)
    plot.marks[1].kind = "text"
    t.fails("lacks a coordinate", tostring, plot)
end)

t.test("a script prints a plot that it throws away, unless it went to a file", function()
    local path = t.temporary "quiet.svg"
    local code = 'local x = {1, 2}\nplot(x ~ I(x * 2), title="shown")\nhist(x, file=%q)'
    local text = picture.printed(code:format(path))
    t.contains(text, "shown")
    t.lacks(text, "count")
    t.contains(t.read(path), ">count<")
end)
