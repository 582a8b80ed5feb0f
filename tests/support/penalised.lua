-- Problems for the penalised fits, and the conditions that their solutions must meet.
local simulated = require "support.simulated"
local t = require "support.harness"

local penalised = {}

-- As in scripts/expected/penalised.R: a frame with a factor too, and weights for it.
function penalised.frame(seed, n, p)
    local data, groups = simulated.frame(seed, n, p), {}
    for i = 1, n do
        groups[i] = ({ "a", "b", "c" })[i % 3 + 1]
    end
    data.g = groups
    return data, runif(n) + 0.5
end

function penalised.binary(data)
    return transform(data, { y = "y > 0" })
end

-- The columns without the intercept, centred, and their standard deviations.
local function centred_columns(data, w)
    local x, centred, scales = model_matrix("y ~ .", data), {}, {}
    for j = 2, ncol(x) do
        local z = column(x, j) - sum(w * column(x, j)) / sum(w)
        centred[j - 1], scales[j - 1] = z, sqrt(sum(w * z ^ 2) / sum(w))
    end
    return x, centred, scales
end

-- Every `stride`-th candidate of the lasso of y on the rest is a minimum of its objective.
function penalised.check_optimal(data, options, stride)
    options.by = "none"
    local fit = lasso("y ~ .", data, options)
    local w, alpha = options.weights or rep(1, #data), options.alpha or 1
    local x, centred, scales = centred_columns(data, w)
    local path, y = coef_path(fit), data.y + 0
    for k = #fit.path, 1, -(stride or 1) do
        local beta, lambda = column(path, k), fit.path.lambda[k]
        local link = x * beta
        local pull = w * (y - (fit.family == "binomial" and 1 / (1 + exp(-link)) or link)) / sum(w)
        t.close(sum(pull), 0, 1e-7, 1, "intercept")
        for j, z in ipairs(centred) do
            local size = lambda * (options.penalty and options.penalty[j] or 1)
            local slope = beta[j + 1] * scales[j]
            local gradient = sum(pull * z) / scales[j] - size * (1 - alpha) * slope
            local label = ("column %d at lambda %g"):format(j, lambda)
            if slope == 0 then
                assert(math.abs(gradient) <= size * alpha + 1e-7, label)
            else
                t.close(gradient, size * alpha * (slope > 0 and 1 or -1), 1e-7, 1, label)
            end
        end
        if alpha == 1 then t.equal(fit.path.df[k], sum(ne(beta, 0))) end
    end
    return fit
end

return penalised
