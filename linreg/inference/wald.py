"""Wald tests of the hypothesis that several coefficients are all zero.

The covariance of the coefficients is s^2 R'MR, where R'R = inverse(Z'WZ) and M is the
identity, or the middle factor of a sandwich covariance. For estimates b whose columns
of R are A = U T (a QR factorization), the statistic is

    b' inverse(s^2 A'MA) b = g' inverse(U'MU) g / s^2,  where T'g = b.

The right side avoids squaring the condition number of A. For M = I it is the increase
in the residual sum of squares without those columns, divided by s^2. The cost is p k^2
multiplications for k of p coefficients, and p^2 k more with a sandwich.
"""

from purematrix import Matrix, SingularMatrixError
from purematrix.kernels import norm

from ..predictors import Immutable
from .covariance import compute_root_columns
from .distributions import compute_chi2_p_value, compute_f_p_value
from .ieee import NAN, divide_ieee

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .._typing import Rows, Vector
    from ..solvers.normal_equations import FactoredSystem
    from .sandwich import SandwichCovariance


class TermTest(Immutable):
    """The test that the `df` coefficients of the term `name` are all zero.

    `statistic` has the `distribution` "F" or "chi2", and `p` is its p-value.
    """

    def __init__(
        self, name: str, df: int, distribution: str, statistic: float, p: float
    ) -> None:
        self.name = name
        self.df = df
        self.distribution = distribution
        self.statistic = statistic
        self.p = p

    def __repr__(self) -> str:
        return "TermTest(%r, df=%d, %s=%.6g, p=%.3g)" % (
            self.name,
            self.df,
            self.distribution,
            self.statistic,
            self.p,
        )


def compute_term_tests(
    groups: "Sequence[tuple[str, list[int]]]",
    coefficients: "Vector",
    system: "FactoredSystem",
    scale: float,
    sandwich: "SandwichCovariance | None",
    *,
    df_resid: "int | None",
) -> list[TermTest]:
    """Return a test for each of `groups` that has several features.

    `coefficients` has an entry per feature, and `scale` is s. The tests are F tests, or
    chi-squared tests if `df_resid` is None. Dropped features do not count.
    """
    root_columns = compute_root_columns(system)
    tests = []
    for name, indices in groups:
        kept = [j for j in indices if j + 1 in root_columns]
        if len(indices) < 2 or not kept:
            continue
        df = len(kept)
        estimates = [coefficients[j] for j in kept]
        vectors = [root_columns[j + 1] for j in kept]
        chi2 = compute_wald_statistic(estimates, vectors, scale, sandwich)
        if df_resid is None:
            p = compute_chi2_p_value(chi2, df)
            tests.append(TermTest(name, df, "chi2", chi2, p))
        else:
            p = compute_f_p_value(chi2 / df, df, df_resid)
            tests.append(TermTest(name, df, "F", chi2 / df, p))
    return tests


def compute_wald_statistic(
    estimates: "Vector",
    vectors: "Rows",
    scale: float,
    sandwich: "SandwichCovariance | None",
) -> float:
    """Return the chi-squared statistic, or NaN if the covariance is singular.

    `estimates` is b, `vectors` has the columns of A, and `scale` is s.
    """
    lengths = list(map(norm, vectors))
    unit_vectors = [[x / size for x in row] for row, size in zip(vectors, lengths)]
    basis, triangle = Matrix(unit_vectors).transpose().qr()
    try:
        effects = triangle.transpose().solve(
            [estimate / size for estimate, size in zip(estimates, lengths)]
        )
    except SingularMatrixError:
        return NAN
    if sandwich is None:
        length = norm(effects)
    else:
        length = sandwich.compute_inverse_norm(effects, basis)
    ratio = divide_ieee(length, scale)
    return ratio * ratio
