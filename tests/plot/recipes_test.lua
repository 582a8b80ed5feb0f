local picture = require "support.picture"
local t = require "support.harness"

local births, cars, pima = dataset "birthwt", dataset "cars", dataset "Pima"

local function only(plot, kind)
    local marks = picture.marks(plot, kind)
    t.equal(#marks, 1, kind)
    return marks[1]
end

local function ring(plot)
    for _, mark in ipairs(picture.marks(plot, "points")) do
        if mark.shape == "ring" then return { mark.x[1], mark.y[1] } end
    end
end

t.test("a tuned model shows its criterion, with the choice marked", function()
    local fit = ridge("bwt ~ .", births)
    local picture_of_fit = plot(fit)
    t.equal(ring(picture_of_fit), { fit.lambda, min(fit.path.gcv) })
    t.equal(only(picture_of_fit, "lines").x, sort(fit.path.lambda))
    t.contains(picture_of_fit, ("chosen: lambda = %.4g"):format(fit.lambda))
    t.equal(ring(plot(fit.path)), ring(picture_of_fit))
    t.equal(ring(plot(fit, "df")), { fit.lambda, fit.df })
    t.equal(ring(plot(fit, { x = "df" }))[1], fit.df)
end)

t.test("the axis is logarithmic only for a grid that is", function()
    local function log_of(grid)
        return plot(ridge("bwt ~ .", births, { lambda = grid })).defaults.log
    end
    t.equal(log_of { 0.1, 1, 10, 100, 1000 }, "x")
    t.equal(log_of(seq(1, 201, 20)), "")
    t.equal(log_of { 0, 1, 10, 100, 1000 }, "")
end)

t.test("cross-validation has error bars, and the one-SE rule its level", function()
    set_seed(1)
    local fit = ridge("bwt ~ .", births, { lambda = { 1, 30, 300, 3000, 1e5 }, rule = "1se" })
    local drawn, path = plot(fit), fit.path
    local bars, best = only(drawn, "error_bars"), which_min(path.cv)
    t.equal({ bars.y, bars.y2 }, { path.cv - path.cv_se, path.cv + path.cv_se })
    t.equal(picture.marks(drawn, "rules")[2].y[1], path.cv[best] + path.cv_se[best])
    t.equal(ring(drawn)[1], fit.lambda)
end)

t.test("each criterion marks its own best", function()
    local fit = ridge("bwt ~ .", births)
    local parts = plot(fit, "criteria").panels
    t.equal(#parts, 4)
    t.equal(ring(parts[4])[1], fit.path.lambda[which_min(fit.path.bic)])
end)

t.test("path lines are named at their free end, in order and apart", function()
    local fit = ridge("bwt ~ .", births)
    local free = coef(at(fit, 0), { standardized = true })
    for x, anchor in pairs { lambda = "end", df = "start" } do
        local texts, previous = picture.texts(plot(fit, "path", { x = x })), nil
        for _, i in ipairs(order(free, { decreasing = true })) do
            local name = names(free)[i]
            if name ~= "(Intercept)" then
                local label = picture.find(texts, name)
                t.equal(label.anchor, anchor)
                assert(not previous or label.y - previous.y > 9.8, name)
                previous = label
            end
        end
    end
end)

t.test("of many coefficients, the largest are named", function()
    set_seed(2)
    local x = matrix(rnorm(30 * 300), { nrow = 30 })
    local svg = picture.svg(plot(ridge(x, 5 * column(x, 123) + rnorm(30), { by = "none" }), "path"))
    t.contains(svg, ">x123<")
    t.contains(svg, "200 largest of 300")
    assert(picture.count(svg, ">x%d+<") < 30)
end)

t.test("several responses get a panel each", function()
    local fit = ridge("cbind(bwt, lwt) ~ age + race", births, { lambda = { 1, 100 }, by = "none" })
    local alone = ridge("lwt ~ age + race", births, { lambda = { 1, 100 }, by = "none" })
    t.close(plot(fit, "path").panels[2].marks[2].y, plot(alone, "path").marks[2].y)
    t.equal(#plot(ols("cbind(bwt, lwt) ~ age", births)).panels, 2)
end)

t.test("one predictor gives the data, the curve and its band", function()
    local d = frame { speed = cars.speed, dist = cars.dist }
    d.dist[50] = NA
    local fit = ols("dist ~ poly(speed, 2)", d)
    local drawn = plot(fit)
    local points, line, band = only(drawn, "points"), only(drawn, "lines"), only(drawn, "band")
    t.equal({ points.x, points.y }, { head(d.speed, 49), head(d.dist, 49) })
    t.equal({ line.x[1], line.x[#line.x] }, { 4, 24 })
    local want = predict(fit, frame { speed = line.x }, { interval = "confidence" })
    t.close({ line.y, band.y, band.y2 }, { want.fit, want.lower, want.upper })
    t.equal(only(lines(fit), "lines").y, line.y)
    t.contains(plot(logistic("type ~ glu", pima)), "probability that type is Yes")
    t.equal(only(plot(ols(matrix(cars.speed, { ncol = 1 }), cars.dist)), "points").x, cars.speed)
end)

t.test("overlaid fits are told apart", function()
    local line, curve = ols("dist ~ speed", cars), ols("dist ~ log(speed)", cars)
    t.contains(picture.svg(plot(line) + lines(curve)), "ols, dist ~ log(speed)")
    local rule = only(abline(line), "rules")
    t.equal({ rule.y[1], rule.slope }, totable(coef(line)))
    t.fails("not a straight line", abline, ols("dist ~ poly(speed, 2)", cars))
    t.fails("not a straight line", abline, ols("bwt ~ smoke", births))
end)

t.test("any other model shows its residuals, and says what it lacks", function()
    local fit = ols("bwt ~ .", births)
    local points = only(plot(fit), "points")
    t.equal({ points.x, points.y }, { fitted(fit), residuals(fit) })
    t.fails("nothing to tune", plot, fit, "path")
    t.fails("leave out 'lambda'", plot, ridge("bwt ~ .", births, { lambda = 1 }), "criteria")
    t.fails("one numeric predictor", lines, fit)
    t.fails('choose from "criteria"', plot, fit, "paths")
    t.fails("did you mean 'df'", plot, ridge("bwt ~ .", births), "path", { x = "dff" })
end)

t.test("an assessment shows the estimates that share its loss", function()
    set_seed(3)
    local fit = ols("bwt ~ .", births)
    local points = only(plot(assess(fit)), "points")
    t.equal(points.y, { "train", "cp", "gcv", "loocv", "cv" })
    t.equal(only(plot(assess(fit, { loss = "absolute" })), "points").y, { "train", "cv" })
    t.fails("binary response", plot, assess(fit), "roc")
    t.fails("no held-out predictions", plot, assess(fit, { cv = false }), "calibration")
end)

t.test("the area under the ROC curve is the AUC, with ties", function()
    set_seed(4)
    local assessment = assess(logistic("type ~ npreg", pima))
    local curve, area = only(plot(assessment, "roc"), "lines"), 0
    for i = 2, #curve.x do
        area = area + (curve.x[i] - curve.x[i - 1]) * (curve.y[i] + curve.y[i - 1]) / 2
    end
    t.close(area, assessment.auc)
end)

t.test("calibration groups rows by probability, with Wilson's interval", function()
    set_seed(5)
    local assessment = assess(logistic("type ~ .", pima))
    local drawn, n = plot(assessment, "calibration"), #pima // 10
    local lowest = head(order(assessment.predictions), n)
    local points, upper = only(drawn, "points"), only(drawn, "error_bars").y2[1]
    local share = mean(assessment.observed[lowest])
    t.close({ points.x[1], points.y[1] }, { mean(assessment.predictions[lowest]), share })
    t.close((upper - share) / math.sqrt(upper * (1 - upper) / n), qnorm(0.975))
end)

t.test("a comparison has paired error bars, and a bootstrap its intervals", function()
    set_seed(6)
    local full = ols("bwt ~ .", births)
    local table = compare(full, ols("bwt ~ lwt", births), { names = { "z", "a" } })
    local bars = only(plot(table), "error_bars")
    t.equal({ levels(bars.y), bars.x2 }, { { "z", "a" }, table.cv + table.cv_diff_se })
    local intervals, replicates = bootstrap(full, 50)
    t.equal(only(plot(intervals, replicates), "error_bars").x, tail(intervals.lower, -1))
end)

t.test("a bias-variance result has a named line for each part", function()
    local result = frame {
        value = { 3, 1, 2 },
        df = { 4, 2, 3 },
        bias2 = { 0, 4, 1 },
        variance = { 3, 0, 1 },
        mse = { 3, 4, 2 },
        noise = { 1, 1, 1 },
        risk = { 4, 5, 3 },
    }
    local texts = picture.texts(plot(result))
    assert(picture.find(texts, "risk").y < picture.find(texts, "squared bias").y)
    t.equal({ ring(plot(result)), ring(plot(result, { x = "df" })) }, { { 2, 3 }, { 3, 3 } })
end)

t.test("a lasso path against df follows lambda through ties", function()
    local fit = lasso("bwt ~ .", births, { lambda = { 1, 2, 3, 100, 150 }, by = "none" })
    local line = picture.marks(plot(fit, "path", { x = "df" }), "lines")[1]
    t.equal(line.x, fit.path.df[{ 5, 4, 3, 2, 1 }])
    t.equal(abs(line.y), sort(abs(line.y)))
end)

t.test("the line joins the best subsets, and the runners-up stand apart", function()
    local fit = best_subsets("bwt ~ .", births, { nbest = 3 })
    local drawn, best = plot(fit), subset(fit.path, "rank == 1")
    t.equal(only(drawn, "lines").y, best.cp)
    t.equal(picture.marks(drawn, "points")[1].y, fit.path.cp)
    t.equal(ring(drawn), { fit.size, min(best.cp) })
end)

t.test("a tuned smoother shows its curve, and its criterion when asked", function()
    local crash = dataset "mcycle"
    for _, smoother in ipairs { smooth_spline, local_poly, knn } do
        local fit = smoother("accel ~ times", crash)
        local line = only(plot(fit), "lines")
        t.close(line.y, predict(fit, frame { times = line.x }))
        t.equal(ring(plot(fit, "tuning"))[1], fit[fit.tuning])
    end
end)
