/* The methods: LEARNER(x) stands for x_learner, which models/x.c defines. */
LEARNER(logistic)
LEARNER(ols)
LEARNER(ridge)
LEARNER(pcr)
LEARNER(pls)
LEARNER(lasso)
LEARNER(best_subsets)
LEARNER(stepwise)
