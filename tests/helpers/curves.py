"""Nonlinear least-squares problems with known solutions."""

import json
import math
from math import atan, cos, exp, log, pi, sin, sqrt

from .environment import get_reference_path


def load_nist_curves():
    """Return NIST's nonlinear data sets by name, each with its model as `f`."""
    datasets = json.loads(get_reference_path("nist_nonlinear.json").read_text())
    for dataset in datasets.values():
        names = ", ".join(f"b{j + 1}" for j in range(len(dataset["parameters"])))
        dataset["f"] = eval(f"lambda x, {names}: {dataset['model']}", {**vars(math)})
    return datasets


# The residual functions of Moré, Garbow and Hillstrom (1981), "Testing unconstrained
# optimization software". Each takes the index i of the residual, counted from 1.


def evaluate_rosenbrock(i, a, b):
    return (10 * (b - a * a), 1 - a)[i - 1]


def evaluate_powell_badly_scaled(i, a, b):
    return (1e4 * a * b - 1, exp(-a) + exp(-b) - 1.0001)[i - 1]


def evaluate_brown_badly_scaled(i, a, b):
    return (a - 1e6, b - 2e-6, a * b - 2)[i - 1]


def evaluate_beale(i, a, b):
    return (1.5, 2.25, 2.625)[i - 1] - a * (1 - b**i)


def evaluate_helical_valley(i, a, b, c):
    angle = atan(b / a) / (2 * pi)
    if a < 0:
        angle += 0.5
    return (10 * (c - 10 * angle), 10 * (sqrt(a * a + b * b) - 1), c)[i - 1]


def evaluate_gulf(i, a, b, c):
    t = i / 100
    return exp(-(abs(25 + (-50 * log(t)) ** (2 / 3) - b) ** c) / a) - t


def evaluate_box(i, a, b, c):
    t = i / 10
    return exp(-t * a) - exp(-t * b) - c * (exp(-t) - exp(-10 * t))


def evaluate_wood(i, a, b, c, d):
    return (
        10 * (b - a * a),
        1 - a,
        sqrt(90) * (d - c * c),
        1 - c,
        sqrt(10) * (b + d - 2),
        (b - d) / sqrt(10),
    )[i - 1]


def evaluate_brown_dennis(i, a, b, c, d):
    t = i / 5
    return (a + t * b - exp(t)) ** 2 + (c + d * sin(t) - cos(t)) ** 2


def evaluate_watson(i, *p):
    if i > 29:
        return (p[0], p[1] - p[0] ** 2 - 1)[i - 30]
    t = i / 29
    derivative = sum(j * p[j] * t ** (j - 1) for j in range(1, len(p)))
    return derivative - sum(c * t**j for j, c in enumerate(p)) ** 2 - 1


def evaluate_penalty(i, *p):
    if i > len(p):
        return sum(c * c for c in p) - 0.25
    return sqrt(1e-5) * (p[i - 1] - 1)


def evaluate_brown_almost_linear(i, *p):
    if i == len(p):
        return math.prod(p) - 1
    return p[i - 1] + sum(p) - (len(p) + 1)


def evaluate_freudenstein_roth(i, a, b):
    return (-13 + a + ((5 - b) * b - 2) * b, -29 + a + ((b + 1) * b - 14) * b)[i - 1]


def evaluate_jennrich_sampson(i, a, b):
    return 2 + 2 * i - exp(i * a) - exp(i * b)


def evaluate_powell_singular(i, a, b, c, d):
    return (
        a + 10 * b,
        sqrt(5) * (c - d),
        (b - 2 * c) ** 2,
        sqrt(10) * (a - d) ** 2,
    )[i - 1]


# The function, the number of residuals, the standard start, and the minimum of rss.
REGULAR_PROBLEMS = [
    (evaluate_rosenbrock, 2, [-1.2, 1], 0),
    (evaluate_powell_badly_scaled, 2, [0, 1], 0),
    (evaluate_brown_badly_scaled, 3, [1, 1], 0),
    (evaluate_beale, 3, [1, 1], 0),
    (evaluate_helical_valley, 3, [-1, 0, 0], 0),
    (evaluate_gulf, 10, [5, 2.5, 0.15], 0),
    (evaluate_box, 10, [0, 10, 20], 0),
    (evaluate_wood, 6, [-3, -1, -3, -1], 0),
    (evaluate_brown_dennis, 20, [25, 5, -5, -1], 85822.2),
    (evaluate_watson, 31, [0] * 6, 2.28767e-3),
    (evaluate_watson, 31, [0] * 9, 1.39976e-6),
    (evaluate_penalty, 5, [1, 2, 3, 4], 2.24997e-5),
    (evaluate_brown_almost_linear, 10, [0.5] * 10, 0),
]
# The Jacobian is singular at the minimum that the standard start leads to.
SINGULAR_PROBLEMS = [
    (evaluate_freudenstein_roth, 2, [0.5, -2]),
    (evaluate_jennrich_sampson, 10, [0.3, 0.4]),
    (evaluate_powell_singular, 4, [3, -1, 0, 1]),
]
