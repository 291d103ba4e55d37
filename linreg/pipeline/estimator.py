"""The Pipeline class."""

from ..base import BaseEstimator, clone_estimator, is_classifier, match_input
from ..data.slices import make_repeatable
from .steps import (
    apply_transformers,
    copy_state,
    fit_last_step,
    fit_transformers,
    prepare_input,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Self

    from .._typing import ColumnLike, Estimator, TableLike, Unchecked
    from ..data.schema import Schema
    from ..inference.summary import Summary

# A pipeline has each of these exactly when its last step does. Each takes X first.
_PREDICTION_METHODS = ("predict", "predict_proba", "decision_function", "transform")
_INFERENCE_METHODS = ("score", "predict_interval", "influence", "summary")
_ROW_METHODS = _PREDICTION_METHODS + _INFERENCE_METHODS
_DELEGATED_NAMES = _ROW_METHODS + ("classes_",)


class Pipeline(BaseEstimator):
    """Applies the same fitted transformers to training rows and to new rows.

    `steps` is a list of (name, estimator). A pipeline has the prediction methods of its
    last step. `pipeline[-1]` is that step, whose coefficients are in transformed units.
    """

    _parameter_names = ("steps",)
    _has_rows = False  # set by fitting; third-party steps need not show that themselves

    def __init__(self, steps: "list[tuple[str, Estimator]]") -> None:
        self.steps = steps

    if TYPE_CHECKING:  # at run time, __getattr__ provides these

        def predict(self, X: TableLike) -> Unchecked: ...

        def score(
            self, X: TableLike, y: ColumnLike, sample_weight: "ColumnLike | None" = None
        ) -> float: ...

        def summary(
            self,
            X: "TableLike | None" = None,
            y: "ColumnLike | None" = None,
            sample_weight: "ColumnLike | None" = None,
            cov_type: "str | None" = None,
        ) -> Summary: ...

    @property
    def named_steps(self) -> "dict[str, Estimator]":
        """The steps by name."""
        return dict(self.steps)

    def __getitem__(self, key: "int | str") -> "Estimator":
        """Return a step by index or by name."""
        if isinstance(key, str):
            return self.named_steps[key]
        return self.steps[key][1]

    def get_params(self, deep: bool = True) -> "dict[str, Unchecked]":
        """Return `steps`; if `deep`, also each step and its `name__parameter`s."""
        params: dict[str, Unchecked] = {"steps": self.steps}
        if not deep:
            return params
        for name, step in self.steps:
            params[name] = step
            for key, value in step.get_params().items():
                params[name + "__" + key] = value
        return params

    def set_params(self, **params: "Unchecked") -> "Self":
        """Replace a step by its name, or set its parameter as `name__parameter`.

        Returns the pipeline. Raises ValueError for an unknown name.
        """
        steps = params.get("steps", self.steps)
        steps = [(name, params.get(name, step)) for name, step in steps]
        known_names = Pipeline(steps).get_params()
        for key in params:
            if key not in known_names:
                raise ValueError(
                    f"the pipeline has no parameter {key!r}; "
                    f"it has {', '.join(sorted(known_names))}"
                )
        for name, step in steps:
            prefix = name + "__"
            keys = [key for key in params if key.startswith(prefix)]
            step.set_params(**{key[len(prefix) :]: params[key] for key in keys})
        self.steps = steps
        return self

    def fit(
        self,
        X: "TableLike",
        y: "ColumnLike | None" = None,
        sample_weight: "ColumnLike | None" = None,
    ) -> "Self":
        """Fit each step to the output of the one before it, and return the pipeline.

        `sample_weight` goes to each step that accepts it, which the last one must. If a
        step raises, none is changed.
        """
        y = make_repeatable(y, "y")
        sample_weight = make_repeatable(sample_weight, "sample_weight")
        steps = self._flatten_steps()
        new_steps = list(map(clone_estimator, steps))
        X = fit_transformers(new_steps[:-1], X, y, sample_weight)
        fit_last_step(new_steps[-1], "fit", X, y, sample_weight)
        for new_step, step in zip(new_steps, steps):
            copy_state(new_step, step)
        self._has_rows = True
        return self

    def partial_fit(
        self, X: "TableLike", y: "ColumnLike", sample_weight: "ColumnLike | None" = None
    ) -> "Self":
        """Add rows to those seen so far, and return the pipeline.

        A StandardScaler directly before a least-squares model is updated with it, so
        the result equals one `fit` to all rows. Other transformers keep their first
        fit. Threads can call this concurrently.
        """
        from .streaming import PIPELINE_LOCK, add_rows

        X = make_repeatable(X, "X")
        y = make_repeatable(y, "y")
        sample_weight = make_repeatable(sample_weight, "sample_weight")
        with PIPELINE_LOCK:
            is_fitted = self.__sklearn_is_fitted__()
            add_rows(self._flatten_steps(), X, y, sample_weight, is_fitted=is_fitted)
            self._has_rows = True
        return self

    def fit_transform(
        self,
        X: "TableLike",
        y: "ColumnLike | None" = None,
        sample_weight: "ColumnLike | None" = None,
    ) -> "Unchecked":
        """Fit a pipeline of transformers to X, and return its output for X."""
        X = make_repeatable(X, "X")
        return self.fit(X, y, sample_weight).transform(X)

    def predict_one(self, row: object) -> "Unchecked":
        """Return the prediction for one row: a list, a record, or a single feature."""
        return self.predict([row])[0]

    def __getattr__(self, name: str) -> "Unchecked":
        if name not in _DELEGATED_NAMES:
            raise AttributeError(f"a Pipeline has no {name}; the model is pipeline[-1]")
        member = getattr(self[-1], name)
        if name not in _ROW_METHODS:
            return member

        def call_last_step(
            X: "TableLike | None" = None, *args: object, **kwargs: object
        ) -> object:
            if X is None:  # as in summary(), which needs no rows
                return member(X, *args, **kwargs) if args else member(**kwargs)
            result = member(self._transform_input(X), *args, **kwargs)
            return match_input(result, X) if name in _PREDICTION_METHODS else result

        if hasattr(member, "__self__"):  # false on MicroPython, whose names are fixed
            call_last_step.__name__ = name  # scikit-learn's scorers dispatch on it
        return call_last_step

    def __dir__(self) -> list[str]:
        names = [name for name in _DELEGATED_NAMES if hasattr(self[-1], name)]
        return sorted(set(dir(type(self))) | set(self.__dict__) | set(names))

    def __sklearn_clone__(self) -> "Self":
        return type(self)([(name, clone_estimator(step)) for name, step in self.steps])

    def __sklearn_is_fitted__(self) -> bool:
        model = self[-1]
        if isinstance(model, BaseEstimator):
            return model.__sklearn_is_fitted__()
        return self._has_rows or hasattr(model, "n_features_in_")

    @property
    def _schema(self) -> "Schema | None":  # type: ignore[override]
        return getattr(self[0], "_schema", None)

    @property
    def _role(self) -> str:  # type: ignore[override]
        if is_classifier(self[-1]):
            return "classifier"
        return getattr(self[-1], "_role", "regressor")

    def _transform_input(self, X: "TableLike") -> "TableLike":
        transformers = []
        for _, step in self.steps[:-1]:
            transformers += _flatten_step(step)
        return prepare_input(self[-1], apply_transformers(transformers, X))

    def _flatten_steps(self) -> "list[Estimator]":
        """Return the estimators in order, with nested pipelines expanded."""
        steps = []
        for _, step in self.steps:
            steps += _flatten_step(step)
        return steps


def _flatten_step(step: "Estimator") -> "list[Estimator]":
    return step._flatten_steps() if isinstance(step, Pipeline) else [step]


def make_pipeline(*steps: "Estimator") -> Pipeline:
    """Return a Pipeline of transformers and a last step, each named after its class.

    Raises ValueError if there is no step, or if one lacks `transform` or `fit`.

    >>> from linreg import Ridge, StandardScaler
    >>> list(make_pipeline(StandardScaler(), Ridge()).named_steps)
    ['standardscaler', 'ridge']
    """
    if not steps:
        raise ValueError("a pipeline needs at least one step")
    class_names = [type(step).__name__.lower() for step in steps]
    named_steps = []
    for index, step in enumerate(steps):
        required_method = "fit" if index == len(steps) - 1 else "transform"
        if isinstance(step, type) or not hasattr(step, required_method):
            raise ValueError(
                f"step {index} is {step!r}; a pipeline takes transformers, and then "
                "a model"
            )
        name = class_names[index]
        if class_names.count(name) > 1:
            name += f"-{class_names[: index + 1].count(name)}"
        named_steps.append((name, step))
    return Pipeline(named_steps)
