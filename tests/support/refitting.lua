-- The resampling estimates by their definitions: plain loops over real copies of the data.
local refitting = {}

local function squared(y, yhat)
    return (y - yhat) ^ 2
end

local function losses(loss, y, predicted)
    local result = {}
    for i = 1, #y do
        result[i] = loss(y[i], predicted[i])
    end
    return vector(result)
end

-- sample(n), cut into blocks of which the first n mod k are one longer.
function refitting.draw_folds(n, k)
    local drawn, folds, next_row = sample(n), rep(0, n), 1
    for fold = 1, k do
        for _ = 1, n // k + (fold <= n % k and 1 or 0) do
            folds[drawn[next_row]] = fold
            next_row = next_row + 1
        end
    end
    return folds
end

-- `method(train)` returns a model, and `y` is the response as numbers.
function refitting.cross_validate(method, data, y, folds, loss)
    local predictions, means = rep(NA, #data), {}
    for fold = 1, max(folds) do
        local held = which(eq(folds, fold))
        predictions[held] = predict(method(rows(data, ne(folds, fold))), rows(data, held))
        means[fold] = mean(losses(loss or squared, y[held], predictions[held]))
    end
    local cv = mean(losses(loss or squared, y, predictions))
    return { cv = cv, cv_se = sd(means) / math.sqrt(#means), predictions = predictions }
end

function refitting.bootstrap(method, data, y, count, loss)
    loss = loss or squared
    local n, whole = #data, predict(method(data), data)
    local train, original, own = mean(losses(loss, y, whole)), 0, 0
    local out_sum, out_count = rep(0, n), rep(0, n)
    for _ = 1, count do
        local drawn = sample(n, n, { replace = true })
        local each = losses(loss, y, predict(method(rows(data, drawn)), data))
        original, own = original + mean(each) / count, own + mean(each[drawn]) / count
        local absent = 1 - is_in(seq(1, n), drawn)
        out_sum, out_count = out_sum + absent * each, out_count + absent
    end
    local left_out, gamma = mean(out_sum / out_count, { skip_na = true }), 0
    for i = 1, n do
        gamma = gamma + mean(losses(loss, rep(y[i], n), whole)) / n
    end
    local capped = math.min(left_out, gamma)
    local rate = (capped > train and gamma > train) and (capped - train) / (gamma - train) or 0
    local boot632 = 0.368 * train + 0.632 * left_out
    return {
        train = train,
        boot = original,
        boot_loo = left_out,
        boot632 = boot632,
        boot632plus = boot632 + (capped - train) * 0.368 * 0.632 * rate / (1 - 0.368 * rate),
        boot_optimism = train + original - own,
    }
end

-- What assess(method(data), cv=k, boot=count) should give after set_seed(seed).
function refitting.assess(method, data, y, seed, k, count, loss)
    set_seed(seed)
    local folds = refitting.draw_folds(#data, k)
    local result = count > 0 and refitting.bootstrap(method, data, y, count, loss) or {}
    for name, value in pairs(refitting.cross_validate(method, data, y, folds, loss)) do
        result[name] = value
    end
    return result
end

return refitting
