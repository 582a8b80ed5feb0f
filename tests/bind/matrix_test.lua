local t = require "support.harness"

t.test("values fill a matrix by column, or by row", function()
    t.equal(matrix(seq(1, 6), 2), { { 1, 3, 5 }, { 2, 4, 6 } })
    t.equal(matrix(seq(1, 6), { ncol = 3, byrow = true }), { { 1, 2, 3 }, { 4, 5, 6 } })
    t.equal(matrix(7, 1, 2), { { 7, 7 } })
    t.equal(matrix { 1, 2 }, { { 1 }, { 2 } })
    t.equal(matrix { vector { 1, 2 }, { 3, NA } }, { { 1, 2 }, { 3, NA } })
    t.fails("5 values do not fill a 2 x 3 matrix", matrix, seq(1, 5), 2)
    t.fails("row 2 has 1 values", matrix, { { 1, 2 }, { 3 } })
    t.fails("not text", matrix, { { "a" } })
    t.fails("'names' must have 2 names", matrix, eye(2), { names = "a" })
    t.fails("not enough memory", matrix, 0, 1e6, 1e6)
    t.fails("not enough memory", eye, 1e6)
end)

t.test("a row writes through, but not into snapshots", function()
    local values = vector { 1, 2, 3, 4 }
    local A = matrix(values, 2)
    local B, first, copy = matrix(A), A[1], row(A, 1)
    A[1][2] = 0
    A[2][{ 1, 2 }] = { 8, 9 }
    t.equal({ A, first }, { { { 1, 0 }, { 8, 9 } }, { 1, 0 } })
    t.equal({ B, copy, values }, { { { 1, 3 }, { 2, 4 } }, { 1, 3 }, { 1, 2, 3, 4 } })
    local orphan = eye(2)[2]
    collectgarbage()
    t.equal(orphan, { 0, 1 })
end)

t.test("a row is a vector wherever one is wanted", function()
    local A = matrix({ { 1, 2 }, { 3, 4 } }, { names = { "a", "b" }, row_names = { "p", "q" } })
    t.equal({ sum(A[2]), A.q.a, A[1].b, A[3] == nil, A[1][3] == nil }, { 7, 3, 2, true, true })
    t.equal(
        { A[1] + A[2], 2 * A[1], -A[1], A[1] * A },
        { { 4, 6 }, { 2, 4 }, { -1, -2 }, { 7, 10 } }
    )
    t.equal(tostring(A[1]), tostring(row(A, "p")))
    t.equal({ column(A, "b"), names(column(A, 1)) }, { { 2, 4 }, { "p", "q" } })
    t.equal({ rows(A, -1), columns(A, "b") }, { { { 3, 4 } }, { { 2 }, { 4 } } })
end)

t.test("a matrix that is indexed often behaves as before", function()
    local A = matrix(0, 2, 2, { row_names = { "p", "q" } })
    for _ = 1, 500 do
        A[2][1] = A.q[1] + 1
    end
    local copy = matrix(A)
    A[2][1] = 1
    collectgarbage()
    t.equal(
        { A + copy, A[3] == nil, getmetatable(A) },
        { { { 0, 0 }, { 501, 0 } }, true, "matrix" }
    )
    t.fails("no row 4", function()
        return A[4]
    end)
end)

t.test("bad indexes and assignments are refused", function()
    local A = matrix(eye(2), { names = { "a", "b" } })
    for code, message in pairs {
        ["return A[0]"] = "no row 0",
        ["return A[1.5]"] = "no row 1.5",
        ["return A.a"] = 'use column(A, "a")',
        ["return A[1][4]"] = "out of range",
        ["A[1][3] = 1"] = "out of range",
        ["A[1][1] = 'x'"] = "text",
        ["A[1] = {1, 2}"] = "write A[i][j] = value",
    } do
        t.fails(message, load(code, "test", "t", { A = A }))
    end
    t.equal(A, eye(2))
end)

t.test("arithmetic goes element by element, and recycles nothing", function()
    local A = matrix { { 1, 2 }, { 3, 4 } }
    t.equal({ A + A, 2 * A, A / 0.5 }, { A * 2, { { 2, 4 }, { 6, 8 } }, A * 2 })
    t.equal({ A ^ 2, hadamard(A, A) }, { { { 1, 4 }, { 9, 16 } }, A ^ 2 })
    t.equal(1 - A, -A + 1)
    for code, message in pairs {
        ["return A + v"] = "a 2 x 2 matrix and a vector of 3 do not fit",
        ["return v * A"] = "a vector of 3 and a 2 x 2 matrix do not fit",
        ["return A ^ -1"] = "inv(A)",
        ["return A * 'x'"] = "not text",
    } do
        t.fails(message, load(code, "test", "t", { A = A, v = vector { 1, 2, 3 } }))
    end
end)

t.test("rbind and cbind join matrices, vectors and numbers", function()
    local X = cbind(1, eye(2), { z = { 5, 6 } })
    t.equal({ X, names(X) }, { { { 1, 1, 0, 5 }, { 1, 0, 1, 6 } }, { "", "", "", "z" } })
    local Y = rbind(vector { a = 1, b = 2 }, 0, { last = { 3, 4 } })
    t.equal({ Y, names(Y), Y.last }, { { { 1, 2 }, { 0, 0 }, { 3, 4 } }, { "a", "b" }, { 3, 4 } })
    t.fails("argument 2 has 3 rows, but argument 1 has 2", cbind, eye(2), { 1, 2, 3 })
    t.fails("nothing to combine", rbind)
    local mismatch = t.run({ "-" }, "x = rbind(vector { a = 1 }, vector { b = 1 })")
    t.contains(mismatch.err, "the column names differ")
end)
