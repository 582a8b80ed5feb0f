local t = require "support.harness"

t.test("the installed program needs nothing beside it, and uninstalls cleanly", function()
    local root = t.temporary("root")
    -- The program under test is installed as it is: -o keeps make from rebuilding it.
    local make = ("MAKEFLAGS= make -s -o %s PROGRAM=%s PREFIX=/opt/x DESTDIR=%s "):format(
        t.quote(t.program),
        t.quote(t.program),
        t.quote(root)
    )
    t.equal(t.shell(make .. "install").status, 0)
    local installed = root .. "/opt/x"
    local run = t.shell(
        ("cd / && %s/bin/tenfold %s/share/doc/tenfold/examples/ridge.lua"):format(
            installed,
            installed
        )
    )
    t.contains(run.out, "boot632plus")
    t.contains(t.read(installed .. "/share/man/man1/tenfold.1"), ".SH NAME")
    t.equal(t.shell(make .. "uninstall").status, 0)
    t.equal(t.shell("find " .. root .. " -type f").out, "")
end)
