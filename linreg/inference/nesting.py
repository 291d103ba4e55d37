"""Whether one least-squares fit is a special case of another, judged by their moments.

The moments of two fits do not include the products of one's features with the other's.
So a feature is recognized by its correlation with y, which depends neither on its name
and index, nor on a scaler. The columns of a term with a category depend on the baseline
and on the other terms, so such a term is recognized by the names of its factors.
"""

from purematrix.kernels import root_quotient

from ..moments.comparison import AGREEMENT_BITS, find_different_column
from ..moments.moments import CONSTANT, TARGET
from ..predictors import Immutable
from ..solvers.normal_equations import solve_normal_equations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..moments.moments import Moments
    from ..predictors import FitResult

_TOLERANCE = 0.5**AGREEMENT_BITS


class Design(Immutable):
    """The columns that `result` was fitted to.

    `groups` has the name and the feature indices of each term. `has_constant` is true
    if the columns span a constant.
    """

    def __init__(
        self,
        result: "FitResult",
        moments: "Moments",
        feature_names: list[str],
        groups: "Sequence[tuple[str, list[int]]]",
        *,
        has_constant: bool,
    ) -> None:
        self.result = result
        self.moments = moments
        self.feature_names = feature_names
        self.groups = groups
        self.has_constant = has_constant


class _Term:
    """The features `indices` of the term `name`, a product of `factors`.

    `categories` has the factors that are coded by indicators, named "factor=level".
    """

    def __init__(self, design: Design, name: str, indices: list[int]) -> None:
        self.design = design
        self.indices = indices
        self.factors = set(name.split(":"))
        listing = "".join([":" + design.feature_names[j] for j in indices])
        self.categories = {
            factor for factor in self.factors if f":{factor}=" in listing
        }

    def spans_term(self, other: "_Term") -> bool:
        """Return whether a model with this term spans the term `other`.

        The term g:x spans x if g is a category, and the category k spans the number k.
        """
        if not (self.categories and other.factors <= self.factors):
            return False
        extra_factors = self.factors - other.factors
        if not (other.categories | extra_factors) <= self.categories:
            return False
        if len(self.factors) > 1:
            return True
        # Two categories of one name can group the rows differently.
        limit = other.compute_residual_norm()
        limit += _TOLERANCE * other.design.moments.compute_norm(TARGET, centered=True)
        return self.compute_residual_norm() <= limit

    def compute_residual_norm(self) -> float:
        """Return the residual norm of y, fitted by this term and an intercept."""
        columns = [CONSTANT] + [j + 1 for j in self.indices] + [TARGET]
        moments = self.design.moments.select_columns(columns)
        predictor = solve_normal_equations(moments, fit_intercept=True).predictor
        residuals = predictor.compute_residual_moments(moments)
        return residuals.compute_norm(TARGET, centered=True)


def check_same_rows(reduced: Design, full: Design) -> None:
    """Raise ValueError unless both fits have the same rows, weights and target."""
    if reduced.moments.row_count != full.moments.row_count:
        raise ValueError(
            "the models were fitted to different rows: reduced has "
            f"{reduced.moments.row_count}, and full has {full.moments.row_count}"
        )
    column = find_different_column(
        reduced.moments.select_columns([CONSTANT, TARGET]),
        full.moments.select_columns([CONSTANT, TARGET]),
    )
    if column is not None:
        quantity = "sample weights" if column == CONSTANT else "targets"
        raise ValueError(f"the models were fitted to different {quantity}")


def check_nested_features(reduced: Design, full: Design) -> None:
    """Raise ValueError unless `full` has a counterpart of each feature of `reduced`."""
    centered = full.has_constant
    if reduced.has_constant and not centered:
        raise ValueError(
            "the models are not nested: reduced has an intercept, and full has none"
        )
    full_correlations = [
        correlation
        for j in range(full.moments.feature_count)
        for correlation in _list_correlations(full, j, centered=centered)
    ]
    unmatched = []
    for j in range(reduced.moments.feature_count):
        squares = reduced.moments.compute_product(j + 1, j + 1, centered=centered)
        if not squares or j in reduced.result.dropped:
            continue
        distances = [
            abs(correlation - other)
            for correlation in _list_correlations(reduced, j, centered=centered)
            for other in full_correlations
        ]
        if min(distances) > _TOLERANCE:
            unmatched.append(j)

    recoded = _find_recoded_features(reduced, full, unmatched)
    for j in unmatched:
        name = reduced.feature_names[j]
        if j not in recoded or name in full.feature_names:
            raise ValueError(
                f"the models are not nested: full has no feature with the values of "
                f"{repr(name)} in reduced. If that is a linear combination of its "
                "features, pass assume_nested=True"
            )


def _find_recoded_features(
    reduced: Design, full: Design, candidates: list[int]
) -> set[int]:
    """Return those of `candidates` whose term is spanned by a term of `full`."""
    full_terms = _list_terms(full)
    recoded = set()
    for term in _list_terms(reduced):
        indices = set(term.indices) & set(candidates)
        if indices and any([other.spans_term(term) for other in full_terms]):
            recoded.update(indices)
    return recoded


def _list_terms(design: Design) -> list[_Term]:
    return [_Term(design, name, indices) for name, indices in design.groups if indices]


def _list_correlations(design: Design, index: int, *, centered: bool) -> list[float]:
    """Return |correlation with y| of a feature; of a power, also once it is shifted."""
    variants = [design.moments]
    if design.result.predictor.kind == "polynomial":
        variants.append(design.result.predictor.expand_moments(design.moments))
    return [
        _correlate_with_target(moments, index + 1, centered=centered)
        for moments in variants
    ]


def _correlate_with_target(moments: "Moments", column: int, *, centered: bool) -> float:
    product = moments.compute_product(column, TARGET, centered=centered)
    squares = moments.compute_product(column, column, centered=centered)
    squares *= moments.compute_product(TARGET, TARGET, centered=centered)
    if squares <= 0:
        return 0.0
    return root_quotient(product * product, squares)
