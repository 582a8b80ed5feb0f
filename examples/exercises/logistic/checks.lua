local pima = dataset("Pima")
local model, test = logistic(type ~ glu + bmi + age, head(pima, 200)), tail(pima, 332)

check("coefficients", function() return coef(fit) end, coef(model),
    hint="fit type ~ glu + bmi + age to the training rows")
check("odds ratio", odds_ratio, exp(10 * coef(model).glu), tol=1e-3,
    hint="a coefficient is the change in the log odds for one unit")
check("probabilities", p, predict(model, test), hint="give predict the test set")
check("error rate", error_rate, assess(model, test=test, loss="misclass", cv=false).test, tol=1e-3,
    points=2, hint='compare vectors with gt, eq and ne, as in eq(test.type, "Yes")')
