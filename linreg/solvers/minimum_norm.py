"""The minimum-norm coefficient vector that gives the same fitted values.

With fewer rows than parameters, infinitely many vectors fit equally well. The rank
check writes the features as X = C K plus constants, where C has the independent
features. Two vectors b fit alike if they have the same K b, and the least norm is at

    K' inverse(K K') K b.

All of it is computed in integers. The cost is r^2 p multiplications for rank r.
"""

from purematrix import Matrix
from purematrix.kernels import dot, exact_gram
from purematrix.runtime import MANTISSA

from ..moments.moments import CONSTANT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from purematrix.factorizations.gram import GramFactorization

    from .._typing import Terms
    from ..moments.moments import Moments


def minimize_norm(
    terms: "Terms",
    moments: "Moments",
    columns: "Sequence[int]",
    factorization: "GramFactorization",
) -> "Terms":
    """Return the minimum-norm equivalent of `terms`. The intercept does not count.

    `factorization` is that of the Gram matrix of `columns`, with a rank check.
    """
    features = range(1, moments.feature_count + 1)
    loadings_by_column, unit_exponent = _express_features(
        moments, columns, factorization
    )
    offsets = loadings_by_column.pop(CONSTANT, [0] * len(features))
    combination_rows = list(loadings_by_column.values())  # K, times 2**-unit_exponent

    exponent = min([e for _, _, e in terms])
    coefficients = [0] * len(features)
    for j, mantissa, term_exponent in terms:
        if j != CONSTANT:
            coefficients[j - 1] += mantissa << (term_exponent - exponent)

    solution = [0] * len(features)
    solution_exponent = exponent
    if combination_rows:
        gram = Matrix(exact_gram(combination_rows))
        right_side = [dot(row, coefficients) for row in combination_rows]
        # The entries of K span many magnitudes if the features' units do.
        accuracy = 2 * MANTISSA - unit_exponent
        multipliers, shift = gram.factor_gram(None, accuracy).solve_fixed_point(
            right_side
        )
        solution = [dot(column, multipliers) for column in zip(*combination_rows)]
        solution_exponent += shift

    # The intercept absorbs the change in the constant part of the features.
    result = [term for term in terms if term[0] == CONSTANT]
    result.append((CONSTANT, dot(offsets, coefficients), exponent + unit_exponent))
    result.append(
        (CONSTANT, -dot(offsets, solution), solution_exponent + unit_exponent)
    )
    return result + [(j, m, solution_exponent) for j, m in zip(features, solution)]


def _express_features(
    moments: "Moments", columns: "Sequence[int]", factorization: "GramFactorization"
) -> tuple[dict[int, list[int]], int]:
    """Return the loading of each independent column in each feature, and an exponent.

    The loadings are integers, which stand for their value times 2**exponent.
    """
    exponents = moments.exponents
    independent = factorization.independent_columns
    loading_terms: dict[int, list[tuple[int, int]]] = {
        columns[k]: [] for k in independent
    }
    for feature in range(1, moments.feature_count + 1):
        if feature in loading_terms:
            for column, terms in loading_terms.items():
                terms.append((int(column == feature), 0))
            continue
        products = [moments.sums[j][feature] for j in columns]
        mantissas, exponent = factorization.solve_fixed_point(products)
        for k in independent:
            loading_exponent = exponent + exponents[feature] - exponents[columns[k]]
            loading_terms[columns[k]].append((mantissas[k], loading_exponent))

    unit_exponent = min(
        [e for terms in loading_terms.values() for m, e in terms if m] + [0]
    )
    loadings_by_column = {
        column: [m << (e - unit_exponent) if m else 0 for m, e in terms]
        for column, terms in loading_terms.items()
    }
    return loadings_by_column, unit_exponent
