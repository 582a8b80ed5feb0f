data = dataset("birthwt")
fit = ridge(bwt ~ ., data, lambda=252)
assess(fit, cv=10, boot=500)
