--- # What is this flat worth?
---
--- A whole job: read a client's spreadsheet, tidy it, compare three models, say how far off the best
--- will be, and value new flats. The two files in `data/` are simulated, and untidy on purpose.
---
--- The valuations go to standard output, or to the file named by the script's argument.

folder = arg[0]:match("^(.*)/") or "."

--- ## Read and tidy
---
--- The title, the row of units, the semicolons and the decimal commas need no options. Warnings name
--- what else is odd. A first look at `summary` showed that "unknown" and -99 stand for missing
--- values.

function read_flats(name)
    return read_table(folder .. "/data/" .. name, na={"unknown", -99})
end
sold = read_flats("flats_sold.csv")
summary(sold)

--- The tidying is a function, because the new flats will need exactly the same. Nothing in it is
--- learned from the data; any such step would belong inside the model.

function tidy(flats)
    return frame(
        year=1970 + as_number(flats.Date, date="%d.%m.%Y") / 365.25,
        district=map(flats.District, string.lower),
        area=flats["Floor area"],
        rooms=flats.Rooms,
        built=flats.Built,
        storey=flats.Storey,
        lift=recode(flats.Lift, Y="yes", N="no"),
        balcony=flats.Balcony,
        condition=factor(flats.Condition, levels={1, 2, 3},
            labels={"poor", "fair", "good"}),
        station=flats.Station)
end
flats = tidy(sold)
flats.price = as_number(sold.Price, unit="€", dec=",")
plot(price ~ area, flats, color="district", log="xy")

--- `Energy` is left out, as four flats in ten lack it. A few lack the year or the condition, and are
--- dropped here so that every model sees the same rows.

flats = drop_na(flats)

--- ## Three models
---
--- Prices spread in proportion to their size, so all three predict the logarithm. The first is the
--- agent's rule of thumb. The second puts every column in as it stands. The third offers the lasso
--- curves and interactions as well.

set_seed(1)
simple = ols(log(price) ~ log(area) + district, flats)
linear = ols(log(price) ~ . - area + log(area), flats)
flexible = lasso(log(price) ~ . - area - built + log(area) * district
    + poly(built, 3) + lift:storey, flats)
scores = compare(simple=simple, linear=linear, flexible=flexible, repeats=5)
columns(scores, "model", "df", "train", "cv", "cv_diff", "cv_diff_se")
plot(scores)

--- The lasso chose its penalty again in every fold, so the comparison is fair, and it wins by several
--- standard errors. It has found that the oldest and the newest flats both fetch more.

print(flexible)

--- ## How far off will it be?
---
--- The client thinks in percent, and not in squared logarithms. Each flat's held-out prediction comes
--- from a model that never saw it.

honest = assess(flexible)
misses = log(flats.price) - honest.predictions
typical = 100 * median(abs(exp(-misses) - 1))
print(("half of the valuations are within %.1f%% of the price"):format(typical))
plot(honest, "calibration", xlab="held-out log price", ylab="log price")

--- ## Value the new flats
---
--- The held-out misses also give a range that should hold about eight prices in ten.

new = read_flats("flats_new.csv")
value = predict(flexible, tidy(new))
write_csv(frame(
    ref=new.Ref,
    value=round(exp(value), -3),
    low=round(exp(value + quantile(misses, 0.1)), -3),
    high=round(exp(value + quantile(misses, 0.9)), -3)), arg[1] or "-")
