# R's draws and distribution functions, each beside the Lua that must give the same.
source("scripts/expected/write_lua.R")

# The sum of all the 16-bit words of the values, which changes if any one bit does.
checksum <- function(x) {
  bytes <- writeBin(as.double(x), raw())
  sum(as.double(readBin(bytes, "integer", length(bytes) / 2, size = 2, signed = FALSE)))
}

# Without `draw`, the Lua is also the R. `after` shows that the stream is left in the same place.
draws <- function(lua, draw = eval(str2lang(lua)), sampler = "rejection") {
  suppressWarnings(set.seed(42, sample.kind = tools::toTitleCase(sampler)))
  x <- draw
  list(
    lua = lua,
    sampler = sampler,
    first = x[1],
    last = x[length(x)],
    checksum = checksum(x),
    after = runif(1)
  )
}

samples <- function(sampler) {
  same <- c(
    "sample(1)",
    "sample(10)",
    "sample(1000, 30)",
    "sample(32768)",
    "sample(32769, 99)",
    "sample(65536, 99)",
    "sample(70000)",
    "sample(10000001, 5000)",
    "sample(2e9, 99)"
  )
  ties <- rep(c(3, 1, 0, 1, 2), 5)
  c(
    lapply(same, draws, sampler = sampler),
    list(
      draws("sample(7, 2000, true)", sample(7, 2000, TRUE), sampler),
      draws("sample(100000, 2000, true)", sample(100000, 2000, TRUE), sampler),
      draws(
        "sample(25, 500, true, {prob = rep({3, 1, 0, 1, 2}, 5)})",
        sample(25, 500, TRUE, ties),
        sampler
      ),
      draws(
        "sample(25, 20, {prob = rep({3, 1, 0, 1, 2}, 5)})",
        sample(25, 20, prob = ties),
        sampler
      ),
      draws("sample(25, 1, {prob = rep({3, 1, 0, 1, 2}, 5)})", sample(25, 1, prob = ties), sampler),
      draws("sample(500, 900, true, {prob = seq(500)})", sample(500, 900, TRUE, 1:500), sampler),
      draws("sample(500, 300, {prob = seq(500) % 7})", sample(500, 300, prob = 1:500 %% 7), sampler)
    )
  )
}

generators <- c(
  "runif(5000)",
  "runif(700, -3, 8)",
  "runif(9, seq(9), 9)",
  "rnorm(1)",
  "rnorm(100000)",
  "rnorm(3000, seq(3000), 2.5)",
  "rnorm(9, 1, seq(0, 8))",
  "rexp(500)",
  "rexp(500, 0.3)",
  "rbinom(500, 1, 0.3)",
  "rbinom(500, 1000, 0.6)",
  "rbinom(99, seq(99), seq(99) / 100)",
  "rpois(500, 2)",
  "rpois(500, seq(500))",
  "rt(500, 3)",
  "rt(50, 0.5)",
  "rchisq(500, 1)",
  "rchisq(500, 40)"
)

curve <- function(lua, value = eval(str2lang(lua))) list(lua = lua, value = value)

curves <- c(
  lapply(
    c(
      "dnorm(seq(-3, 3))",
      "dnorm(1, 2, seq(3))",
      "pnorm(1.96)",
      "qnorm(seq(0, 4) / 4, 10, 2)",
      "dt(seq(0, 2), 4)",
      "pt(-2, seq(3))",
      "qt(0.975, 10)",
      "df(seq(3), 3, 12)",
      "pf(4, 3, 12)",
      "qf(0.95, 3, 12)",
      "dchisq(seq(3), 5)",
      "pchisq(3.84, 1)",
      "qchisq(0.95, seq(3))",
      "dbinom(seq(-1, 5), 4, 0.3)",
      "pbinom(2.5, 4, 0.3)",
      "qbinom(seq(0, 4) / 4, 40, 0.3)"
    ),
    curve
  ),
  list(
    curve("dnorm(50, {log = true})", dnorm(50, log = TRUE)),
    curve("pnorm(30, {lower_tail = false})", pnorm(30, lower.tail = FALSE)),
    curve("qt(-20, 5, {log = true})", qt(-20, 5, log.p = TRUE))
  )
)

write_lua(
  list(
    generators = lapply(generators, draws),
    rejection = samples("rejection"),
    rounding = samples("rounding"),
    curves = curves
  ),
  "random"
)
