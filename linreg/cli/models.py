"""The models that `linreg fit` offers, and the selection of one from the options.

To add a model, add an entry to MODELS. The choices of --solver and --penalty follow.
"""

from __future__ import annotations

from importlib import import_module

from .errors import get_flag

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ._typing import Model
    from .options import FitOptions

DEFAULT_SOLVER = "normal"
DEFAULT_CLASSIFICATION_SOLVER = "logistic"
# These flags are errors with a model that lacks the parameter. --max-iter is ignored.
MODEL_SPECIFIC_PARAMETERS = (
    "learning_rate",
    "l1_ratio",
    "positive",
    "loss",
    "quantile",
)
# Without --solver, the flag of each of these parameters selects its solver.
SOLVERS_BY_PARAMETER = {"loss": "robust", "quantile": "quantile"}


class ModelSpec:
    """The estimator `linreg.<class_name>`, which the output calls `title`.

    solver: the value of --solver that selects it.
    penalties: the values of --penalty that select it; None stands for no penalty.
    parameters: the constructor parameters that the flags of the same names set. An
        entry with "degree" is selected only by --degree.
    supports_alpha_search: whether `alpha` can be "cv".
    is_classifier: whether the target is a label.
    requires_counts: whether the target must be >= 0.
    """

    def __init__(
        self,
        class_name: str,
        title: str,
        *,
        solver: str = DEFAULT_SOLVER,
        penalties: Sequence[str | None] = (None,),
        parameters: Sequence[str] = (),
        supports_alpha_search: bool = False,
        is_classifier: bool = False,
        requires_counts: bool = False,
    ) -> None:
        self.class_name = class_name
        self.title = title
        self.solver = solver
        self.penalties = penalties
        self.parameters = parameters
        self.supports_alpha_search = supports_alpha_search
        self.is_classifier = is_classifier
        self.requires_counts = requires_counts


MODELS = (
    ModelSpec("LinearRegression", "Least squares", parameters=["positive"]),
    ModelSpec("PolynomialRegression", "Polynomial regression", parameters=["degree"]),
    ModelSpec(
        "Ridge",
        "Ridge",
        penalties=["ridge"],
        parameters=["alpha"],
        supports_alpha_search=True,
    ),
    ModelSpec(
        "Lasso",
        "Lasso",
        penalties=["lasso"],
        parameters=["alpha", "max_iter"],
        supports_alpha_search=True,
    ),
    ModelSpec(
        "ElasticNet",
        "Elastic net",
        penalties=["elasticnet"],
        parameters=["alpha", "l1_ratio", "max_iter"],
        supports_alpha_search=True,
    ),
    ModelSpec(
        "GradientDescentRegressor",
        "Least squares by gradient descent",
        solver="gd",
        penalties=[None, "ridge"],
        parameters=["alpha", "learning_rate", "max_iter"],
    ),
    ModelSpec(
        "LogisticRegression",
        "Logistic regression",
        solver="logistic",
        penalties=[None, "ridge"],
        parameters=["alpha", "max_iter"],
        is_classifier=True,
    ),
    ModelSpec(
        "RobustRegression",
        "Robust regression",
        solver="robust",
        parameters=["loss", "max_iter"],
    ),
    ModelSpec(
        "QuantileRegressor",
        "Quantile regression",
        solver="quantile",
        parameters=["quantile"],
    ),
    ModelSpec(
        "PoissonRegressor",
        "Poisson regression",
        solver="poisson",
        penalties=[None, "ridge"],
        parameters=["alpha", "max_iter"],
        requires_counts=True,
    ),
)
SOLVERS = list(dict.fromkeys(spec.solver for spec in MODELS))
PENALTIES = list(
    dict.fromkeys(name for spec in MODELS for name in spec.penalties if name)
)
CLASSIFICATION_SOLVERS = {spec.solver for spec in MODELS if spec.is_classifier}


def find_requested_solver(options: FitOptions) -> str | None:
    """Return --solver, or the solver that another flag implies, or None."""
    if options.solver is not None:
        return options.solver
    for parameter, solver in SOLVERS_BY_PARAMETER.items():
        if getattr(options, parameter) is not None:
            return solver
    return None


def select_model(options: FitOptions, *, is_classification: bool) -> ModelSpec:
    """Return the entry that `options` select. Raises ValueError if they conflict."""
    solver = find_requested_solver(options)
    if solver is None:
        solver = DEFAULT_CLASSIFICATION_SOLVER if is_classification else DEFAULT_SOLVER
    penalty = _infer_penalty(options)
    has_degree = options.degree is not None
    for spec in MODELS:
        matches_degree = ("degree" in spec.parameters) == has_degree
        if spec.solver == solver and penalty in spec.penalties and matches_degree:
            _check_flags_apply(spec, options)
            return spec

    flags = []
    if solver != DEFAULT_SOLVER:
        flags.append(f"--solver {solver}")
    if has_degree:
        flags.append("--degree")
    if penalty is not None:
        flags.append(f"--penalty {penalty}")
    raise ValueError(f"{flags[0]} cannot be combined with {' and '.join(flags[1:])}")


def _infer_penalty(options: FitOptions) -> str | None:
    """Return --penalty, or the penalty that --l1-ratio or --alpha implies."""
    is_polynomial = options.degree is not None
    if options.alpha == 0 and (options.penalty == "ridge" or is_polynomial):
        return None
    if options.penalty is not None:
        return options.penalty
    if options.l1_ratio is not None:
        return "elasticnet"
    if options.alpha:
        return "ridge"
    return None


def _get_alpha(options: FitOptions) -> float | str | None:
    if options.alpha is None and _infer_penalty(options) is not None:
        return "cv"
    return options.alpha


def _check_flags_apply(spec: ModelSpec, options: FitOptions) -> None:
    for parameter in MODEL_SPECIFIC_PARAMETERS:
        if getattr(options, parameter) is not None and parameter not in spec.parameters:
            owner = next(other for other in MODELS if parameter in other.parameters)
            raise ValueError(f"{get_flag(parameter)} requires {_name_flags(owner)}")
    if _get_alpha(options) == "cv" and not spec.supports_alpha_search:
        raise ValueError(
            f"a penalty with --solver {spec.solver} requires a number for --alpha"
        )


def _name_flags(spec: ModelSpec) -> str:
    """Return the flags that select `spec`."""
    if spec.solver != DEFAULT_SOLVER:
        return f"--solver {spec.solver}"
    if spec.penalties[0] is not None:
        return f"--penalty {spec.penalties[0]}"
    return f"--solver {spec.solver}, with no penalty and no --degree"


def create_model(spec: ModelSpec, options: FitOptions, *, fit_intercept: bool) -> Model:
    """Return an unfitted estimator, with the library's default for each absent flag."""
    values = {**vars(options), "alpha": _get_alpha(options)}
    arguments = {
        name: values[name] for name in spec.parameters if values[name] is not None
    }
    model_class = getattr(import_module("..", __package__), spec.class_name)
    model: Model = model_class(fit_intercept=fit_intercept, **arguments)
    return model
