"""The loops that a user would write without the packages.

They skip input validation, unless it is the operation measured.
"""

import math
from fractions import Fraction
from operator import mul

import numpy as np

NEWTON_TOLERANCE = 1e-8
LASSO_SWEEP_COUNT = 20


def multiply_rows(left, right):
    columns = list(zip(*right))
    return [[sum(map(mul, row, column)) for column in columns] for row in left]


def copy_and_validate(rows):
    copy = [tuple(map(float, row)) for row in rows]
    if len(set(map(len, copy))) != 1:
        raise ValueError("rows must have equal lengths")
    if not all(math.isfinite(x) for row in copy for x in row):
        raise ValueError("entries must be finite")
    return copy


def format_rows(rows):
    cells = [[str(x) for x in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells)]
    return "\n".join("  ".join(map(str.rjust, row, widths)) for row in cells)


def explain_inverse(matrix):
    """Return the inverse in Fractions, and the text of each Gauss-Jordan step."""
    n = len(matrix)
    rows = [
        [Fraction(x) for x in row] + [Fraction(i == j) for j in range(n)]
        for i, row in enumerate(matrix)
    ]
    steps = []
    for k in range(n):
        pivot = rows[k][k]
        rows[k] = [x / pivot for x in rows[k]]
        steps.append(format_rows(rows))
        for i in range(n):
            if i != k:
                factor = rows[i][k]
                rows[i] = [x - factor * y for x, y in zip(rows[i], rows[k])]
                steps.append(format_rows(rows))
    return [row[n:] for row in rows], "\n\n".join(steps)


def compute_r2(y, predictions):
    mean = sum(y) / len(y)
    residual_sum = sum((a - b) ** 2 for a, b in zip(y, predictions))
    total_sum = sum((a - mean) ** 2 for a in y)
    return 1 - residual_sum / total_sum


def standardize_rows(X):
    columns = list(zip(*X))
    means = [sum(column) / len(X) for column in columns]
    scales = [
        math.sqrt(sum((x - mean) ** 2 for x in column) / len(X))
        for column, mean in zip(columns, means)
    ]
    return [
        [(x - mean) / scale for x, mean, scale in zip(row, means, scales)] for row in X
    ]


def accumulate_row(gram, row, target):
    values = [1.0, *row, target]
    for factor, gram_row in zip(values, gram):
        gram_row[:] = [total + factor * x for total, x in zip(gram_row, values)]


def fit_stream(X, y):
    """Return the least-squares coefficients, from a Gram matrix updated per row."""
    size = len(X[0]) + 2  # The constant, the features and the target.
    gram = [[0.0] * size for _ in range(size)]
    for row, target in zip(X, y):
        accumulate_row(gram, row, target)
    return np.linalg.solve(np.array(gram)[:-1, :-1], gram[-1][:-1])[1:]


def fit_logistic(X, labels):
    """Return the coefficients of logistic regression, by Newton's method."""
    columns = [[1.0] * len(X), *zip(*X)]
    parameters = np.zeros(len(columns))
    while True:
        intercept, *coefficients = parameters.tolist()
        probabilities = [
            1 / (1 + math.exp(-intercept - sum(map(mul, coefficients, row))))
            for row in X
        ]
        residuals = [label - p for label, p in zip(labels, probabilities)]
        weights = [p * (1 - p) for p in probabilities]
        weighted_columns = [list(map(mul, weights, column)) for column in columns]
        hessian = [[sum(map(mul, a, b)) for b in columns] for a in weighted_columns]
        gradient = [sum(map(mul, residuals, column)) for column in columns]
        step = np.linalg.solve(hessian, gradient)
        parameters += step
        if abs(step).max() < NEWTON_TOLERANCE:
            return parameters[1:]


def fit_lasso(X, y, alpha):
    """Return the lasso coefficients, by coordinate descent on the Gram matrix."""
    row_count = len(y)
    columns = []
    for column in zip(*X):
        mean = sum(column) / row_count
        columns.append([x - mean for x in column])
    gram = [[sum(map(mul, a, b)) / row_count for b in columns] for a in columns]
    covariances = [sum(map(mul, column, y)) / row_count for column in columns]

    coefficients = [0.0] * len(columns)
    for _ in range(LASSO_SWEEP_COUNT):
        for j, (row, covariance) in enumerate(zip(gram, covariances)):
            other_terms = sum(map(mul, row, coefficients)) - row[j] * coefficients[j]
            partial_covariance = covariance - other_terms
            magnitude = max(abs(partial_covariance) - alpha, 0)
            coefficients[j] = math.copysign(magnitude, partial_covariance) / row[j]
    return coefficients


def descend_with_numpy(X, y, learning_rate, step_count):
    """Return the standardized coefficients and the last loss of gradient descent."""
    features = (X - np.mean(X, axis=0)) / np.std(X, axis=0)
    targets = np.array(y)
    coefficients = np.zeros(features.shape[1])
    intercept = 0.0
    losses = []
    for _ in range(step_count):
        errors = features @ coefficients + intercept - targets
        losses.append(errors @ errors / len(y))
        coefficients = coefficients - learning_rate * 2 / len(y) * (features.T @ errors)
        intercept = intercept - learning_rate * 2 * errors.mean()
    return [*coefficients, losses[-1]]
