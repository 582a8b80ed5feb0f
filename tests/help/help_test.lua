local t = require "support.harness"

local function shown(code)
    local result = t.run({ "-e", code })
    t.equal({ result.status, result.err }, { 0, "" })
    t.lacks(result.out, "\27")
    return result.out
end

t.test("help finds a function, by value or by name, and a page", function()
    t.contains(shown("local first = head; head = nil; help(first)"), "head(x")
    t.equal(shown("help('tail')"), shown("help(tail)"))
    t.contains(shown("help('syntax')"), "Named arguments")
    t.contains(shown("help('exclusive or')"), "syntax")
    t.contains(shown("help('set.seed')"), "syntax")
    t.fails("did you mean 'syntax'", help, "sytnax")
    t.fails("Lua's are at", help, print)
end)

t.test("help() lists every page, and each becomes a man page", function()
    local index, folder = shown("help()"), t.temporary("man")
    t.shell(("mkdir -p %s/man1 %s/man7"):format(t.quote(folder), t.quote(folder)))
    t.equal(t.run({ "--man", folder }).status, 0)
    for name in t.shell("ls man").out:gmatch("(%S+)%.md") do
        t.contains(index, name)
        local path = name == "tenfold" and "/man1/tenfold.1" or "/man7/tenfold-" .. name .. ".7"
        t.contains(t.read(folder .. path), ".SH NAME")
    end
    t.equal(t.run({ "--man", folder .. "/absent" }).status, 1)
end)

t.test("a table that is too wide for the terminal becomes a list", function()
    assert(shown("help('tenfold')"):find("Status %S+ Meaning"))
    t.lacks(shown("help(ridge)"), ("-"):rep(70))
    t.contains(shown("help(ridge)"), "MASS::lm.ridge: ")
end)

t.test("every link in the manual leads to a page", function()
    for name in t.shell("cat man/*.md").out:gmatch("%]%(([%w_-]+%.md)") do
        t.contains(assert(io.open("man/" .. name)):read(), "# ")
    end
end)

t.test("HTML in Markdown stays text", function()
    local html =
        require("support.core").markdown("*a* <script>x</script> &\n\n<div>b</div>\n", "html")
    t.contains(html, "<em>a</em>")
    t.lacks(html, "<script")
    t.lacks(html, "<div")
end)
