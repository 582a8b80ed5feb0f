--- # Smoothers, bias and variance, ridge and the lasso
---
--- This works through the ideas of Emily Fox's lecture *Model Selection, Model Assessment
--- Preliminaries* (STAT/BIOSTAT 527, University of Washington, April 2014), on simulated data.

set_seed(527)
sigma = 0.3
function truth(x) return sin(2 * math.pi * x) end
function draw(x) return frame(x=x, y=truth(x) + rnorm(#x, 0, sigma)) end
grid = seq(0, 1, length=101)

--- ## How complex a function?
---
--- Fit polynomials to two samples of 15 points. The line misses the curve in the same way both times,
--- which is bias. Degree 13 follows each sample's noise, which is variance.

x = seq(0, 1, length=15)
one, another = draw(x), draw(x)

function polynomial(data, degree)
    return ols(y ~ poly(x, degree), data)
end

function two_fits(degree)
    return scatter(y ~ x, one, color="blue", title="Degree " .. degree,
        ylim={-2.5, 2.5})
        + scatter(y ~ x, another, color="red")
        + lines(polynomial(one, degree), color="blue", label="one")
        + lines(polynomial(another, degree), color="red", label="another")
        + lines(grid, truth, color="grey", dashed=true, label="truth")
end
panels{two_fits(1), two_fits(3), two_fits(13)}

--- The wild fit has enormous coefficients, and its *generalisation error*, the loss of this one fit
--- on new data, is far above its training error.

test = draw(runif(5000))
replicate(3, function(i)
    local degree = ({1, 3, 13})[i]
    local fit = ols(y ~ poly(x, degree, raw=true), one)
    local errors = assess(fit, test=test, cv=false)
    return vector(degree=degree, largest_coefficient=max(abs(coef(fit))),
        train=errors.train, test=errors.test)
end)

--- ## Risk = noise + bias² + variance
---
--- The *risk* averages that error over training samples too. Here it is also averaged over the 40
--- training points, which gives the average MSE. Bias falls with the degree and variance rises, so
--- the risk has a minimum, while the training error only falls.

x = seq(0, 1, length=40)
trade = bias_variance(polynomial, truth=truth, x=x, sigma=sigma, values=seq(10),
    reps=200)
round(trade, 4)
plot(trade, xlab="degree")

--- Averaging over a fine grid gives the integrated MSE. The second result has the parts at each
--- point. For least squares they can be had exactly, and the variance is worst at the ends.

integrated, pointwise = bias_variance(polynomial, truth=truth, x=x, sigma=sigma,
    values={3}, at=grid, exact=true)
print(integrated)
print(lines(grid, pointwise.bias2, label="bias²", xlab="x", ylab="",
    title="A cubic, point by point")
    + lines(grid, pointwise.variance, label="variance", dashed=true))

--- ## Least squares is a linear smoother
---
--- Setting the gradient of the RSS to zero gives β = (XᵀX)⁻¹Xᵀy. So the fitted values are Ly, for a
--- hat matrix L that does not involve y, and whose trace counts the coefficients.

d = draw(x)
X = model_matrix(y ~ poly(x, 3, raw=true), d)
cubic = ols(y ~ poly(x, 3, raw=true), d)
cbind(by_hand=solve(crossprod(X), crossprod(X, d.y)), ols=coef(cubic))
L = X * solve(crossprod(X), transpose(X))
vector(trace=trace(L), df=cubic.df, gap=round(norm(L - hat_matrix(cubic)), 8))

--- ## So are neighbours, kernels and splines
---
--- Each has its own dial: how many neighbours, how wide a kernel, how heavy a penalty on roughness.
--- The truth is unknown in practice, so each is set by leave-one-out error or GCV. The trace of L
--- puts them on one scale.

smoothers = {cubic, knn(y ~ x, d), local_poly(y ~ x, d), smooth_spline(y ~ x, d)}
labels = {"cubic", "neighbours", "local linear", "spline"}
scores = compare(smoothers, names=labels, test=test)
columns(scores, "model", "df", "train", "cv", "test")

--- The fit at any point is a weighted sum of the responses. Here are the weights ℓ(x) at x = 0.3.
--- They add up to 1, so constant data give a constant fit. *Linear* means linear in y, and not in x.

curves, weights = {}, {}
for i, fit in ipairs(smoothers) do
    local l = row(smoother_weights(fit, frame(x=0.3)), 1)
    curves[i] = plot(fit, "fit", title=labels[i])
    weights[i] = scatter(x, l, title=("%s: sum %.3f"):format(labels[i], sum(l)),
        xlab="x", ylab="weight")
end
panels(curves)
panels(weights)

--- A narrow neighbourhood interpolates, and a wide one gives the least-squares line. The trade is
--- the same as for the degree.

function local_line(data, bandwidth)
    return local_poly(y ~ x, data, bandwidth=bandwidth)
end
print(scatter(y ~ x, d, color="grey")
    + lines(local_line(d, 0.008), label="bandwidth 0.008")
    + lines(local_line(d, 0.07), label="0.07")
    + lines(local_line(d, 5), label="5"))
plot(bias_variance(local_line, truth=truth, x=x, sigma=sigma,
    values=10 ^ seq(-2, -0.5, length=20), exact=true), xlab="bandwidth")

--- ## Ridge regression
---
--- Overfitting shows as large coefficients, so penalise them: minimise RSS + λ‖β‖². On the wild
--- polynomial, even a small λ is enough.

wild = y ~ poly(x, 13, raw=true)
tamed = ridge(wild, one, lambda=0.001)
vector(ols=max(abs(coef(ols(wild, one)))), ridge=max(abs(coef(tamed))))
print(scatter(y ~ x, one, color="grey", ylim={-2.5, 2.5})
    + lines(ols(wild, one), label="least squares") + lines(tamed, label="ridge"))

--- On centred data the solution is (XᵀX + λI)⁻¹Xᵀy, a linear smoother again. With singular values
--- dⱼ, its degrees of freedom are Σ dⱼ²/(dⱼ² + λ), and 1 for the intercept. Take the fuel use of 32
--- cars.

cars = dataset("mtcars")
Z, lambda = scale(matrix(columns(cars, -1))), 5
fit = ridge(Z, cars.mpg, lambda=lambda, standardize=false)
inverse = inv(crossprod(Z) + lambda * eye(ncol(Z)))
cbind(by_hand=inverse * crossprod(Z, cars.mpg), ridge=coef(fit)[-1])
squares = svd(Z).d ^ 2
vector(by_hand=1 + sum(squares / (squares + lambda)), df=fit.df)

--- As λ grows, the slopes go from those of least squares to 0. Cross-validation picks a point.

shrunk = ridge(mpg ~ ., cars, by="cv")
plot(shrunk, "path", x="df")

--- If the columns are orthonormal, ridge divides every least-squares slope by 1 + λ.

Q = qr(Z).q
orthonormal = ridge(Q, cars.mpg, lambda=lambda, standardize=false)
print(coef(ols(Q, cars.mpg))[-1] / coef(orthonormal)[-1])

--- ## Ridge as a posterior
---
--- Give the slopes the prior N(0, σ²/λ). Their posterior is normal about the ridge estimate, with
--- covariance σ²(XᵀX + λI)⁻¹. The slide has in its place a product with XᵀX in the middle. With one
--- factor of σ², that is the estimate's variance over repeated samples, which is smaller.

belief = posterior(fit)
cbind(posterior_sd=sqrt(diag(belief.cov))[-1], by_hand=fit.sigma * sqrt(diag(inverse)),
    sampling_sd=fit.sigma * sqrt(diag(inverse * crossprod(Z) * inverse)))

--- ## The lasso
---
--- Ridge keeps every predictor. A search of subsets drops some, but a small change in the data changes
--- which: see how many different models forward selection finds in 100 resamples.

print(#unique(replicate(100, function()
    local chosen = stepwise(mpg ~ ., rows(cars, sample(32, 32, replace=true))).selected
    table.sort(chosen)
    return table.concat(chosen, " ")
end)))

--- The lasso penalises Σ|βⱼ|, which sets slopes to exactly 0 along a continuous path.

sparse = lasso(mpg ~ ., cars)
plot(sparse, "path")

--- The reason is a matter of shape. Either fit is where a contour of the RSS first touches a region
--- about the origin. The lasso's region has corners on the axes, and ridge's is round.

pair = columns(Z, "wt", "drat")
centred = cars.mpg - mean(cars.mpg)
function rss(a, b) return sum((centred - pair * vector(a, b)) ^ 2) end

function touching(model, power, title)
    local b, angle = coef(model)[-1], seq(0, 2 * math.pi, length=201)
    local unit = abs(cos(angle)) ^ power + abs(sin(angle)) ^ power
    local radius = (sum(abs(b) ^ power) / unit) ^ (1 / power)
    local least, reached = ols(pair, centred).rss, rss(b[1], b[2])
    return contour(seq(-9, 4, length=50), seq(-5, 6, length=50), rss, color="grey",
            levels=round(least + (reached - least) * vector{0.1, 0.45, 1}), title=title,
            xlab="wt", ylab="drat")
        + lines(radius * cos(angle), radius * sin(angle), color="blue")
        + scatter({b[1]}, {b[2]}, color="red")
end
panels{
    touching(lasso(pair, centred, lambda=2.5, standardize=false), 1, "Lasso"),
    touching(ridge(pair, centred, lambda=40, standardize=false), 2, "Ridge"),
}

--- The lasso is not linear in y, so it has no hat matrix. The count of non-zero coefficients serves
--- as its degrees of freedom, and the bootstrap gives standard errors.

print(sparse.df)
bootstrap(sparse, 200)

--- ## Reading words from brain images
---
--- The lecture's running example predicts a word's semantic features from an fMRI image. There are
--- far more voxels than images, so least squares has no unique answer. In this simulation, 120 images
--- of 2,000 voxels each come with 8 features. Each feature excites 10 voxels, and the rest are noise.

voxels, features, active = 2000, 8, 80
response = matrix(0, nrow=features, ncol=voxels)
for voxel = 1, active do
    response[(voxel - 1) % features + 1][voxel] = 1
end

function scan(words)
    local meaning = matrix(rnorm(words * features), nrow=words)
    return meaning * response + matrix(rnorm(words * voxels), nrow=words), meaning
end
images, meanings = scan(120)
new_images, new_meanings = scan(200)

--- One call fits all the features, under one λ. Always guessing 0 would have error 1. Ridge spreads
--- its weight over every voxel. The lasso does better here because few voxels matter, and it says which.

dense = ridge(images, meanings)
selective = lasso(images, meanings, lambda=10 ^ seq(-0.4, -1.6, length=10), cv=5)
vector(ridge=mean((predict(dense, new_images) - new_meanings) ^ 2),
    lasso=mean((predict(selective, new_images) - new_meanings) ^ 2))

slopes = column(coef(selective), 1)[-1]
scatter(seq(voxels), slopes, color=ifelse(gt(row(response, 1), 0), "excited", "other"),
    log="x", xlab="voxel", ylab="slope for the first feature")
