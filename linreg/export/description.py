"""What an exporter needs of a model, independent of the estimator and the language."""

from ..predictors import Immutable
from ..registry import get_registered_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .._typing import Estimator
    from ..data.schema import Schema
    from ..predictors import PredictionStep


class ModelDescription(Immutable):
    """A model's class `name`, input `schema` and prediction `steps`."""

    def __init__(
        self, name: str, schema: "Schema", steps: "Sequence[PredictionStep]"
    ) -> None:
        self.name = name
        self.schema = schema
        self.steps = tuple(steps)


def describe_model(model: "Estimator") -> ModelDescription:
    """Return the description of a fitted model, or of a pipeline that ends in one.

    Raises ValueError for any other object.
    """
    estimators = [model]
    if get_registered_name(model) == "Pipeline":
        estimators = [step for _, step in model.steps]
    names = list(map(get_registered_name, estimators))
    schemas = [estimator._get_schema() for estimator in estimators]
    are_transformers = [estimator._role == "transformer" for estimator in estimators]
    if "Pipeline" in names or are_transformers[-1] or not all(are_transformers[:-1]):
        raise ValueError("only a model, after any transformers, can be exported")
    steps = []
    for estimator in estimators:
        steps += estimator._get_prediction_steps()
    return ModelDescription(names[-1], schemas[0], steps)
