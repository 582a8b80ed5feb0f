local t = require "support.harness"

local function widest_line(text)
    local widest = 0
    for line in text:gmatch("[^\n]+") do
        widest = math.max(widest, utf8.len(line))
    end
    return widest
end

t.test("a frame aligns numbers on their points and text on the left", function()
    local d = frame { a = { 1.5, 10, NA }, b = { "é", "long", NA }, c = { true, NA, false } }
    t.equal(
        tostring(d),
        "      a  b         c\n1   1.5  é      true\n2  10.0  long     NA\n3    NA  <NA>  false"
    )
end)

t.test("a matrix shows positions where it has no names", function()
    t.equal(
        tostring(cbind({ 1, 2 }, { x = { 3, 4 } })),
        "      [,1]  x\n[1,]     1  3\n[2,]     2  4"
    )
    t.contains(head(dataset("mtcars")), "Mazda RX4 Wag  ")
end)

t.test("what is long or wide is cut short, and says so", function()
    local text = tostring(frame(matrix(seq(1, 1e5), 1000)))
    t.contains(text, "A frame of 1000 rows and 100 columns; 985 rows not shown")
    t.contains(text, "columns not shown: V")
    t.contains(text, "\n1000  1000  2000")
    assert(widest_line(text) <= 80)
    assert(widest_line(tostring(frame { a = ("é"):rep(500) })) <= 80)
end)

t.test("empty frames and matrices say their size", function()
    t.equal(tostring(frame()), "A frame of 0 rows and 0 columns")
    t.contains(matrix(0, 0, 1), "A matrix of 0 rows and 1 column")
end)

t.test("control characters are shown, not obeyed", function()
    local text = tostring(frame { ["a\27[2J"] = { "x\ny\r", "\u{9b}\u{202e}", "\255" } })
    for _, escaped in ipairs { "a\\x1B[2J", "x\\ny\\r", "\\xC2\\x9B\\xE2\\x80\\xAE", "\\xFF" } do
        t.contains(text, escaped)
    end
end)
