--- # Ridge regression
---
--- Fertility in 47 Swiss provinces. The columns of `Z` are centred, and scaled with divisor n.
swiss = dataset("swiss")
n = #swiss
Z = scale(model_matrix(Fertility ~ . - 1, swiss)) * math.sqrt(n / (n - 1))
y = swiss.Fertility - mean(swiss.Fertility)

--- **1.** Return the slopes that minimise RSS + λ Σβ², using matrices.
function ridge_slopes(Z, y, lambda)
    return nil
end

--- **2.** Return the effective degrees of freedom, counting 1 for the intercept.
function ridge_df(Z, lambda)
    return nil
end

--- **3.** Now use `ridge`. Which λ of 0.1, 1, 3, 10 and 100 does GCV choose?
best_lambda = nil
