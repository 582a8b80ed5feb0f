--- # Logistic regression
---
--- Diabetes among 532 Pima women. Fit to the first 200, and test on the others.
pima = dataset("Pima")
train, test = head(pima, 200), tail(pima, 332)

--- **1.** Model `type` by glucose, body mass index and age.
fit = logistic(type ~ glu + bmi + age, train)

--- **2.** By what factor do the odds of diabetes grow with 10 more units of glucose?
odds_ratio = exp(10 * coef(fit).glu)

--- **3.** Predict the probability of diabetes for each woman of the test set.
p = predict(fit, test)

--- **4.** What fraction of them are misclassified, with a threshold of one half?
error_rate = mean(ne(gt(p, 0.5), eq(test.type, "Yes")))
