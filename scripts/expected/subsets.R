# Best subsets from leaps and stepwise searches from MASS, on the data of tests/support/subsets.lua.
source("scripts/expected/write_lua.R")

mixed <- function(seed, n) {
  set.seed(seed)
  d <- data.frame(x1 = rnorm(n))
  for (j in 2:6) {
    d[[paste0("x", j)]] <- 0.6 * d[[j - 1]] + rnorm(n)
  }
  f <- sample(3, n, replace = TRUE)
  g <- sample(4, n, replace = TRUE)
  d$near <- d$x1 + 1e-4 * rnorm(n)
  d$y <- 0.5 * d$x1 - 0.4 * d$x3 + 0.3 * d$x2 * f + 0.3 * g + rnorm(n)
  d$event <- d$y + 1.5 * rnorm(n) > 0.7
  transform(d, f = factor(f), g = factor(g), copy = x2, sum = x3 + x4, constant = 7)
}

correlated <- function(seed, n, p) {
  set.seed(seed)
  x <- matrix(rnorm(n * p), n, dimnames = list(NULL, paste0("x", 1:p)))
  for (j in 2:p) {
    x[, j] <- 0.5 * x[, j - 1] + x[, j]
  }
  data.frame(x, y = rowSums(x[, seq(2, p, by = 2)]) + 5 * rnorm(n))
}

step_case <- function(
  seed,
  response,
  terms,
  direction,
  by,
  start = NULL,
  force = NULL,
  sigma2 = NULL
) {
  binomial <- response == "event"
  n <- if (binomial) 150 else 60
  d <<- mixed(seed, n)
  first <<- reformulate(
    if (length(start)) {
      start
    } else if (direction == "backward") {
      terms
    } else {
      c("1", force)
    },
    response
  )
  fit <- if (binomial) glm(first, stats::binomial, d, epsilon = 1e-9) else lm(first, d)
  scope <- list(upper = reformulate(terms), lower = reformulate(c("1", force)))
  fit <- MASS::stepAIC(
    fit,
    scope,
    direction = direction,
    trace = 0,
    k = if (by == "bic") log(n) else 2,
    scale = if (is.null(sigma2)) 0 else sigma2
  )
  options <- list(direction = direction, by = by, start = start, force = force, sigma2 = sigma2)
  list(
    seed = seed,
    n = n,
    formula = paste(response, "~", terms),
    options = Filter(length, options),
    steps = I(as.character(fit$anova$Step[-1])),
    df = I(n - fit$anova$`Resid. Df`),
    rss = I(signif(fit$anova$`Resid. Dev`, 11)),
    fitted = signif(unname(fitted(fit)[1:2]), 11)
  )
}

plain <- "x1 + x2 + x3 + x4 + x5 + x6 + f + g + near"
singular <- "x1 + x2 + x3 + x4 + f + constant + copy + g + x5"
crossed <- "(x1 + x2 + x3 + f)^2 + g + x1:x2:f"
cases <- list()
add_case <- function(...) cases[[length(cases) + 1]] <<- step_case(length(cases) + 1, ...)
for (response in c("y", "event")) {
  for (terms in c(plain, singular, crossed)) {
    for (direction in c("forward", "backward", "both")) {
      for (by in c("aic", "bic")) {
        add_case(response, terms, direction, by)
      }
    }
  }
}
for (response in c("y", "event")) {
  for (direction in c("forward", "backward", "both")) {
    add_case(response, plain, direction, "aic", start = c("x4", "x5", "x6", "g"))
    add_case(response, plain, direction, "bic", force = c("x6", "g"))
  }
}
add_case("y", "x1 + x2 + x3 + x4 + sum + f", "backward", "aic")
add_case("y", "(f + g)^2 + x1 + x3", "backward", "aic")
add_case("y", crossed, "both", "aic", start = c("x1", "x3", "x1:x3", "g"))
add_case("y", plain, "backward", "aic", sigma2 = 3)
add_case("y", plain, "forward", "bic", sigma2 = 0.3)

leaps_path <- function(d, ...) {
  s <- summary(leaps::regsubsets(y ~ ., d, nvmax = ncol(d) - 1, really.big = TRUE, ...))
  list(rss = s$rss, r2 = s$rsq, adjr2 = s$adjr2, mallows = s$cp)
}

write_lua(
  list(
    steps = cases,
    best = leaps_path(correlated(1, 200, 12), nbest = 2),
    large = leaps_path(correlated(2, 300, 34))$rss,
    forward = leaps_path(correlated(3, 100, 20), method = "forward")$rss,
    backward = leaps_path(correlated(3, 100, 20), method = "backward")$rss
  ),
  "subsets"
)
