local function weights(x, x0, h)
    local density = dnorm((x - x0) / h)
    return density / sum(density)
end

local crash, x = dataset("mcycle"), seq(0, 3, length=31)

check("weights", function() return kernel_weights(x, 1, 0.5) end, weights(x, 1, 0.5),
    points=2, hint="divide the kernel's heights by their sum")
check("estimate at time 20", estimate, sum(weights(crash.times, 20, 2) * crash.accel), tol=1e-4,
    hint="weight crash.accel by how near crash.times is to 20")

for _, h in ipairs({0.2, 0.8}) do
    local w = weights(x, 1.5, h)
    check("bias and variance at h = " .. h,
        function() return {bias_and_variance(sin, x, 1.5, h, 0.3)} end,
        {sum(w * sin(x)) - sin(1.5), 0.09 * sum(w ^ 2)},
        hint="the estimate is a fixed linear combination of independent responses")
end
