-- Seeded regression problems.
local simulated = {}

-- Columns x1 to xp, correlated through a common part, and y, which depends on the first three.
function simulated.frame(seed, n, p)
    set_seed(seed)
    local common, data = rnorm(n), frame { y = rnorm(n) }
    for j = 1, p do
        data["x" .. j] = rnorm(n) + 0.5 * common
        if j <= 3 then data.y = data.y + data["x" .. j] / j end
    end
    return data
end

return simulated
