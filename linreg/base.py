"""What estimators share: scikit-learn's parameter protocol, a schema and a state."""

from purematrix.runtime import create_lock

from .errors import NotFittedError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Self

    from ._typing import Estimator, Json, Unchecked
    from .data.schema import Schema
    from .predictors import PredictionStep

# Held while rows are added to any estimator's state, so that threads lose none. Reading
# and summing the rows happens outside it.
UPDATE_LOCK = create_lock()


class BaseEstimator:
    """The base class of models and transformers.

    As in scikit-learn, a constructor only stores its arguments, and `fit` validates
    them. A subclass lists them in `_parameter_names`, and sets `_schema` when it is
    fitted. It implements `_get_state` and `_set_state` to be saved, and
    `_get_prediction_steps` to be exported.
    """

    _parameter_names: tuple[str, ...] = ()
    _role = "regressor"  # or "classifier" or "transformer"
    _schema: "Schema | None" = None
    _term_schema: "Schema | None" = None  # from the formula model that was cloned

    def get_params(self, deep: bool = True) -> "dict[str, Unchecked]":
        """Return the constructor's arguments by name. `deep` matters to pipelines."""
        return {name: getattr(self, name) for name in self._parameter_names}

    def set_params(self, **params: object) -> "Self":
        """Set constructor arguments for the next fit, and return the estimator.

        Raises ValueError for an unknown name, and then sets none of them.
        """
        for name in params:
            if name not in self._parameter_names:
                known_names = ", ".join(self._parameter_names) or "none"
                raise ValueError(
                    f"{type(self).__name__} has no parameter {name!r}; "
                    f"it has {known_names}"
                )
        for name, value in params.items():
            setattr(self, name, value)
        return self

    @property
    def schema_(self) -> "Schema":
        """The features of the training data, and the columns that they come from."""
        return self._get_schema(AttributeError)

    @property
    def n_features_in_(self) -> int:
        """The number of features in the training data."""
        return self.schema_.feature_count

    @property
    def feature_names_in_(self) -> list[str]:
        """The feature names. The attribute is absent if the training data had none."""
        names = self.schema_.feature_names
        if names is None:
            raise AttributeError("the model was fitted without column names")
        return list(names)

    def __repr__(self) -> str:
        arguments = [
            name + "=" + repr(getattr(self, name)) for name in self._parameter_names
        ]
        return f"{type(self).__name__}({', '.join(arguments)})"

    def __sklearn_clone__(self) -> "Self":
        clone = type(self)(**self.get_params(deep=False))
        term_schema = self._get_term_schema()
        if term_schema:
            clone._term_schema = term_schema
        return clone

    def __sklearn_is_fitted__(self) -> bool:
        return self._schema is not None

    def __sklearn_tags__(self) -> object:
        from .interop import make_tags

        return make_tags(self._role)

    def _get_schema(self, error_type: "type[Exception]" = NotFittedError) -> "Schema":
        """Return the schema. Properties pass AttributeError, for `hasattr`."""
        if self._schema is None:
            raise error_type(
                f"this {type(self).__name__} is not fitted yet; call fit first"
            )
        return self._schema

    def _get_term_schema(self) -> "Schema | None":
        """Return the schema of a formula model, which every later fit keeps."""
        return self._schema if hasattr(self._schema, "terms") else self._term_schema

    def _get_state(self) -> "dict[str, Json]":
        """Return the fitted state as JSON values, without parameters and schema."""
        raise NotImplementedError

    def _set_state(self, state: "Json", schema: "Schema") -> None:
        """Validate and restore what `_get_state` returned, after `set_params`."""
        raise NotImplementedError

    def _get_prediction_steps(self) -> "list[PredictionStep]":
        """Return the stages that map an input row to the output."""
        raise NotImplementedError


def match_input(values: "Unchecked", X: object) -> "Unchecked":
    """Return a result for X as an array if X is an array or a frame; else as a list."""
    if hasattr(X, "__array__"):
        from .interop import convert_to_array

        return convert_to_array(values, X)
    if type(values) is not list and hasattr(values, "tolist"):
        return values.tolist()
    return values


def clone_estimator(estimator: "Estimator") -> "Estimator":
    """Return an unfitted estimator or pipeline with the same parameters."""
    if hasattr(estimator, "__sklearn_clone__"):
        return estimator.__sklearn_clone__()
    if hasattr(estimator, "steps"):
        return type(estimator)(
            [(name, clone_estimator(step)) for name, step in estimator.steps]
        )
    return type(estimator)(**estimator.get_params(deep=False))


def is_classifier(estimator: "Estimator") -> bool:
    """Return whether an estimator from this or another library predicts classes."""
    if isinstance(estimator, BaseEstimator):
        return estimator._role == "classifier"
    if hasattr(estimator, "__sklearn_tags__"):
        return bool(estimator.__sklearn_tags__().estimator_type == "classifier")
    if hasattr(estimator, "_estimator_type"):
        return bool(estimator._estimator_type == "classifier")
    return hasattr(estimator, "predict_proba") or hasattr(
        estimator, "decision_function"
    )
