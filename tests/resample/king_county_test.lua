-- The values were computed in R from the definitions; see the reference data's README.
local king_county = require "support.king_county"
local t = require "support.harness"

local UNSEEDED = {
    df = 14.89304183,
    train = 284974.1367,
    cp = 288389.7899,
    gcv = 288400.0247,
    loocv = 288798.6619,
    aic = 38524.86302,
    bic = 38611.60078,
}

for sampler, seeded in pairs {
    rejection = {
        cv = 288937.5680,
        cv_se = 12714.8600,
        boot = 286632.6668,
        boot_loo = 290444.9326,
        boot632 = 288431.6797,
        boot632plus = 288572.3720,
    },
    rounding = {
        cv = 289165.1869,
        cv_se = 17627.5759,
        boot = 286657.0113,
        boot_loo = 290599.7988,
        boot632 = 288529.5552,
        boot632plus = 288678.4971,
    },
} do
    t.test("the ridge assessment, with the " .. sampler .. " sampler", function()
        local fit = ridge(king_county.full, king_county.data(), { lambda = 252.53 })
        set_seed(12345, { sampler = sampler })
        local result = assess(fit, { cv = 10, boot = 500 })
        t.close(result, UNSEEDED, 1e-9)
        t.close(result, seeded, 5e-9)
    end)
end

t.test("ridge's coefficients", function()
    local fit = ridge(king_county.full, king_county.data(), { lambda = 252.53 })
    t.close(
        coef(fit),
        { ["(Intercept)"] = 2681.042865, genderM = 111.351699, wpre = 2.763958841 },
        5e-9
    )
end)

t.test("the choices of lambda", function()
    local data, full = king_county.data(), king_county.full
    t.close(
        ridge(full, data, { lambda = seq(0, 25000, { length = 100 }) }).lambda,
        252.5252525,
        1e-9
    )
    t.close(ridge(full, data).lambda, 264.56, 0.005 / 264)
    local path = ridge(full, data, { lambda = seq(0, 10000, { length = 500 }), by = "aic" })
    t.close(path.lambda, 260.52, 0.005 / 260)
    t.close(at(path, { by = "bic" }).lambda, 1102.20, 0.005 / 1102)
end)

t.test("the least squares assessment", function()
    t.close(assess(ols("bwt ~ wpre + age + gender + smokeN", king_county.data())), {
        df = 5,
        train = 291264.6922,
        cp = 292432.0857,
        aic = 38559.66199,
        bic = 38588.78222,
        loocv = 292487.3198,
    }, 1e-9)
end)
