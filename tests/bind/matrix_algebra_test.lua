local expected = require "expected.matrices"
local t = require "support.harness"

set_seed(1)
local X, A, y = matrix(rnorm(15), 5), matrix(rnorm(9), 3), rnorm(5)
local S = crossprod(X)

local function random_matrix(height, width)
    return matrix(rnorm(height * width), height, width)
end

t.test("products equal R's", function()
    t.close(X * A, expected.product)
    t.close(X * head(y, 3), expected.times_vector)
    t.close({ y * X, crossprod(X, y) }, { expected.vector_times, expected.vector_times })
    t.close({ S, transpose(X) * X }, { expected.crossprod, expected.crossprod })
    t.close(crossprod(y), sum(y ^ 2))
    t.equal(vector { 1, 2 } * transpose { 3, 4 }, { { 3, 4 }, { 6, 8 } })
    t.equal(matrix(0, 1, 0) * matrix(0, 0, 2), { { 0, 0 } })
    t.equal(matrix { { NA, 1 } } * { 0, 1 }, { NA })
end)

t.test("large products agree with their definition", function()
    for _, shape in ipairs { { 701, 9, 803 }, { 11, 30001, 7 }, { 70001, 17, 1 }, { 131, 129, 131 } } do
        local m, inner, n = table.unpack(shape)
        local P, Q = random_matrix(m, inner), random_matrix(inner, n)
        local C, D = P * Q, crossprod(transpose(P), Q)
        for _, cell in ipairs { { 1, 1 }, { m, n }, { m // 2 + 1, n }, { m, n // 2 + 1 } } do
            local i, j = table.unpack(cell)
            local want = sum(P[i] * column(Q, j))
            t.close({ C[i][j], D[i][j] }, { want, want }, 1e-10, 1)
        end
        t.close(norm(C - D, "max"), 0, 1e-10, 1)
    end
    for _, Z in ipairs { random_matrix(5, 1101), random_matrix(9001, 21) } do
        t.close(norm(crossprod(Z) - transpose(Z) * Z, "max"), 0, 1e-9, 1)
    end
end)

t.test("products do not depend on the number of threads", function()
    local code = [[set_seed(1); local Z = matrix(rnorm(3e5), 3000); local S = crossprod(Z)
        print(("%a %a %a"):format(sum(S), sum(Z * S), sum(inv(crossprod(transpose(head(Z, 300))) + eye(300)))))]]
    local one = t.run({ "--threads", "1", "-" }, code)
    t.equal({ one.status, t.run({ "--threads", "3", "-" }, code).out }, { 0, one.out })
end)

t.test("systems and determinants equal R's", function()
    t.close(solve(A, head(y, 3)), expected.solve)
    t.close(
        { inv(A), solve(A), solve(A, eye(3)) },
        { expected.inverse, expected.inverse, expected.inverse }
    )
    t.close(solve(X, y), expected.least_squares)
    t.close(det(A), expected.det)
    t.close({ det(-1e200 * eye(3), { log = true }) }, { 600 * math.log(10), -1 })
    t.close(det(diag { 1e200, 1e200, 1e-300 }), 1e100)
    t.equal(det(matrix(1, 2, 2)), 0)
    local B = random_matrix(200, 200)
    t.close(norm(B * inv(B) - eye(200)), 0, 1e-8, 1)
end)

t.test("singular means singular, whatever the units", function()
    local units = diag { 1e-30, 1, 1e30 }
    t.close(units * inv(A * units), expected.inverse)
    t.close(inv(units * A) * units, expected.inverse)
    t.close(units * solve(X * units, y), expected.least_squares)
    t.fails("singular", inv, matrix(seq(1, 9), 3))
    t.fails("singular", solve, matrix(0, 2, 2), { 1, 2 })
    t.fails("linearly dependent", solve, cbind(X, X * { 0.1, 0.2, 0.3 }), y)
    t.fails("3 equations cannot determine 5", solve, transpose(X), { 1, 2, 3 })
    t.fails("'a' has 3 rows, but 'b' has 5", solve, A, y)
    t.fails("must be square, not 5 x 3", inv, X)
end)

t.test("decompositions equal R's", function()
    t.close(chol(S), expected.chol)
    t.close(qr(X), { q = expected.q, r = expected.r })
    local s, symmetric, general = svd(X), eigen(S), eigen(solve(S, crossprod(A)))
    t.close({ s.d, abs(s.u), abs(s.v) }, { expected.d, expected.u, expected.v })
    t.close(s.u * diag(s.d) * transpose(s.v), X)
    t.close({ symmetric.values, abs(symmetric.vectors) }, { expected.values, expected.vectors })
    t.close(
        { general.values, abs(general.vectors) },
        { expected.general_values, expected.general_vectors }
    )
    local wide = qr(transpose(X))
    t.close(wide.q * wide.r, transpose(X))
    t.equal(eigen(diag { -5, 1 }).values, { 1, -5 })
    t.fails("complex eigenvalues", eigen, matrix { { 0, -1 }, { 1, 0 } })
    t.fails("not symmetric", chol, A)
    t.fails("not positive definite", chol, -S)
    t.fails("it has d, u, v", function()
        return s.U
    end)
end)

t.test("a hat matrix, symmetric but for rounding, has real eigenvalues", function()
    t.close(eigen(X * inv(S) * transpose(X)).values, { 1, 1, 1, 0, 0 }, 1e-10, 1)
end)

t.test("norms equal R's", function()
    t.close({ norm(X), norm(X, 1), norm(X, 2), norm(X, math.huge), norm(X, "max") }, expected.norms)
    t.close({ norm { 3e200, 4e200 }, norm({ 3, -4 }, 1), norm { 1, NA } }, { 5e200, 7, NA })
    t.fails("'type' must be", norm, X, 3)
end)

t.test("diagonals and names", function()
    local N = matrix(X, { names = { "a", "b", "c" } })
    t.equal(
        { diag(2), diag { 2 }, diag(eye(2)), trace(eye(4)) },
        { eye(2), { { 2 } }, { 1, 1 }, 4 }
    )
    for _, named in ipairs { solve(N, y), y * N, diag(inv(crossprod(N))), 2 * N, qr(N).r } do
        t.equal(names(named), { "a", "b", "c" })
    end
end)

t.test("missing and infinite values are refused, and empty matrices are not", function()
    for _, fn in ipairs { inv, det, chol, qr, svd, eigen } do
        t.fails("a missing value in row 2, column 1", fn, matrix { { 1, 0 }, { NA, 1 } })
        t.fails("an infinite value", fn, matrix { { math.huge } })
        t.equal(pcall(fn, eye(0)), true)
    end
    t.fails("'b' has a missing value", solve, eye(1), { NA })
end)

t.test("a factorisation that is large enough for a thread of its own is still right", function()
    set_seed(1)
    local a = matrix(runif(1500 * 500), { nrow = 1500 })
    local parts = svd(a)
    assert(norm(parts.u * diag(parts.d) * transpose(parts.v) - a) < 1e-12 * norm(a))
end)
