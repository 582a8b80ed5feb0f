# Histograms and box plots, as R computes them.
source("scripts/expected/write_lua.R")

bwt <- MASS::birthwt$bwt
race <- factor(MASS::birthwt$race, labels = c("white", "black", "other"))
bins <- function(...) hist(..., plot = FALSE)[c("breaks", "counts", "density")]
box <- function(x) {
  found <- boxplot.stats(x)
  list(stats = found$stats, outliers = as.list(sort(found$out)))
}

write_lua(
  list(
    bwt = bins(bwt),
    accel = bins(MASS::mcycle$accel),
    sepal = bins(iris$Sepal.Length),
    uneven = bins(bwt, breaks = c(0, 2500, 3000, 5000)),
    boxes = lapply(split(bwt, race), box),
    speed = box(cars$dist)
  ),
  "plots"
)
