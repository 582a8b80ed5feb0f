--- # Birth weight in King County
---
--- Subset selection, ridge regression, and every usual estimate of prediction error, on 2,500 births
--- in King County, Washington, in 2001. The analysis is that of Daniel L. Gillen's lecture *Model
--- Assessment and Selection for Prediction, Part 2* (UC Irvine, ISI BUDS 2023).
---
--- The data are published with it, as `KingCounty2001_data.txt` under
--- `week3-material/day13-prediction` in <https://github.com/isi-buds/program-2023>.

path = arg[1] or error([[give the path of KingCounty2001_data.txt, which is published at
https://github.com/isi-buds/program-2023 under week3-material/day13-prediction]])
births = read_table(path)

--- ## The data

summary(births.bwt)
print(("%d babies weighed under 2,500 g"):format(sum(lt(births.bwt, 2500))))
hist(births.bwt, breaks=25, xlab="birth weight (g)")
plot(bwt ~ age + smokeN + drinkN + educ, births)

--- Thirteen predictors are known before the birth. `race` has five levels, so they make 16 columns.

full = bwt ~ gender + age + race + parity + married + smokeN + drinkN + firstep
    + welfare + smoker + drinker + wpre + educ

--- ## Best subsets
---
--- Here are the ten best subsets of each size. One more column can only lower the residual sum of
--- squares, so that cannot choose the size. Cp charges for each column, and has a minimum.

subsets = best_subsets(full, births, nbest=10)
winners = subset(subsets.path, "rank == 1")
panels{
    scatter(rss ~ size, subsets.path, color="grey", title="Residual sum of squares")
        + lines(rss ~ size, winners, color="blue"),
    plot(subsets),
}
for _, criterion in ipairs{"cp", "bic", "adjr2"} do
    print(("%s chooses %d columns"):format(criterion, at(subsets, by=criterion).size))
end

--- Among subsets of one size, Cp and the RSS agree on the best. The two columns that the lecture
--- sets side by side differ because they are of sizes 10 and 11.

cbind(size10=coef(at(subsets, 10)), size11=coef(at(subsets, 11)))

--- ## Forward selection
---
--- Adding the most useful term each time, until AIC stops falling, looks at far fewer models. It
--- moves whole terms, so all of `race` enters at once. `trace=true` would show each step's rivals.

forward = stepwise(full, births)
columns(forward.path, "step", "df", "rss", "aic")

--- ## Ridge regression
---
--- Ridge keeps every column and shrinks the slopes. Its effective degrees of freedom fall from 17
--- towards 1, steeply at first.

coef_path(ridge(full, births, lambda={0, 100, 1000, 10000}, by="none"))
shrunk = ridge(full, births, lambda=seq(0, 10000, length=500))
plot(shrunk, "path")
plot(shrunk, "df")
plot(shrunk, "path", x="df")

--- BIC charges log n = 7.8 for each degree of freedom, and AIC only 2, so BIC shrinks more. GCV
--- lands near AIC.

plot(shrunk, "criteria")
for _, criterion in ipairs{"aic", "bic"} do
    local chosen = at(shrunk, by=criterion)
    print(("%s chooses lambda = %.2f"):format(criterion, chosen.lambda))
end
by_gcv = ridge(full, births, lambda=seq(0, 25000, length=100))
print(("gcv chooses lambda = %.2f on the lecture's coarser grid"):format(by_gcv.lambda))

--- ## Estimates of prediction error
---
--- The lecture's resamples came from the sampler that R had before version 3.6.

fit = ridge(full, births, lambda=252.53)
set_seed(12345, sampler="rounding")
errors = assess(fit, cv=10, boot=500)
print(errors)
plot(errors)

--- The same for least squares on four predictors. A linear smoother's leave-one-out error needs no
--- refitting: divide each residual by one minus its leverage. GCV uses the mean leverage for all.

small = ols(bwt ~ wpre + age + gender + smokeN, births)
assess(small, cv=10, boot=100)
e, h = residuals(small), leverage(small)
vector(loocv=mean((e / (1 - h)) ^ 2), gcv=mean((e / (1 - mean(h))) ^ 2))

--- ## Where the slide's numbers come from
---
--- For the ridge fit, the slide has the same `train`, `boot` and `boot_loo`, but five other numbers
--- differ. There are three causes.
---
--- **Degrees of freedom, AIC and BIC.** The fit standardises the columns and leaves the intercept
--- free. The slide takes the trace of another smoother, on the raw columns with the intercept
--- penalised.

n, X = nrow(births), model_matrix(full, births)
function ridge_trace(gram, lambda)
    return trace(solve(gram + lambda * eye(ncol(gram)), gram))
end
raw = crossprod(X)
standardised = n * cor(columns(X, -1))
slide_df = ridge_trace(raw, fit.lambda)
vector(fitted=1 + ridge_trace(standardised, fit.lambda), slide=slide_df)

function criterion(rss, size, charge)
    return n * log(2 * math.pi * rss / n) + n + charge * size
end
vector(slide_aic=criterion(fit.rss, slide_df, 2),
    slide_bic=criterion(fit.rss, slide_df, log(n)))

--- The lecture finds that AIC and BIC both choose λ = 0. That is what happens if the residuals come
--- from that other smoother too, since shrinking the intercept towards 0 grams is costly.

lambdas = shrunk.path.lambda
raw_path = replicate(#lambdas, function(i)
    local beta = solve(raw + lambdas[i] * eye(ncol(X)), crossprod(X, births.bwt))
    return vector(rss=sum((births.bwt - X * beta) ^ 2), df=ridge_trace(raw, lambdas[i]))
end)
vector(aic_lambda=lambdas[which_min(criterion(raw_path.rss, raw_path.df, 2))],
    bic_lambda=lambdas[which_min(criterion(raw_path.rss, raw_path.df, log(n)))])

--- **Cross-validation.** The lecture's code passes over a fold whose held-out rows lack a level of
--- `race`. Drawing the same folds again finds two.

set_seed(12345, sampler="rounding")
fold = rep(0, n)
fold[sample(n)] = rep(seq(10), each=n / 10)
loss = (births.bwt - errors.predictions) ^ 2
folds = aggregate(frame(fold=fold, loss=loss, race=births.race),
    "fold", loss="mean", race=function(race) return #unique(race) end)
print(folds)
vector(all_folds=mean(folds.loss), slide_cv=mean(subset(folds, "race == 5").loss))

--- **The .632 estimate.** Its formula mixes `boot_loo` with the training error. The lecture's code
--- has `boot` in that place.

vector(formula=0.368 * errors.train + 0.632 * errors.boot_loo,
    slide_632=0.368 * errors.boot + 0.632 * errors.boot_loo)
