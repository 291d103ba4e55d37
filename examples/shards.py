"""Fit shards of a data set in separate processes, and combine them with `merge`."""

import random
from concurrent.futures import ProcessPoolExecutor
from functools import reduce

from linreg import LinearRegression

SHARD_COUNT = 8
ROWS_PER_SHARD = 20_000


def fit_shard(shard_index):
    """Return a model of one simulated shard. It holds moments, not the rows."""
    rng = random.Random(shard_index)
    X = [[rng.uniform(1, 5), rng.uniform(30, 120)] for _ in range(ROWS_PER_SHARD)]
    y = [50 + 20 * rooms + 12 * area + rng.gauss(0, 5) for rooms, area in X]
    return LinearRegression().fit(X, y)


if __name__ == "__main__":
    with ProcessPoolExecutor(max_workers=2) as executor:
        shard_models = executor.map(fit_shard, range(SHARD_COUNT))
        model = reduce(LinearRegression.merge, shard_models)
    print(model.summary())
