# R's results on vectors, each beside the Lua that must give the same. Both sides draw x and y.
source("scripts/expected/write_lua.R")

set.seed(7)
x <- rnorm(37, 5, 3)
y <- round(x + rnorm(37, 0, 2))
gaps <- replace(x, c(2, 30), NA)
both <- cbind(x, y, gaps)

case <- function(lua, value = eval(str2lang(lua))) list(lua = lua, value = unname(value))
same <- function(...) lapply(c(...), case)
text <- function(x) as.character(x)

write_lua(
  list(
    summaries = c(
      same(
        "sum(x)",
        "mean(x)",
        "var(x)",
        "sd(x)",
        "median(x)",
        "median(y[-1])",
        "min(x)",
        "max(x, 20)",
        "quantile(x)",
        "quantile(y, 0.9)",
        "quantile(x, seq(20, 0) / 20)",
        "cumsum(x)",
        "mean(gaps)",
        "median(gaps)",
        "max(gaps)",
        "mean(both)"
      ),
      list(
        case("sd(gaps, {skip_na = true})", sd(gaps, na.rm = TRUE)),
        case(
          "quantile(gaps, {0.7, 0.1, 0.71}, {skip_na = true})",
          quantile(gaps, c(0.7, 0.1, 0.71), na.rm = TRUE)
        ),
        case("which_min(gaps)", which.min(gaps)),
        case("which_max(y)", which.max(y))
      )
    ),
    associations = c(
      same("cor(x, y)", "cov(x, y)", "cor(x, gaps)", "cov(both)", "var(both)"),
      list(
        case("cor(both, {skip_na = true})", cor(both, use = "complete.obs")),
        case("cor(both, y)", cor(both, y)),
        case("cor(x, y, {method = 'spearman'})", cor(x, y, method = "spearman")),
        case("scale(gaps)", c(scale(gaps))),
        case("scale(both)[5]", scale(both)[5, ]),
        case("scale(both, {center = false})[5]", scale(both, center = FALSE)[5, ]),
        case("scale(both, {center = {1, 2, 3}, scale = 2})[5]", scale(both, 1:3, rep(2, 3))[5, ])
      )
    ),
    ordering = c(
      same("order(y)", "order(gaps)", "order(y, -x)", "unique(y)"),
      list(
        case("order(y, {decreasing = true})", order(y, decreasing = TRUE))
      )
    ),
    sequences = c(
      same(
        "seq(5)",
        "seq(3, -2)",
        "seq(0, 1, 0.1)",
        "seq(1, 10, 4)",
        "seq(2.5, 6)",
        "seq(10, 1, -4)",
        "rep(seq(3), 2)",
        "rep(seq(3), seq(0, 2))",
        "round(seq(-2.5, 2.5))",
        "round(x[seq(4)], 2)",
        "round(seq(3) * 1250, -2)",
        "round(seq(-10, 30) / 20, 1)",
        "log(seq(4), 3)"
      ),
      list(
        case("seq(0, 10000, {length = 7})", seq(0, 10000, length = 7)),
        case("seq(2, {by = 3, length = 3})", seq(2, by = 3, length = 3)),
        case("seq{to = 2, by = 3, length = 3}", seq(to = 2, by = 3, length = 3)),
        case("rep({4, 5}, 2, {each = 2})", rep(4:5, 2, each = 2)),
        case("rep({4, 5}, {each = 2, length = 7})", rep(4:5, each = 2, length = 7))
      )
    ),
    cuts = list(
      case("cut(x, 4)", text(cut(x, 4))),
      case("levels(cut(x * 1000, 3))", levels(cut(x * 1000, 3))),
      case("levels(cut({3, 3}, 2))", levels(cut(c(3, 3), 2))),
      case(
        "levels(cut(1, {0, 1.0001, 1.0002, math.huge}))",
        sub(" ", "", levels(cut(1, c(0, 1.0001, 1.0002, Inf))))
      ),
      case(
        "cut(seq(0, 4), {4, 0, 2}, {include_lowest = true})",
        text(cut(0:4, c(4, 0, 2), include.lowest = TRUE))
      ),
      case(
        "cut(seq(0, 4), {0, 2, 4}, {right = false, include_lowest = true})",
        text(cut(0:4, c(0, 2, 4), right = FALSE, include.lowest = TRUE))
      )
    )
  ),
  "vectors"
)
