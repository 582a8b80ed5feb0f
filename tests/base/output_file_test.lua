local t = require "support.harness"

local d, text = frame({ x = { 1, 2 } }), "x\n1\n2\n"

-- Runs shell commands in a new folder, where `save PATH` writes that frame.
local function in_folder(commands)
    local setup = 'mkdir %s && cd %s || exit; tenfold() { %s "$@"; }; '
        .. "save() { tenfold -e \"write_csv(frame{x={1,2}}, '$1')\"; }; "
    local folder = t.quote(t.temporary("folder"))
    return t.shell(setup:format(folder, folder, t.quote(t.program)) .. commands)
end

t.test("a replaced file keeps its permissions, and a new one follows the umask", function()
    local result = in_folder(
        "echo old >a; chmod 640 a; save a; umask 077; save b; stat -c %a a b; cat a; ls -A"
    )
    t.equal(result.out, "640\n600\n" .. text .. "a\nb\n")
end)

t.test("links are followed, also to a file that is not there yet", function()
    local result =
        in_folder("mkdir in; ln -s ../b in/a; ln -s c b; save in/a; readlink in/a b; cat c")
    t.equal(result.out, "../b\nc\n" .. text)
    t.contains(in_folder("ln -s a a; save a").err, "Too many levels of symbolic links")
end)

t.test("a write that fails leaves the old file and nothing else", function()
    local result = in_folder([[echo old >a; trap '' XFSZ; ulimit -f 8
        tenfold -e "write_csv(frame{x=seq(1, 100000)}, 'a')"; cat a; ls -A]])
    t.contains(result.err, "cannot write 'a': File too large")
    t.equal(result.out, "old\na\n")
end)

t.test("standard output keeps its order, also when it is a file", function()
    for _, path in ipairs({ "-", "/dev/stdout" }) do
        local code = ("io.write('a') write_csv(frame{x={1,2}}, %q) io.write('b')"):format(path)
        t.equal(t.run({ "-e", code }).out, "a" .. text .. "b")
    end
end)

t.test("a pipe is written, not replaced", function()
    t.equal(
        in_folder("mkfifo p; cat p & save p; wait; test -p p && echo pipe").out,
        text .. "pipe\n"
    )
end)

t.test("places that cannot be written", function()
    t.fails("cannot write '/dev/full': No space left", write_csv, d, "/dev/full")
    t.fails("No such file or directory", write_csv, d, t.temporary("none") .. "/a.csv")
    t.fails("No such file or directory", write_csv, d, "")
    t.fails("Is a directory", write_csv, d, "tests")
    t.fails("File name too long", write_csv, d, ("a"):rep(5000))
end)
