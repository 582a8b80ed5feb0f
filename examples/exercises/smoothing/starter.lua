--- # Kernel smoothing, bias and variance
---
--- The acceleration of a head in a simulated motorcycle crash.
crash = dataset("mcycle")

--- **1.** A kernel smoother estimates the curve at `x0` by a weighted mean of the responses. Return the
--- weights, which sum to 1, for a Gaussian kernel with standard deviation `h`.
function kernel_weights(x, x0, h)
    return nil
end

--- **2.** Estimate the acceleration at time 20, with `h` = 2.
estimate = nil

--- **3.** Suppose that y = f(x) + noise of standard deviation `sigma`. Return the estimate's bias at
--- `x0`, and then its variance. `f` takes a vector or a number.
function bias_and_variance(f, x, x0, h, sigma)
    return nil, nil
end
