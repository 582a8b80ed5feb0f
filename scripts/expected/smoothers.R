source("scripts/expected/write_lua.R")
data <- MASS::mcycle
at <- c(-5, 2.4, 9.1, 14.6, 20, 33.3, 50, 57.6, 70)

spline <- function(x, y, at, ...) {
  fit <- smooth.spline(x, y, all.knots = TRUE, ...)
  list(lambda = fit$lambda, df = fit$df, fit = predict(fit, at)$y, gcv = fit$cv.crit)
}

local <- function(span, degree) {
  fit <- suppressWarnings(loess(
    accel ~ times,
    data,
    span = span,
    degree = degree,
    surface = "direct",
    statistics = "exact"
  ))
  new <- predict(fit, data.frame(times = at), se = TRUE)
  list(
    span = span,
    degree = degree,
    df = fit$trace.hat,
    fit = unname(new$fit),
    variance = unname(new$se.fit / new$residual.scale)^2
  )
}

write_lua(
  list(
    at = at,
    splines = lapply(c(1e-6, 1e-4, 0.1), function(lambda) {
      spline(data$times, data$accel, at, lambda = lambda)
    }),
    spline_by_gcv = spline(data$times, data$accel, at),
    loess = list(local(0.2, 1), local(0.3, 2), local(0.75, 2), local(0.4, 0), local(2, 1))
  ),
  "smoothers"
)
