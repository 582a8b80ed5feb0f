# Writes lib/data/ from the MASS and datasets packages: Rscript scripts/export_datasets.R
# man/datasets.md describes the columns and credits the sources.

birthwt <- transform(
  MASS::birthwt,
  low = NULL, # bwt < 2500, which gives the response away
  race = c("white", "black", "other")[race],
  smoke = c("no", "yes")[smoke + 1],
  ht = c("no", "yes")[ht + 1],
  ui = c("no", "yes")[ui + 1]
)

export <- function(name, data, description, source, row_names = FALSE) {
  write.csv(data, sprintf("lib/data/%s.csv", name), quote = FALSE, row.names = row_names)
  data.frame(name, rows = nrow(data), columns = ncol(data), description, source)
}

catalogue <- rbind(
  export("birthwt", birthwt, "Birth weight and risk factors", "Hosmer and Lemeshow 1989"),
  export("cars", datasets::cars, "Speed and stopping distance", "Ezekiel 1930"),
  export("iris", datasets::iris, "Flowers of three species", "Anderson 1935"),
  export("mcycle", MASS::mcycle, "Head acceleration in a crash", "Silverman 1985"),
  export("mtcars", datasets::mtcars, "Fuel use and design of cars", "Motor Trend 1974", TRUE),
  export(
    "Pima",
    rbind(MASS::Pima.tr, MASS::Pima.te),
    "Diabetes in Pima women",
    "Smith et al. 1988"
  ),
  export("swiss", datasets::swiss, "Fertility in Swiss provinces", "Mosteller and Tukey 1977", TRUE)
)
write.csv(catalogue, "lib/data/catalogue.csv", quote = FALSE, row.names = FALSE)
