# Designs, fits and predictions from R, for formulas written in Tenfold's spelling.
source("scripts/expected/write_lua.R")
library(splines)

make_data <- function(n, spread) {
  data.frame(
    y = round(rnorm(n, 10), 2),
    x = round(5 + spread * runif(n, -2, 2), 2),
    z = round(rnorm(n), 2),
    w = round(runif(n, 1, 9), 2),
    k = sample(rep_len(c(4, 6, 10), n)),
    f = sample(rep_len(c("a", "b", "c"), n)),
    g = sample(rep_len(c("no", "yes"), n)),
    b = sample(rep_len(c(TRUE, FALSE), n)),
    Sepal.Length = round(runif(n, 4, 8), 1),
    `birth weight` = round(rnorm(n, 3), 2),
    check.names = FALSE
  )
}
set.seed(4)
data <- make_data(48, 1)
new <- make_data(4, 1)
new$x <- c(1.5, 4.2, 6.1, 9) # beyond the boundary on both sides
cube <- function(v) v^3
degree <- 3

formulas <- c(
  "y ~ x",
  "y ~ 1",
  "y ~ x + z + w",
  "y ~ .",
  "y ~ . - x - f",
  "y ~ x - 1",
  "y ~ 0 + x + z",
  "y ~ -1 + x",
  "y ~ x - 1 + 1",
  "y ~ x + z - 0",
  "y ~ f",
  "y ~ f - 1",
  "y ~ f + g - 1",
  "y ~ x + g + f + 0",
  "y ~ b",
  "y ~ b - 1",
  "y ~ b * f",
  "y ~ x:b",
  "y ~ x * z",
  "y ~ x * f",
  "y ~ f * x",
  "y ~ x:f",
  "y ~ f + x:f",
  "y ~ x + x:f",
  "y ~ f:g",
  "y ~ f:g - 1",
  "y ~ f * g",
  "y ~ f * g - 1",
  "y ~ g + f:g",
  "y ~ x + x:f - 1",
  "y ~ x:f + x:g",
  "y ~ x:f + z:g - 1",
  "y ~ x:z + x:f + g:b",
  "y ~ f * g * x",
  "y ~ f * g * x - f:g:x",
  "y ~ f * g * b - g",
  "y ~ z:x + x + z",
  "y ~ (x + z + f)^2",
  "y ~ (x + z + w + g)^3",
  "y ~ (x + z + w)^2 - x:w",
  "y ~ (x + z):(f + g)",
  "y ~ (x + z) * (w + g)",
  "y ~ f/x",
  "y ~ (g + b)/x",
  "y ~ g/f/x",
  "y ~ x + x + z:x + x:z",
  "y ~ x - (x - z) + w",
  "y ~ (. - f - b - k - w - g - z)^2",
  "y ~ . + x:f",
  "y ~ g * (. - f - b)",
  "log(y) ~ .",
  "sqrt(y) ~ log(w) + exp(z) + abs(z)",
  "I(y - x) ~ z",
  "y ~ sin(x) + cos(x) + sqrt(w)",
  "y ~ log(w, 2) + round(z, 1)",
  "y ~ x + I(x^2) + I(x * z) + I(1/w)",
  "y ~ I(-x^2 + 2^-z) + I((x + z)/2 - 0.5 * w)",
  "y ~ I(x > 5) * z",
  "y ~ I(x > 5 and z < 0) + I(f == \"a\" or w >= 7)",
  "y ~ I(f ~= \"b\")",
  "y ~ ifelse(z > 0, z, 0)",
  "y ~ scale(x) + scale(w):g",
  "y ~ scale(x, center = false)",
  "y ~ scale(log(w), scale = false)",
  "y ~ factor(k)",
  "y ~ factor(k) * g",
  "y ~ factor(k, levels = {10, 4, 6})",
  "y ~ factor(k, labels = {\"s\", \"m\", \"l\"})",
  "y ~ relevel(factor(f), \"c\")",
  "y ~ relevel(factor(k), ref = \"6\"):x",
  "y ~ cut(x, {0, 4.5, 5.5, 10})",
  "y ~ cut(w, {0, 3, 10}, right = false) * z",
  "y ~ poly(x, 1)",
  "y ~ poly(x, 4)",
  "y ~ poly(x, degree) + g",
  "y ~ poly(x, 3, raw = true)",
  "y ~ poly(x, 2) * f",
  "y ~ poly(x, 2):poly(z, 2)",
  "y ~ poly(log(w), 2) - 1",
  "y ~ bs(x)",
  "y ~ bs(x, df = 6)",
  "y ~ bs(x, knots = {4, 5.5}, degree = 2)",
  "y ~ bs(x, df = 3, degree = 1)",
  "y ~ bs(x, 5, intercept = true) - 1",
  "y ~ bs(x, df = 5, Boundary.knots = {3.5, 6.5})",
  "y ~ ns(x)",
  "y ~ ns(x, 2)",
  "y ~ ns(x, df = 5)",
  "y ~ ns(x, knots = {4, 5, 6}) + f",
  "y ~ ns(x, 4, intercept = true) - 1",
  "y ~ ns(x, 3) * g",
  "y ~ ns(x, df = 4, Boundary.knots = {3.5, 6.5})",
  "y ~ cube(z) + cube(x):g",
  "y ~ cbind(x, z) + w",
  "y ~ Sepal.Length * `birth weight`",
  "y ~ log(`birth weight`):f"
)

spellings <- c(
  `{` = "c(",
  true = "TRUE",
  false = "FALSE",
  ` and ` = " & ",
  ` or ` = " | ",
  `~=` = "!="
)
in_r <- function(text) {
  for (ours in names(spellings)) {
    text <- gsub(ours, spellings[[ours]], text, fixed = TRUE)
  }
  as.formula(gsub("}", ")", text, fixed = TRUE), env = globalenv())
}
in_lua <- function(names) {
  names <- gsub(
    "= FALSE",
    "= false",
    gsub("= TRUE", "= true", gsub("\\bc\\(([^)]*)\\)", "{\\1}", names))
  )
  for (ours in c(" and ", " or ", "~=")) {
    names <- gsub(spellings[[ours]], ours, names, fixed = TRUE)
  }
  names
}

short <- function(x) I(signif(unname(x), 11))
cases <- lapply(formulas, function(text) {
  suppressWarnings({
    fit <- lm(in_r(text), data)
    design <- model.matrix(fit)
    table <- coef(summary(fit))[
      match(colnames(design), rownames(coef(summary(fit)))),
      ,
      drop = FALSE
    ]
    list(
      formula = text,
      names = I(in_lua(colnames(design))),
      # Unequal weights make each sum a fingerprint of its column.
      sums = short(colSums(design * sqrt(seq_len(nrow(data))))),
      estimate = short(table[, 1]),
      se = short(table[, 2]),
      predictions = short(predict(fit, new))
    )
  })
})

edits <- list(
  c("y ~ x + z", ". ~ . - x"),
  c("y ~ x * f", ". ~ . - x:f + w"),
  c("y ~ x + z", "log(.) ~ . * g"),
  c("y ~ x + z", ". ~ .^2"),
  c("y ~ x - 1", ". ~ . + z"),
  c("y ~ x - 1", ". ~ . + 1"),
  c("y ~ x", "~ . - x"),
  c("y ~ x + z", "w ~ g + ."),
  c("y ~ x + z", ". ~ .:g - 1")
)
updates <- lapply(edits, function(e) c(e, deparse(update(in_r(e[1]), in_r(e[2])))))

write_lua(
  list(
    data = as.list(data),
    order = names(data),
    new = as.list(new),
    cases = cases,
    updates = updates
  ),
  "formulas"
)
