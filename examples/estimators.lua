--- # Which estimate of error can be trusted?
---
--- In a simulation the true error of a fitted model is known, so every estimate can be held against
--- it. The script's argument is the number of data sets for each case.

times = tonumber(arg[1]) or 100

--- Each data set has 80 rows, independent standard normal predictors, and noise of variance 1. A
--- fit's true error on new rows is then 1 plus the squared distance of its coefficients from the
--- true ones.

function study(method, slopes, options)
    set_seed(1)
    return replicate(times, function()
        local X = matrix(rnorm(80 * #slopes), nrow=80)
        local fit = method(X, X * slopes + rnorm(80))
        local e = assess(fit, cv=10, boot=30, retune=options.retune)
        return vector(truth=1 + sum((coef(fit) - vector(0, slopes)) ^ 2),
            train=e.train, cp=e.cp, cv=e.cv, boot=e.boot, boot_loo=e.boot_loo,
            b632=e.boot632, b632plus=e.boot632plus)
    end)
end

function picture(errors, title)
    return boxplot(errors, title=title, ylab="squared error", ylim={0, NA})
        + abline(h=mean(errors.truth), dashed=true, color="grey")
end

--- ## A model fixed in advance
---
--- Take least squares on 15 predictors. The training error is far too low, and so is the plain
--- bootstrap, whose resamples hold most of the rows that they are scored on. Scoring only the rows
--- left out errs the other way, since a resample has just 63% of the distinct rows. Cp,
--- cross-validation and the .632 mixtures are close.

fixed = study(ols, rep(0.3, 15), retune=true)
round(mean(fixed), 2)
print(picture(fixed, "Least squares"))

--- ## Selection on pure noise
---
--- Now none of 40 predictors has anything to do with the response, so no model can have an error
--- below 1. Forward selection by AIC still finds several that look good.
---
--- The usual mistake is to select once, and then resample the model that was selected. That is
--- `retune=false`. Every estimate then says that the model has predicted some of the noise, when it is
--- much worse than predicting the mean.

noise = rep(0, 40)
frozen = study(stepwise, noise, retune=false)
round(mean(frozen), 2)
print(picture(frozen, "Selected once, then resampled"))

--- By default `assess` selects again in every training sample. Cross-validation now tells the truth.
--- Cp cannot, as it knows nothing of the search. A bootstrap resample's copied rows make AIC pick
--- still more columns, so `boot_loo` and the mixtures come out far too high.

repeated = study(stepwise, noise, retune=true)
round(mean(repeated), 2)
print(picture(repeated, "Selected again in every sample"))

--- ## All three
---
--- Each column is a case, and each row the mean over its data sets.

round(cbind(fixed=mean(fixed), frozen=mean(frozen), repeated=mean(repeated)), 2)
