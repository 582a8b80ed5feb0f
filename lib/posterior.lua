-- posterior(): the Gaussian posterior whose mean is a ridge fit.
local class = require "class"
local core = require "core"
local number = require "print.number"
local printer = require "print.model"
local tenfold = require "tenfold"
local text = require "print.text"

local posterior = {}

local Posterior = class("posterior", {
    __tostring = function(result)
        number.check_fields(result, { "sigma2", "level" })
        local heading = text.lines {
            "Posterior of " .. string.gsub(printer.title(result.fit), "^%u", string.lower),
            string.format(
                "%s; σ² = %s; %s%% credible intervals.",
                printer.tuning(result.fit),
                number.format(result.sigma2, 5),
                number.format(100 * result.level)
            ),
        }
        return text.blocks(heading, tostring(result.intervals))
    end,
})

---Each row is the mean plus M·z, for standard normal z.
---@param mean any
---@param factor any
---@param count integer
---@return any
local function draw(mean, factor, count)
    local width = tenfold.ncol(factor)
    local noise = tenfold.matrix(tenfold.rnorm(count * width), { nrow = count, ncol = width })
    local means =
        tenfold.matrix(tenfold.rep(mean, count), { nrow = count, ncol = #mean, byrow = true })
    return noise * tenfold.transpose(factor) + means
end

---@param arguments { fit: any, level: number, draws: integer, sigma2: number? }
---@return table
function posterior.posterior(arguments)
    local fit, level = arguments.fit, arguments.level
    local factor = core.posterior_factor(fit)
    if level <= 0 or level >= 1 then core.fail("'level' must be between 0 and 1, such as 0.95") end
    local sigma2 = arguments.sigma2 or fit.sigma and fit.sigma ^ 2
    if not sigma2 or sigma2 <= 0 then
        core.fail("give a positive 'sigma2', the variance of the noise")
    end
    factor = factor * math.sqrt(sigma2)

    local mean, cov = tenfold.coef(fit), factor * tenfold.transpose(factor)
    local sd = tenfold.sqrt(tenfold.diag(cov))
    local half = tenfold.qnorm((1 + level) / 2) * sd
    local intervals = tenfold.frame { term = tenfold.names(mean) }
    intervals.estimate, intervals.sd = mean, sd
    intervals.lower, intervals.upper = mean - half, mean + half
    return setmetatable({
        fit = fit,
        level = level,
        sigma2 = sigma2,
        mean = mean,
        cov = cov,
        intervals = tenfold.columns(intervals, { "term", "estimate", "sd", "lower", "upper" }),
        draws = arguments.draws > 0 and draw(mean, factor, arguments.draws) or nil,
    }, Posterior)
end

return posterior
