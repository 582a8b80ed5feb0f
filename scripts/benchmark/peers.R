# Usage: Rscript peers.R PEER PATH. Prints the seconds, the peak megabytes and the answer, or nothing
# if the peer is not one of R's. Each peer does its preparation, and returns what is to be timed.
arguments <- commandArgs(TRUE)
path <- arguments[2]

king_county <- bwt ~ gender +
  age +
  race +
  parity +
  married +
  smokeN +
  drinkN +
  firstep +
  welfare +
  smoker +
  drinker +
  wpre +
  educ

frame <- function() {
  if (!endsWith(path, ".csv")) {
    return(read.table(path, header = TRUE))
  }
  if (!requireNamespace("data.table", quietly = TRUE)) {
    return(read.csv(path, stringsAsFactors = TRUE))
  }
  data.table::fread(path, data.table = FALSE, stringsAsFactors = TRUE)
}

# A peer that is handed a matrix and a response, made beforehand.
on_matrix <- function(run) {
  function() {
    data <- frame()
    x <- as.matrix(data[-1])
    y <- data$y
    rm(data)
    function() run(x, y)
  }
}

on_frame <- function(run) {
  function() {
    data <- frame()
    function() run(data)
  }
}

cross_validated <- function(data, loss) {
  mean(replicate(20, {
    folds <- sample(rep_len(1:10, nrow(data)))
    held_out <- numeric(nrow(data))
    for (k in 1:10) {
      held_out[folds == k] <- predict(lm(y ~ x5 + x10, data[folds != k, ]), data[folds == k, ])
    }
    mean(loss(data$y, held_out))
  }))
}

peers <- list(
  fread = function() function() data.table::fread(path, nThread = parallel::detectCores())$x20[1e6],
  glmnet = on_matrix(function(x, y) deviance(glmnet::glmnet(x, y))[30]),
  # glmnet scales y as well when alpha < 1, so both sides are given a standardised y.
  glmnet_elastic = on_matrix(function(x, y) {
    deviance(glmnet::glmnet(x, y / sqrt(mean((y - mean(y))^2)), alpha = 0.5))[30]
  }),
  glmnet_binomial = on_matrix(function(x, y) deviance(glmnet::glmnet(x, y > 0, "binomial"))[30]),
  cv.glmnet = on_matrix(function(x, y) min(glmnet::cv.glmnet(x, y)$cvm)),
  cv.glmnet_parallel = on_matrix(function(x, y) {
    doMC::registerDoMC(parallel::detectCores())
    min(glmnet::cv.glmnet(x, y, parallel = TRUE)$cvm)
  }),
  cv.glmnet_loop = function() {
    data <- frame()
    x <- model.matrix(king_county, data)[, -1]
    folds <- sample(rep_len(1:10, nrow(x)))
    error_of <- function(rows) {
      fit <- glmnet::cv.glmnet(x[rows, ], data$bwt[rows])
      mean((data$bwt - predict(fit, x, s = "lambda.min"))^2)
    }
    function() {
      samples <- c(
        lapply(1:10, function(k) which(folds != k)),
        replicate(500, sample(nrow(x), replace = TRUE), FALSE)
      )
      mean(unlist(parallel::mclapply(samples, error_of, mc.cores = parallel::detectCores()))[
        -(1:10)
      ])
    }
  },
  lmSubsets = on_matrix(function(x, y) {
    library(lmSubsets)
    sum(lmSubsets(x, y)$submodel$RSS, na.rm = TRUE)
  }),
  leaps = on_matrix(function(x, y) {
    sum(leaps::regsubsets(x, y, nvmax = ncol(x), really.big = TRUE)$ress[-1])
  }),
  regsubsets = on_matrix(function(x, y) {
    sum(leaps::regsubsets(x, y, nvmax = ncol(x), method = "forward")$ress)
  }),
  smooth.spline = on_frame(function(data) {
    sum((data$y - predict(smooth.spline(data$x, data$y), data$x)$y)^2)
  }),
  plsr = on_matrix(function(x, y) sum(pls::plsr(y ~ x, 5, scale = TRUE)$residuals[, 1, 5]^2)),
  loess = on_frame(function(data) {
    sum(
      loess(
        y ~ x,
        data,
        span = 0.1,
        degree = 1,
        surface = "direct",
        statistics = "none"
      )$residuals^2
    )
  }),
  lm = on_frame(function(data) deviance(lm(y ~ ., data))),
  lm_loop = on_frame(function(data) sum(replicate(10000, coef(lm(y ~ ., data))[2]))),
  lm.fit_loop = on_matrix(function(x, y) {
    sum(replicate(10000, lm.fit(cbind(1, x), y)$coefficients[2]))
  }),
  r_index = on_frame(function(data) {
    total <- 0
    y <- data$y
    for (i in seq_along(y)) {
      total <- total + y[i]
    }
    total
  }),
  r_arithmetic = on_frame(function(data) {
    total <- 0
    x <- data$x1
    y <- data$y
    for (i in 1:100000) {
      total <- total + mean((y - 2 * x)^2)
    }
    total
  }),
  r_short = on_frame(function(data) {
    x <- data$x1[1:10]
    y <- data$y[1:10]
    for (i in 1:100000) {
      z <- 2 * x + y
    }
    z[1]
  }),
  r_subset = on_frame(function(data) nrow(subset(data, x1 > 0 & x2 < 1))),
  r_order = on_frame(function(data) data[order(data$x1), ]$x1[1000]),
  r_tapply = on_frame(function(data) sum(tapply(data$y, data$g, mean))),
  r_predict = on_frame(function(data) predict(lm(y ~ ., data[1:1000, ]), data)[1e6]),
  write.csv = on_frame(function(data) {
    write.csv(data, "build/bench/written.csv", row.names = FALSE)
    nrow(data)
  }),
  r_loss = on_frame(function(data) {
    cross_validated(data[c("y", "x5", "x10")], function(y, yhat) abs(y - yhat))
  }),
  r_learner = on_frame(function(data) {
    cross_validated(data[c("y", "x5", "x10")], function(y, yhat) (y - yhat)^2)
  }),
  r_plot = on_frame(function(data) {
    png("build/bench/scatter.png")
    plot(data$x1, data$y, pch = ".")
    dev.off()
    nrow(data)
  }),
  r_parse = function() {
    function() {
      length(parse(
        text = strrep("x = f(a[i] + 2 * b, 'text') / g(c, d)\n", 50000),
        keep.source = FALSE
      ))
    }
  }
)

if (arguments[1] == "versions") {
  packages <- intersect(
    c("glmnet", "leaps", "lmSubsets", "pls", "data.table"),
    rownames(installed.packages())
  )
  versions <- vapply(packages, function(name) format(packageVersion(name)), "")
  cat("R ", format(getRversion()), paste0(", ", packages, " ", versions), ".\n", sep = "")
} else if (arguments[1] %in% names(peers)) {
  run <- peers[[arguments[1]]]()
  invisible(gc())
  writeLines("5", "/proc/self/clear_refs")
  times <- c()
  # The first run may load a package, so a job that takes under ten seconds is always run again.
  while ((sum(times[-1]) < 1.5 && length(times) < 25) && sum(times) < 10) {
    invisible(gc())
    start <- Sys.time()
    answer <- run()
    times <- c(times, as.numeric(Sys.time() - start, units = "secs"))
  }
  peak <- as.numeric(gsub("\\D", "", grep("VmHWM", readLines("/proc/self/status"), value = TRUE)))
  cat(sprintf("%.6g %.0f %.17g\n", min(times), peak * 1024 / 1e6, answer))
}
