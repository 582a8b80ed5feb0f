# Logistic regression, the lasso, the elastic net and binomial ridge.
source("scripts/expected/write_lua.R")
suppressMessages({
  library(MASS)
  library(glmnet)
})

# As simulated.frame() in tests/support, with a factor, an event and weights.
simulated <- function(seed, n, p) {
  set.seed(seed)
  common <- rnorm(n)
  d <- data.frame(y = rnorm(n))
  for (j in seq_len(p)) {
    d[[paste0("x", j)]] <- rnorm(n) + 0.5 * common
    if (j <= 3) d$y <- d$y + d[[paste0("x", j)]] / j
  }
  d$g <- factor(c("a", "b", "c")[seq_len(n) %% 3 + 1])
  list(d = d, x = model.matrix(y ~ ., d)[, -1], y = d$y, event = d$y > 0, w = runif(n) + 0.5)
}

tight <- glm.control(epsilon = 1e-14, maxit = 100)
of_glm <- function(fit) {
  fit <- update(fit, start = coef(fit)) # so that the errors are those at the estimate
  list(coef = unname(coef(fit)), se = unname(sqrt(diag(vcov(fit)))), deviance = deviance(fit))
}
pima <- rbind(Pima.tr, Pima.te)
many <- simulated(1, 400, 30)

# Firth's estimate, by maximising the penalised likelihood as it stands.
firth <- function(x, y, w) {
  x <- cbind(1, x)
  information <- function(b) crossprod(x, w * dlogis(drop(x %*% b)) * x)
  objective <- function(b) {
    -sum(w * plogis((2 * y - 1) * drop(x %*% b), log.p = TRUE)) - log(det(information(b))) / 2
  }
  b <- optim(
    numeric(ncol(x)),
    objective,
    method = "BFGS",
    control = list(reltol = 1e-16, maxit = 1e4, ndeps = rep(1e-6, ncol(x)))
  )$par
  for (i in 1:5) {
    # Newton's method on the modified score gives the last digits
    p <- plogis(drop(x %*% b))
    h <- rowSums(qr.Q(qr(sqrt(w * p * (1 - p)) * x))^2)
    b <- b + drop(solve(optimHess(b, objective), crossprod(x, w * (y - p) + h * (0.5 - p))))
  }
  list(coef = b, se = unname(sqrt(diag(solve(information(b))))))
}

# The grid, and the sparse coefficients at two places on it.
of_glmnet <- function(s, binomial = FALSE, ...) {
  fit <- glmnet(
    s$x,
    if (binomial) s$event else s$y,
    if (binomial) "binomial" else "gaussian",
    thresh = 1e-22,
    maxit = 1e8,
    ...
  )
  at <- c(12, 40)
  list(
    first = fit$lambda[1],
    last = min(fit$lambda),
    count = length(fit$lambda),
    at = at,
    coef = lapply(at, function(k) signif(unname(coef(fit)[, k]), 9))
  )
}
tall <- simulated(2, 120, 8)
wide <- simulated(3, 30, 50)
# glmnet scales y when alpha < 1, and rescales the penalties to a mean of 1.
unit <- tall
unit$y <- tall$y / sqrt(mean((tall$y - mean(tall$y))^2))

# Binomial ridge by Newton's method on the dense definition.
binomial_ridge <- function(s, lambda, penalty, w) {
  centred <- sweep(s$x, 2, colSums(w * s$x) / sum(w))
  d <- diag(c(0, lambda * penalty * colSums(w * centred^2) / sum(w)))
  x <- cbind(1, s$x)
  b <- numeric(ncol(x))
  for (i in 1:50) {
    p <- plogis(drop(x %*% b))
    h <- crossprod(x, w * p * (1 - p) * x)
    b <- b + drop(solve(h + d, crossprod(x, w * (s$event - p)) - d %*% b))
  }
  list(
    coef = signif(unname(b), 10),
    df = sum(diag(solve(h + d, h))),
    deviance = -2 * sum(w * log(ifelse(s$event, p, 1 - p)))
  )
}

folds <- seq_len(120) %% 5 + 1
grid <- c(0.3, 0.1, 0.05, 0.02, 0.005)
of_cv <- function(y, family) {
  fit <- cv.glmnet(tall$x, y, family = family, lambda = grid, foldid = folds, thresh = 1e-20)
  # Its binomial measure is the deviance, which is twice the log loss.
  list(cv = fit$cvm / (1 + (family == "binomial")), min = fit$lambda.min, one_se = fit$lambda.1se)
}

write_lua(
  list(
    pima = of_glm(glm(type ~ ., binomial, pima, control = tight)),
    weighted = of_glm(glm(
      am ~ wt + factor(cyl),
      binomial,
      mtcars,
      weights = carb,
      control = tight
    )),
    no_intercept = of_glm(glm(vs ~ wt + mpg - 1, binomial, mtcars, control = tight)),
    many = of_glm(glm(many$event ~ many$x, binomial, control = tight)),
    firth = firth(cbind(mtcars$wt, mtcars$qsec), mtcars$am, 1),
    firth_weighted = firth(cbind(mtcars$wt, mtcars$gear), mtcars$am, mtcars$carb),
    glmnet = list(
      tall = of_glmnet(tall),
      wide = of_glmnet(wide),
      weighted = of_glmnet(tall, weights = tall$w),
      raw = of_glmnet(tall, standardize = FALSE),
      no_intercept = of_glmnet(tall, intercept = FALSE),
      penalties = of_glmnet(tall, penalty.factor = c(0, 2, rep(1, 8))),
      elastic = of_glmnet(unit, alpha = 0.4),
      binomial = of_glmnet(tall, TRUE),
      binomial_wide = of_glmnet(wide, TRUE),
      binomial_weighted = of_glmnet(tall, TRUE, weights = tall$w),
      binomial_elastic = of_glmnet(wide, TRUE, alpha = 0.1)
    ),
    cv = list(gaussian = of_cv(tall$y, "gaussian"), binomial = of_cv(tall$event, "binomial")),
    ridge = list(
      tall = binomial_ridge(tall, 7, c(0, 2, rep(1, 8)), tall$w),
      wide = binomial_ridge(wide, 7, c(0, 2, rep(1, 50)), wide$w)
    )
  ),
  "penalised"
)
