"""Usage: python3 peers.py PEER PATH.

Prints the seconds, the peak megabytes and the answer, or nothing if the peer is not one of Python's.
Each peer takes the predictors and the response, which are made beforehand.
"""

import gc
import re
import sys
import time
from importlib.metadata import version
from pathlib import Path

import numpy as np
import polars as pl
from joblib import parallel_config
from sklearn import cross_decomposition, decomposition, linear_model, model_selection, neighbors
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

KING_COUNTY = (
    "gender age race parity married smokeN drinkN firstep welfare smoker drinker wpre educ"
)


def load(path):
    if path.endswith(".csv"):
        data = pl.read_csv(path)
        return data.drop("y").to_numpy(order="c"), data["y"].to_numpy()
    data = pl.read_csv(path, separator=" ")
    x = data[KING_COUNTY.split()]
    text = [name for name in x.columns if x[name].dtype == pl.String]
    return x.to_dummies(text, drop_first=True).to_numpy().astype(float), data[
        "bwt"
    ].to_numpy() * 1.0


def ridge_predictions(x, y, counts, penalty):
    """Fits standardised ridge to the rows, each as often as its count, and predicts every row."""
    rows = np.flatnonzero(counts)
    weights = counts[rows].astype(float)
    total, root = weights.sum(), np.sqrt(weights)
    scaled = x[rows] * root[:, None]
    mean, y_mean = root @ scaled / total, weights @ y[rows] / total
    gram = scaled.T @ scaled - total * np.outer(mean, mean)
    gram[np.diag_indices_from(gram)] *= 1 + penalty / total
    slopes = np.linalg.solve(gram, ((y[rows] - y_mean) * root) @ scaled)
    return x @ slopes + (y_mean - mean @ slopes)


def left_out_error(x, y, resamples, penalty):
    random, n = np.random.default_rng(1), len(y)
    losses, times = np.zeros(n), np.zeros(n)
    for _ in range(resamples):
        counts = np.bincount(random.integers(n, size=n), minlength=n)
        absent = counts == 0
        losses += absent * (y - ridge_predictions(x, y, counts, penalty)) ** 2
        times += absent
    return np.mean(losses[times > 0] / times[times > 0])


def numpy_assess(x, y):
    folds = np.random.default_rng(1).permutation(len(y)) % 10
    for k in range(10):
        ridge_predictions(x, y, folds != k, 252.53)
    train = np.mean((y - ridge_predictions(x, y, np.ones(len(y)), 252.53)) ** 2)
    return 0.368 * train + 0.632 * left_out_error(x, y, 500, 252.53)


def rss(model, x, y):
    return np.sum((y - model.fit(x, y).predict(x).ravel()) ** 2)


def cross_val_score(x, y, jobs=None):
    model, scoring = linear_model.Ridge(10), "neg_mean_squared_error"
    with parallel_config(backend="threading"):
        return -model_selection.cross_val_score(
            model, x, y, cv=10, scoring=scoring, n_jobs=jobs
        ).mean()


def lasso_cv(x, y, jobs=None):
    model = linear_model.LassoCV(cv=10, eps=1e-2 if x.shape[1] > len(y) else 1e-3, n_jobs=jobs)
    return model.fit(x, y).mse_path_.mean(axis=1).min()


def in_parallel(peer):
    """Gives the cores to the folds, and not to BLAS."""

    def run(x, y):
        with threadpool_limits(1):
            return peer(x, y, -1)

    return run


def lstsq_loop(x, y):
    ones = np.ones((len(y), 1))
    return sum(np.linalg.lstsq(np.hstack([ones, x]), y)[0][1] for _ in range(10000))


def numpy_index(_, y):
    total = 0.0
    for i in range(len(y)):
        total += y[i]
    return total


def numpy_arithmetic(x, y):
    x1 = x[:, 0].copy()
    return sum(np.mean((y - 2 * x1) ** 2) for _ in range(100000))


def numpy_short(x, y):
    x1, y = x[:10, 0].copy(), y[:10]
    for _ in range(100000):
        z = 2 * x1 + y
    return z[0]


def numpy_subset(x, y):
    chosen = (x[:, 0] > 0) & (x[:, 1] < 1)
    return min(len(x[chosen]), len(y[chosen]))


def numpy_argsort(x, y):
    order = np.argsort(x[:, 0], kind="stable")
    return (x[order], y[order])[0][999, 0]


def numpy_predict(x, y):
    return linear_model.LinearRegression().fit(x[:1000], y[:1000]).predict(x)[-1]


def savetxt(x, y):
    np.savetxt("build/bench/written.csv", np.column_stack([y, x]), fmt="%.8g", delimiter=",")
    return len(y)


PEERS = {
    "polars": lambda x, y: pl.read_csv(sys.argv[2])["x20"][-1],
    "sklearn_ols": lambda x, y: linear_model.LinearRegression().fit(x, y).coef_[9],
    "RidgeCV": lambda x, y: linear_model.RidgeCV(np.logspace(-1, 5, 100)).fit(x, y).coef_[9],
    "numpy_bootstrap": lambda x, y: left_out_error(x, y, 50, 10),
    "LassoCV": lasso_cv,
    "LassoCV_parallel": in_parallel(lasso_cv),
    "cross_val_score_parallel": in_parallel(cross_val_score),
    "sklearn_newton": lambda x, y: (
        linear_model.LogisticRegression(C=np.inf, solver="newton-cholesky")
        .fit(x, y > 0)
        .coef_[0, 9]
    ),
    "sklearn_pcr": lambda x, y: rss(
        make_pipeline(StandardScaler(), decomposition.PCA(20), linear_model.LinearRegression()),
        x,
        y,
    ),
    "sklearn_pls": lambda x, y: rss(cross_decomposition.PLSRegression(5), x, y),
    "sklearn_knn": lambda x, y: rss(neighbors.KNeighborsRegressor(50, n_jobs=-1), x, y),
} | {
    peer.__name__: peer
    for peer in [
        numpy_assess,
        cross_val_score,
        lstsq_loop,
        numpy_index,
        numpy_arithmetic,
        numpy_short,
        numpy_subset,
        numpy_argsort,
        numpy_predict,
        savetxt,
    ]
}


def measure(name, path):
    x, y = (None, None) if name == "polars" else load(path)
    gc.collect()
    Path("/proc/self/clear_refs").write_text("5")
    times = []
    while sum(times[1:]) < 1.5 and len(times) < 25 and sum(times) < 10:
        start = time.perf_counter()
        answer = PEERS[name](x, y)
        times.append(time.perf_counter() - start)
    peak = int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])
    print(f"{min(times):.6g} {peak * 1024 / 1e6:.0f} {answer:.17g}")


if sys.argv[1] == "versions":
    print(
        ", ".join(f"{name} {version(name)}" for name in ["scikit-learn", "numpy", "polars"]) + "."
    )
elif sys.argv[1] in PEERS:
    measure(*sys.argv[1:])
