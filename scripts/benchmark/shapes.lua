-- The benchmark's seeded data, kept as CSV files that every side reads.
local shapes = {}

-- Predictors have correlation rho^|i-j|, `signals` of them evenly spaced have slope 1, and the
-- signal-to-noise ratio is 1.
function shapes.simulate(n, p, signals, rho)
    set_seed(n + p)
    local data, x, signal = frame { y = rep(0, n) }, rnorm(n), 0
    for j = 1, p do
        x = rho * x + math.sqrt(1 - rho ^ 2) * rnorm(n)
        data["x" .. j] = round(x, 7)
        if j % (p // signals) == 0 then signal = signal + x end
    end
    data.y = round(signal + sd(signal) * rnorm(n), 7)
    return data
end

function shapes.curve(n)
    set_seed(n)
    local x = runif(n)
    return frame { y = sin(12 * x) + 0.5 * rnorm(n), x = x }
end

local function with_levels()
    local data = shapes.simulate(50000, 5, 5, 0.5)
    data.g = map(sample(200, #data, { replace = true }), function(code)
        return "g" .. code
    end)
    return data
end

local RECIPES = {
    tall = { shapes.simulate, 1000000, 20, 10, 0.5 },
    medium = { shapes.simulate, 100000, 100, 20, 0.5 },
    wide = { shapes.simulate, 500, 10000, 20, 0.5 },
    subsets40 = { shapes.simulate, 1000, 40, 10, 0.5 },
    subsets60 = { shapes.simulate, 1000, 60, 10, 0.5 },
    steps = { shapes.simulate, 5000, 100, 20, 0.5 },
    correlated = { shapes.simulate, 2000, 300, 20, 0.98 },
    small = { shapes.simulate, 100, 5, 5, 0.5 },
    curve = { shapes.curve, 100000 },
    short_curve = { shapes.curve, 5000 },
    levels = { with_levels },
}

local function exists(path)
    local file = io.open(path)
    return file and file:close()
end

-- Makes the file if need be. King County's is nil without the reference data.
function shapes.path(name)
    if name == "king_county" then
        local path = (os.getenv("TENFOLD_REFERENCE_DATA") or "") .. "/KingCounty2001_data.txt"
        return exists(path) and path or nil
    end
    local path, recipe = "build/bench/" .. name .. ".csv", RECIPES[name]
    if not exists(path) then write_csv(recipe[1](table.unpack(recipe, 2)), path) end
    return path
end

return shapes
