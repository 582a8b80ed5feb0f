--- # Resampling, selection and shrinkage
---
--- The analyses of labs 5.3 and 6.5 in James, Witten, Hastie and Tibshirani, *An Introduction to
--- Statistical Learning*, second edition. The random stream is R's, so the book's seeds give the
--- book's training sets.
---
--- The script needs a folder with `Auto.csv` and `Hitters.csv`. The first is among the book's
--- resources at <https://www.statlearning.com>. Both are in the R package ISLR2, from which
--- `write.csv(ISLR2::Hitters, "Hitters.csv")` saves the second.

folder = arg[1] or error([[give the folder with Auto.csv and Hitters.csv, which are published at
https://www.statlearning.com and in the R package ISLR2]])
auto = drop_na(read_csv(folder .. "/Auto.csv"))
hitters = drop_na(read_csv(folder .. "/Hitters.csv"))

--- ## A validation set
---
--- Fit polynomials in horsepower to half of the cars, and score them on the rest. The curve beats
--- the line on both splits, but the errors depend a good deal on the split.

function polynomial(data, degree)
    return ols(mpg ~ poly(horsepower, degree), data)
end

replicate(2, function(seed)
    set_seed(seed)
    local train, test = split(auto, 0.5)
    local scores = compare(polynomial(train, 1), polynomial(train, 2),
        polynomial(train, 3), test=test, cv=false).test
    return vector(seed=seed, line=scores[1], quadratic=scores[2], cubic=scores[3])
end)

--- ## Cross-validation
---
--- Leave-one-out and ten folds agree: little is gained after degree 2. The one-standard-error rule
--- says so without our having to look.

by_loo = tune(polynomial, auto, values=seq(10), by="loocv")
set_seed(17)
by_folds = tune(polynomial, auto, values=seq(10), cv=10, rule="1se")
frame(degree=seq(10), loocv=by_loo.path.loocv, cv=by_folds.path.cv)
plot(by_folds, xlab="degree")

--- ## The bootstrap
---
--- Any statistic can be resampled. This one is the share of an investment that should go to the
--- first of two assets, for the least variance. The returns are simulated here, with variances 1 and
--- 1.25 and covariance 0.5, so the true share is 0.6.

set_seed(7)
first = rnorm(100)
returns = frame(x=first, y=0.5 * first + rnorm(100))
bootstrap(returns, 1000, function(d)
    return {share=(var(d.y) - cov(d.x, d.y)) / var(d.x - d.y)}
end)

--- Textbook standard errors assume that the model is right, and the bootstrap's do not. They are
--- further apart for the line than for the quadratic, which fits better.

set_seed(1)
for _, f in ipairs{mpg ~ horsepower, mpg ~ horsepower + I(horsepower^2)} do
    local fit = ols(f, auto)
    local textbook = columns(summary(fit).coefficients, "term", "estimate", "se")
    print(frame(textbook, bootstrap_se=bootstrap(fit, 1000).se))
end

--- ## Best subsets and stepwise selection
---
--- Now predict the salaries of 263 baseball players from 19 columns.

best = best_subsets(Salary ~ ., hitters)
plot(best, "criteria")
vector(cp=best.size, bic=at(best, by="bic").size, adjr2=at(best, by="adjr2").size)
at(best, by="bic")

--- At seven columns, the exact search and the two greedy ones find three different models.

cbind(best=coef(at(best, 7)),
    forward=coef(stepwise(Salary ~ ., hitters, size=7)),
    backward=coef(stepwise(Salary ~ ., hitters, size=7, direction="backward")))

--- To choose the size on a validation set, the search must see the training rows alone.

set_seed(1)
in_training = sample({true, false}, nrow(hitters), replace=true)
searched = best_subsets(Salary ~ ., rows(hitters, in_training))
validation = map(seq(19), function(size)
    return assess(at(searched, size), test=rows(hitters, ~in_training), cv=false).test
end)
size = which_min(validation)
print(("validation chooses %d columns, with error %.0f"):format(size, validation[size]))

--- Cross-validation repeats the search in every fold. These folds are the book's.

set_seed(1)
by_cv = best_subsets(Salary ~ ., hitters,
    folds=sample(rep(seq(10), length=nrow(hitters))))
plot(by_cv)
print(("cross-validation chooses %d columns"):format(by_cv.size))

--- ## Ridge regression and the lasso
---
--- The book prints glmnet's λ. For the lasso that is ours. For ridge, ours is n/sd(y) times as
--- large, where the standard deviation has divisor n.

function from_glmnet(lambda, y)
    return lambda * #y / sqrt(mean((y - mean(y)) ^ 2))
end

shrunk = ridge(Salary ~ ., hitters,
    lambda=from_glmnet(10 ^ seq(10, -2, length=100), hitters.Salary), by="none")
slopes = rows(coef_path(shrunk), -1)
vector(norm_at_11498=norm(column(slopes, 50)), norm_at_705=norm(column(slopes, 60)))
plot(shrunk, "path", x="df")

--- From here on, half of the players train each method and the other half test it. Ten folds of the
--- training half choose each tuning value. On these folds glmnet picks the lasso's next λ, 9.29, as it
--- interpolates each fold's path where we solve at every λ.

set_seed(1)
train, test = split(hitters, 0.5)
set_seed(1)
folds = sample(rep(seq(10), length=nrow(train)))
sparse = lasso(Salary ~ ., train, folds=folds)
panels{plot(sparse), plot(sparse, "path")}
lasso(Salary ~ ., hitters, lambda=sparse.lambda)

--- ## Principal components and partial least squares

principal = pcr(Salary ~ ., train, folds=folds)
partial = pls(Salary ~ ., train, folds=folds)
panels{plot(principal), plot(partial)}
whole = pcr(Salary ~ ., hitters, by="none")
head(columns(whole.path, "components", "explained_x", "explained_y"), 8)

--- ## All of them on the test half
---
--- First at the values that the book settles on, and then as tuned above. Every method beats the
--- mean. The standard errors are a warning against ranking the rest.

columns(compare(
    mean=ols(Salary ~ 1, train),
    ols=ols(Salary ~ ., train),
    ridge_4=ridge(Salary ~ ., train, lambda=from_glmnet(4, train.Salary)),
    ridge_326=ridge(Salary ~ ., train, lambda=from_glmnet(326.08, train.Salary)),
    lasso_9=at(sparse, 9.287),
    pcr_5=at(principal, 5),
    pls_1=at(partial, 1),
    ridge=ridge(Salary ~ ., train, folds=folds),
    lasso=sparse,
    pcr=principal,
    pls=partial,
    test=test, cv=false), "model", "df", "test", "test_se")
