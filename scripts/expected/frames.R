# Expected values for tests/bind/frame_verbs_test.lua, which draws the same data.
source("scripts/expected/write_lua.R")

set.seed(1)
n <- 40
d <- data.frame(
  g = c("b", "a", "c")[sample(3, n, replace = TRUE)],
  k = sample(4, n, replace = TRUE),
  x = rnorm(n),
  id = 1:n
)
e <- data.frame(
  k = sample(6, 7, replace = TRUE) + 1,
  g = c("c", "z", "a")[sample(3, 7, replace = TRUE)],
  w = 1:7
)
columns <- function(frame) lapply(frame, I)
by_keys <- function(frame) frame[order(frame$g, frame$k), ]
merged <- function(...) {
  m <- merge(d, e, by = c("g", "k"), ...)
  columns(m[order(m$g, m$k, m$id, m$w), c("g", "k", "id", "w")])
}
summaries <- c("sum", "mean", "var", "sd", "median", "min", "max")

set.seed(2)
drawn <- sample(n, floor(0.7 * n))

write_lua(
  list(
    sorted = d$id[order(d$g, -d$k)],
    sorted_down = d$id[order(d$k, d$x, decreasing = TRUE)],
    counts = columns(by_keys(as.data.frame(table(g = d$g, k = d$k), responseName = "count"))[c(
      "g",
      "count"
    )]),
    summaries = sapply(
      summaries,
      function(f) by_keys(aggregate(x ~ g + k, d, f))$x,
      simplify = FALSE
    ),
    groups = columns(by_keys(aggregate(x ~ g + k, d, length))),
    quartiles = aggregate(x ~ g, d, quantile)$x[, "25%"],
    inner = merged(),
    left = merged(all.x = TRUE),
    right = merged(all.y = TRUE),
    full = merged(all = TRUE),
    suffixed = names(merge(d, e, by = "k")),
    train = drawn,
    test = d$id[-drawn]
  ),
  "frames"
)
