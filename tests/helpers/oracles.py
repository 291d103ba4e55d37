"""Exact reference solutions, which share no code with the packages; error measures."""

import sys
from fractions import Fraction

import numpy as np

EPS = sys.float_info.epsilon


def solve_exactly(A, B):
    """Solve A X = B in Fractions. Return None if A is singular."""
    rows = [[Fraction(x) for x in [*a, *b]] for a, b in zip(A, B)]
    size = len(rows)
    for k in range(size):
        pivot_index = next((i for i in range(k, size) if rows[i][k]), None)
        if pivot_index is None:
            return None
        rows[k], rows[pivot_index] = rows[pivot_index], rows[k]
        pivot_row = [x / rows[k][k] for x in rows[k]]
        rows = [[x - row[k] * y for x, y in zip(row, pivot_row)] for row in rows]
        rows[k] = pivot_row
    return [row[size:] for row in rows]


def invert_exactly(A):
    """Return the inverse of A in Fractions, or None if A is singular."""
    return solve_exactly(A, np.eye(len(A), dtype=int).tolist())


def fit_exactly(X, y, weights=None, alpha=0, fit_intercept=True):
    """Return the exact least-squares coefficients, with the intercept first."""
    constant = [Fraction(1)] if fit_intercept else []
    design = np.array([constant + list(map(Fraction, row)) for row in X], dtype=object)
    exact_weights = list(map(Fraction, weights or [1] * len(y)))
    weighted = design.T * np.array(exact_weights, dtype=object)
    gram = weighted @ design
    for j in range(len(constant), len(gram)):
        gram[j, j] += Fraction(alpha)
    right_side = weighted @ np.array([[Fraction(value)] for value in y], dtype=object)
    return [row[0] for row in solve_exactly(gram.tolist(), right_side.tolist())]


def to_float_array(rows):
    return np.array([[float(x) for x in row] for row in rows])


def compute_relative_error(actual, expected):
    """Return the largest error, relative to the largest expected magnitude."""
    expected = np.asarray(expected)
    return np.abs(np.asarray(actual) - expected).max() / np.abs(expected).max()


def compute_standardized_error(model, expected, X, y):
    """Return the error of the standardized coefficients b, relative to max(1, |b|)."""
    units = np.std(X, axis=0) / np.std(y)
    expected = np.array([float(b) for b in expected[-len(units) :]])
    errors = abs(np.array(model.coef_) - expected) * units
    return errors.max() / max(1, abs(expected * units).max())
