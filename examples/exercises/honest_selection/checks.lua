local births = dataset("birthwt")
set_seed(1)
for j = 1, 30 do births["noise" .. j] = rnorm(#births) end
local folds = seq(1, #births) % 10 + 1
local chosen = stepwise(bwt ~ ., births)

check("selected terms", function() return fit.selected end, chosen.selected,
    hint="the defaults of stepwise are forward selection and AIC")
check("error with the selection frozen", flattering, assess(chosen, folds=folds, retune=false).cv,
    points=2, hint="see retune in help(assess)")
check("error of the procedure", honest, assess(chosen, folds=folds).cv,
    points=2, hint="assess repeats the selection by default; pass it the folds")
check("estimate to report", reported, "honest", hint="which one never saw the held-out rows?")
