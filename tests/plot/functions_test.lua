local expected = require "expected.plots"
local picture = require "support.picture"
local t = require "support.harness"

local births = dataset "birthwt"

t.test("hist has R's bins", function()
    local iris = dataset "iris"
    local plots = {
        bwt = hist(births.bwt),
        accel = hist(dataset("mcycle").accel),
        sepal = hist(iris["Sepal.Length"]),
        uneven = hist(births.bwt, { breaks = expected.uneven.breaks }),
    }
    for name, plot in pairs(plots) do
        local bars, want = plot.marks[1], expected[name]
        t.equal(bars.x, table.move(want.breaks, 1, #want.counts, 1, {}), name)
        if name ~= "uneven" then t.equal(bars.y, want.counts, name) end
    end
    t.close(plots.uneven.marks[1].y, expected.uneven.density)
    t.close(hist(births.bwt, { density = true }).marks[1].y, expected.bwt.density)
    t.fails("rising", hist, births.bwt, { breaks = { 2, 1 } })
end)

t.test("hist counts categories", function()
    t.equal(hist(births.race).marks[1].y, { 26, 67, 96 })
    t.equal(plot({ true, false, true, NA }).marks[1].y, { 1, 2 })
end)

t.test("boxplot has R's hinges, whiskers and outliers", function()
    local plot = boxplot(births.bwt, births.race)
    local below, above = table.unpack(picture.marks(plot, "segments"))
    local median, outliers = picture.marks(plot, "boxes")[1], picture.marks(plot, "points")[1]
    for i = 1, 3 do
        local want = expected.boxes[median.x[i]]
        t.equal({ below.y[i], below.y2[i], median.y[i], above.y[i], above.y2[i] }, want.stats)
        t.equal(outliers.y[which(eq(outliers.x, median.x[i]))], want.outliers)
    end
    t.equal(picture.marks(boxplot(dataset("cars").dist), "points")[1].y, expected.speed.outliers)
end)

t.test("boxplot of a frame has a box for each column of numbers", function()
    t.equal((picture.ticks(boxplot(frame { a = { 1, 2 }, b = { "x", "y" }, c = { 3, 4 } }))), "a c")
end)

t.test("contours lie on their level, and close", function()
    local grid = seq(-2, 2, { length = 81 })
    local function squared_radius(x, y)
        return x * x + y * y
    end
    local line = contour(grid, grid, squared_radius, { levels = 1.7 }).marks[1]
    local last = #line.x - 1
    t.equal(which(is_na(line.x)), { last + 1 })
    t.equal({ line.x[1], line.y[1] }, { line.x[last], line.y[last] })
    for i = 1, last do
        t.close(squared_radius(line.x[i], line.y[i]), 1.7, 1e-3)
    end
    t.fails("3 by 2, not 2 by 2", contour, { 1, 2, 3 }, { 1, 2 }, eye(2))
end)

t.test("contours part at a saddle, and stop at missing heights", function()
    local saddle = contour(matrix { { 1, 0 }, { 0, 1 } }, { levels = 0.75 }).marks[1]
    t.equal(sort(abs(saddle.x - saddle.y)[{ 1, 2, 4, 5 }]), { 0.25, 0.25, 0.25, 0.25 })
    t.equal(#contour(matrix { { 1, 0 }, { 0, NA } }, { levels = 0.5 }).marks[1].x, 0)
end)

t.test("a plot keeps the data as it was, and an overlay changes neither part", function()
    local y = vector { 1, 2, 3 }
    local points, line = scatter(y), lines(y)
    local before = picture.svg(points)
    y[1] = 100
    local both = points + line
    t.equal(picture.svg(points), before)
    t.equal({ #both.marks, both.marks[2].y[1] }, { 2, 1 })
    t.fails("only a plot", function()
        return points + 1
    end)
end)

t.test("in an overlay, a given option beats a default, and series get their own colours", function()
    local svg = picture.svg(hist { 1, 2, 2 } + lines({ 1, 2 }, { 1, 2 }, { ylab = "mine" }))
    t.contains(svg, ">mine<")
    t.lacks(svg, ">count<")
    t.contains(svg, 'fill="#0072b2"')
    t.contains(svg, 'stroke="#d55e00"')
end)

t.test("color is a colour, or groups with one legend entry each", function()
    t.contains(picture.svg(scatter({ 1 }, { 1 }, { color = "#1a2" })), "#11aa22")
    t.fails("did you mean 'blue'", scatter, { 1 }, { 1 }, { color = "bleu" })
    local x, options = { 1, 2, 3 }, { color = { "north", "south", NA } }
    local svg = picture.svg(scatter(x, x, options) + lines(x, x, options))
    t.equal({ picture.count(svg, ">north<"), picture.count(svg, ">NA<") }, { 1, 1 })
    t.equal(#scatter(births.age, births.bwt, { color = births.lwt }).marks, 5)
    t.fails("has 2 elements, but x has 3", scatter, x, x, { color = { "a", "b" } })
end)

t.test("labels of points do not collide", function()
    local words = rep("label", 30)
    local plot = scatter(rep(1, 30), rep(1, 30), { label = words })
    local placed = {}
    for _, item in ipairs(picture.texts(plot)) do
        for _, other in ipairs(item.text == "label" and placed or {}) do
            assert(math.abs(item.x - other.x) > 20 or math.abs(item.y - other.y) > 9)
        end
        if item.text == "label" then placed[#placed + 1] = item end
    end
    assert(#placed >= 2 and #placed < 30)
end)

t.test("lines draws functions, and abline rules", function()
    local curve = lines(math.sqrt, { xlim = { 0, 4 } }).marks[1]
    t.equal({ curve.x[1], curve.y[#curve.y] }, { 0, 2 })
    t.equal(plot({ 1, 4 }, math.sqrt).marks[1].y, { 1, 2 })
    t.fails("needs a range", lines, math.sqrt)
    t.equal(#abline(0, 1, { h = { 1, 2 }, v = 3 }).marks, 3)
    t.fails("an intercept and a slope", abline, 1)
end)

t.test("panels are arranged in rows", function()
    local function titled(title)
        return scatter({ 1 }, { 1 }, { title = title })
    end
    local a, b, c = titled "A", titled "B", titled "C"
    local texts = picture.texts(panels { panels(a, b), c, columns = 2, title = "All" })
    local at = {}
    for _, title in ipairs { "All", "A", "B", "C" } do
        at[title] = picture.find(texts, title)
    end
    assert(at.All.y < at.A.y and at.A.y == at.B.y and at.A.x < at.B.x and at.C.x == at.A.x)
    t.fails("item 2 is not a plot", panels, { a, 1 })
    t.fails("unknown option 'colums'", panels, { a, colums = 2 })
end)

t.test("a formula gives points, or boxes for a factor, and names the axes", function()
    local points = plot("log(bwt) ~ I(lwt / 2)", births)
    t.equal({ points.marks[1].x, points.marks[1].y }, { births.lwt / 2, log(births.bwt) })
    t.contains(picture.svg(points), ">log(bwt)<")
    t.equal(#picture.marks(plot("bwt ~ race", { data = births }), "boxes"), 2)
    t.equal(
        (picture.ticks(plot("mpg ~ factor(cyl)", dataset "mtcars", { xlab = "", ylab = "" }))),
        "4 6 8"
    )
    t.equal(#plot("bwt ~ . - age", births).panels, ncol(births) - 2)
    t.fails("did you mean 'lwt'", plot, "bwt ~ lwtt", births)
    t.fails("a variable on each side", plot, "bwt ~ 1", births)
end)

t.test("a formula's rows stay with their colours, whatever is missing or infinite", function()
    local d = frame { x = { 3, NA, 1, 0 }, y = { 1, 2, 3, 4 }, g = { "a", "b", "a", "b" } }
    local marks = lines("y ~ log(x)", d, { color = "g" }).marks
    t.equal({ marks[1].y, marks[2].x }, { { 3, 1 }, { -math.huge, NA } })
    t.fails("no colour or column 'gg'", scatter, "y ~ x", d, { color = "gg" })
end)

t.test("two factors are shown as counts", function()
    local d = frame { x = { "a", "a", "b", "a" }, y = { "u", "u", "u", "v" } }
    local counts = picture.marks(plot("y ~ x", d), "text")
    t.equal({ counts[1].text, counts[2].text }, { { "2", "1" }, { "1", "0" } })
end)

t.test("a frame is plotted in pairs", function()
    t.equal(#plot(dataset "iris", { color = "Species" }).panels, 10)
    t.fails("give a formula", plot, dataset "mtcars")
end)
