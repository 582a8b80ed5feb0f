--- # Assessing a model that was selected
---
--- Birth weight, with 30 columns of pure noise among the predictors. Use these folds throughout.
births = dataset("birthwt")
set_seed(1)
for j = 1, 30 do births["noise" .. j] = rnorm(#births) end
folds = seq(1, #births) % 10 + 1

--- **1.** Choose a model by forward stepwise selection with AIC.
fit = nil

--- **2.** Cross-validate the chosen columns as if they had been fixed in advance.
flattering = nil

--- **3.** Cross-validate the whole procedure, so that each fold makes its own selection.
honest = nil

--- **4.** Which of the two should be reported as the error on new births: `"flattering"` or `"honest"`?
reported = nil
