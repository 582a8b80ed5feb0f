--- # AIC against BIC
---
--- AIC charges 2 for each coefficient, and BIC log n. Which is better depends on the truth, and on
--- what is wanted: the true model, or good predictions. Daniel L. Gillen's lecture *Model Assessment
--- and Selection for Prediction, Part 2* (UC Irvine, 2023) proposes a simulation; this is one.
---
--- The script's argument is the number of data sets for each case.

times = tonumber(arg[1]) or 200

--- There are twelve independent standard normal predictors, and noise of variance 1. In one world
--- three predictors matter and the rest do nothing. In the other all matter, less and less.

worlds = {
    sparse = vector({1, 1, 1}, rep(0, 9)),
    tapering = 1 / seq(12),
}
sizes = {30, 60, 120, 250, 500, 1000}

--- One trial searches all subsets once, and lets each criterion choose. With such predictors, a
--- fit's error on new data, beyond the noise, is the squared distance of its coefficients from the
--- true ones. So no test set is needed.

function trial(slopes, n)
    local X = matrix(rnorm(n * #slopes), nrow=n)
    local by_aic = best_subsets(X, X * slopes + rnorm(n), by="aic")
    local by_bic = at(by_aic, by="bic")
    local truth = vector(0, slopes)
    local function excess(fit) return sum((coef(fit) - truth) ^ 2) end
    local function found(fit) return min(eq(eq(coef(fit)[-1], 0), eq(slopes, 0))) end
    return vector(
        aic_size=by_aic.size, bic_size=by_bic.size,
        aic_found=found(by_aic), bic_found=found(by_bic),
        aic_excess=excess(by_aic), bic_excess=excess(by_bic))
end

function study(slopes)
    return replicate(#sizes, function(i)
        local trials = replicate(times, function() return trial(slopes, sizes[i]) end)
        return vector(vector(n=sizes[i]), mean(trials))
    end)
end

function curves(result, measure, options)
    return lines(result.n, result["aic_" .. measure], label="AIC", xlab="n",
        log=options.log)
        + lines(result.n, result["bic_" .. measure], label="BIC", dashed=true,
            ylab=options.ylab)
end

--- ## When few predictors matter
---
--- BIC finds the true model more and more often. AIC never settles: each useless predictor keeps a
--- chance of about 16% of getting in, however large n is. BIC predicts better too.

set_seed(1)
sparse = study(worlds.sparse)
round(sparse, 3)
panels{
    curves(sparse, "found", ylab="share that found the true model", log="x"),
    curves(sparse, "excess", ylab="error beyond the noise", log="xy"),
}

--- ## When all of them matter a little
---
--- Now BIC leaves out small effects that were worth having, and AIC predicts better in all but the
--- smallest samples.

tapering = study(worlds.tapering)
round(tapering, 3)
panels{
    curves(tapering, "size", ylab="predictors chosen", log="x"),
    curves(tapering, "excess", ylab="error beyond the noise", log="xy"),
}
