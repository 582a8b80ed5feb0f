# Least squares, ridge, PCR and PLS, and what the verbs give for them.
source("scripts/expected/write_lua.R")
suppressMessages({
  library(MASS)
  library(pls)
})

full <- mpg ~ cyl + disp + hp + wt + qsec
new <- mtcars[c(1, 15, 30), ]
weighted <- lm(full, mtcars, weights = carb)
small <- lm(mpg ~ wt, mtcars, weights = carb)
of_terms <- anova(weighted)
both <- lm(cbind(mpg, drat) ~ wt + hp, mtcars)
through_zero <- summary(lm(mpg ~ wt + hp - 1, mtcars))

ridges <- lm.ridge(full, mtcars, lambda = c(0, 0.5, 10, 1000))

# Weighted ridge with unequal penalties, straight from the normal equations.
dense_ridge <- function(x, y, w, lambda, penalty, standardize) {
  centred <- sweep(x, 2, colSums(w * x) / sum(w))
  unit <- if (standardize) colSums(w * centred^2) / sum(w) else 1
  x1 <- cbind(1, x)
  inverse <- solve(crossprod(x1, w * x1) + diag(c(0, lambda * penalty * unit)))
  hat <- x1 %*% inverse %*% t(w * x1)
  deleted <- (y - hat %*% y) / (1 - diag(hat))
  list(
    coef = c(inverse %*% crossprod(x1, w * y)),
    df = sum(diag(hat)),
    leverage = unname(diag(hat)),
    loocv = sum(w * deleted^2) / sum(w),
    posterior = unname(inverse),
    sandwich = unname(inverse %*% crossprod(x1, w * x1) %*% inverse)
  )
}
x <- model.matrix(full, mtcars)[, -1]

set.seed(4)
wide_x <- matrix(rnorm(12 * 30), 12)
wide_y <- rnorm(12)
wide_w <- runif(12) + 0.5

components <- function(method) {
  fit <- method(full, data = mtcars, scale = TRUE)
  list(
    coef = lapply(1:5, function(m) c(coef(fit, m)) / unname(fit$scale)),
    fitted = unname(predict(fit, new, 2)[, 1, 1]),
    explained_x = unname(cumsum(explvar(fit))) / 100,
    explained_y = c(R2(fit, "train", intercept = FALSE)$val)
  )
}

pima <- rbind(Pima.tr, Pima.te)
binary <- glm(type ~ glu + bmi + age, binomial, pima, epsilon = 1e-14)
link <- predict(binary, pima[1:3, ], se.fit = TRUE)

write_lua(
  list(
    weighted = list(
      table = unname(t(coef(summary(weighted)))),
      sigma = sigma(weighted),
      r2 = summary(weighted)$r.squared,
      adjr2 = summary(weighted)$adj.r.squared,
      f = unname(summary(weighted)$fstatistic[1]),
      aic = AIC(weighted) - 2,
      vcov = unname(vcov(weighted)),
      confint = unname(t(confint(weighted, level = 0.9))),
      leverage = unname(hatvalues(weighted)),
      pearson = unname(residuals(weighted, "pearson")),
      confidence = unname(t(predict(weighted, new, interval = "confidence"))),
      prediction = unname(t(predict(weighted, new, interval = "prediction", weights = 1))),
      sum_sq = head(of_terms$`Sum Sq`, -1),
      p = head(of_terms$`Pr(>F)`, -1),
      nested_p = anova(small, weighted)$`Pr(>F)`[2]
    ),
    both = unname(coef(both)),
    through_zero = list(r2 = through_zero$r.squared, adjr2 = through_zero$adj.r.squared),
    ridge = list(coef = unname(t(coef(ridges))), standardized = unname(ridges$coef[, 3])),
    unequal = dense_ridge(x, mtcars$mpg, mtcars$carb, 7, c(1, 0, 2.5, 0, 1), TRUE),
    raw = dense_ridge(x, mtcars$mpg, rep(1, 32), 50, rep(1, 5), FALSE)[1:4],
    wide = dense_ridge(wide_x, wide_y, wide_w, 3, c(0, 0, rep(1, 28)), TRUE)[1:4],
    pcr = components(pcr),
    pls = components(plsr),
    binary = list(
      deviances = anova(binary)$`Resid. Dev`,
      p = anova(binary, test = "Chisq")$`Pr(>Chi)`[-1],
      lower = unname(plogis(link$fit - qnorm(0.975) * link$se.fit)),
      residuals = unname(residuals(binary)[1:3]),
      auc = unname(wilcox.test(fitted(binary) ~ relevel(pima$type, "Yes"))$statistic) /
        prod(table(pima$type)),
      confusion = unname(unclass(table(fitted(binary) > 0.5, pima$type)))
    )
  ),
  "linear"
)
