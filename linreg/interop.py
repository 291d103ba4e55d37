"""Adapters for NumPy and scikit-learn, neither of which is imported here."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._typing import Unchecked


def make_tags(role: str) -> object:
    """Return the estimator tags of a "regressor", "classifier" or "transformer"."""
    utils = sys.modules["sklearn.utils"]
    if role == "transformer":
        return utils.Tags(
            estimator_type=None,
            target_tags=utils.TargetTags(required=False),
            transformer_tags=utils.TransformerTags(),
        )
    tags = utils.Tags(estimator_type=role, target_tags=utils.TargetTags(required=True))
    if role == "classifier":
        tags.classifier_tags = utils.ClassifierTags(multi_class=True)
    else:
        tags.regressor_tags = utils.RegressorTags()
    return tags


def convert_to_array(values: "Unchecked", X: "Unchecked") -> "Unchecked":
    """Return `values` as an array of the library that implements `X.__array__`."""
    if hasattr(values, "shape"):
        return values
    try:
        empty_array = X[:0].__array__()
    except ImportError:  # Polars and Arrow also run without NumPy
        return values
    numpy = sys.modules[type(empty_array).__module__.partition(".")[0]]
    if len(set(map(type, values))) > 1:  # labels such as 1 and "a" must not become text
        return numpy.asarray(values, dtype=object)
    return numpy.asarray(values)


class ClassList(list):  # type: ignore[type-arg]
    """A list of class labels, with the array operations that scikit-learn applies."""

    @property
    def shape(self) -> tuple[int]:
        return (len(self),)

    def tolist(self) -> list[object]:
        return list(self)

    def __eq__(self, other: object) -> "Unchecked":
        if isinstance(other, (str, int, float)) or getattr(other, "shape", None) == ():
            return [item == other for item in self]
        return super().__eq__(other)
