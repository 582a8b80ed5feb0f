--- # Ridge regression
---
--- Fertility in 47 Swiss provinces. The columns of `Z` are centred, and scaled with divisor n.
swiss = dataset("swiss")
n = #swiss
Z = scale(model_matrix(Fertility ~ . - 1, swiss)) * math.sqrt(n / (n - 1))
y = swiss.Fertility - mean(swiss.Fertility)

--- **1.** Return the slopes that minimise RSS + λ Σβ², using matrices.
function ridge_slopes(Z, y, lambda)
    return solve(crossprod(Z) + lambda * eye(ncol(Z)), transpose(Z) * y)
end

--- **2.** Return the effective degrees of freedom, counting 1 for the intercept.
function ridge_df(Z, lambda)
    return 1 + trace(solve(crossprod(Z) + lambda * eye(ncol(Z)), crossprod(Z)))
end

--- **3.** Now use `ridge`. Which λ of 0.1, 1, 3, 10 and 100 does GCV choose?
best_lambda = ridge(Fertility ~ ., swiss, lambda={0.1, 1, 3, 10, 100}, by="gcv").lambda
