# Expected values for tests/bind/matrix_algebra_test.lua, which draws the same data.
source("scripts/expected/write_lua.R")

set.seed(1)
X <- matrix(rnorm(15), 5)
A <- matrix(rnorm(9), 3)
y <- rnorm(5)
S <- crossprod(X)
general <- solve(S, crossprod(A))

write_lua(
  list(
    product = X %*% A,
    times_vector = drop(X %*% y[1:3]),
    vector_times = drop(y %*% X),
    crossprod = S,
    solve = solve(A, y[1:3]),
    inverse = solve(A),
    least_squares = qr.solve(X, y),
    det = det(A),
    chol = chol(S),
    q = qr.Q(qr(X)),
    r = qr.R(qr(X)),
    d = svd(X)$d,
    u = abs(svd(X)$u),
    v = abs(svd(X)$v),
    values = eigen(S)$values,
    vectors = abs(eigen(S)$vectors),
    general_values = eigen(general)$values,
    general_vectors = abs(eigen(general)$vectors),
    norms = sapply(c("F", "O", "2", "I", "M"), function(type) norm(X, type), USE.NAMES = FALSE)
  ),
  "matrices"
)
