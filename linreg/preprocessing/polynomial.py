"""Powers and products of the features."""

from ..data.columns import NumberColumn
from ..data.schema import MAX_FEATURES
from ..data.terms import ExpressionFactor, Term, TermSchema
from ..validation.parameters import check_boolean, check_integer
from .term_transformer import TermTransformer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..data.reader import BatchReader

MAX_DEGREE = 50


class PolynomialFeatures(TermTransformer):
    """Replaces the features by all their products of 1 to `degree` factors.

    With `interaction_only`, no feature is a factor twice. There is no constant column.
    The order and the names are those of scikit-learn. Products of ints are exact.

    >>> PolynomialFeatures(degree=2).fit_transform([[2, 3]])
    [[2, 3, 4, 6, 9]]
    """

    _parameter_names = ("degree", "interaction_only")

    def __init__(self, degree: int = 2, interaction_only: bool = False) -> None:
        self.degree = degree
        self.interaction_only = interaction_only

    def _create_output_schema(self, reader: "BatchReader", X: object) -> TermSchema:
        names = reader.schema.get_feature_labels()
        monomials = self._list_monomials(len(names))
        terms = [_create_term(monomial, names) for monomial in monomials]
        return TermSchema(list(map(NumberColumn, names)), terms, "")

    def _list_monomials(self, feature_count: int) -> list[tuple[int, ...]]:
        """Return the sorted indices of the factors of each output feature."""
        degree = check_integer("degree", self.degree, minimum=1, maximum=MAX_DEGREE)
        index_step = int(check_boolean("interaction_only", self.interaction_only))
        monomials: list[tuple[int, ...]] = [(j,) for j in range(feature_count)]
        for monomial in monomials:  # grows while it is read, one degree after another
            if len(monomial) == degree:
                break
            first_index = monomial[-1] + index_step
            monomials += [monomial + (j,) for j in range(first_index, feature_count)]
            if len(monomials) > MAX_FEATURES:
                raise ValueError(
                    f"degree {degree} in {feature_count} features exceeds the limit of "
                    f"{MAX_FEATURES} output features"
                )
        return monomials


def _create_term(monomial: tuple[int, ...], names: list[str]) -> Term:
    labels = []
    program: list[tuple[str, object]] = []
    for j in sorted(set(monomial)):
        power = monomial.count(j)
        labels.append(names[j] if power == 1 else f"{names[j]}^{power}")
        program.append(("column", names[j]))
        if power > 1:
            program += [("number", power), ("binary", "**")]
    program += [("binary", "*")] * (len(labels) - 1)
    label = " ".join(labels)
    return Term(label, [ExpressionFactor(label, program)])
