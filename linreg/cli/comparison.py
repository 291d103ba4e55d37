"""`linreg fit --compare`: the F test of the model against a smaller one."""

from __future__ import annotations

import warnings

from .. import FormulaError, LinearRegression, anova
from ..tabular import Dataset
from .inputs import split_column_names
from .split import DatasetSplit
from .training import strip_line_numbers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .. import Summary
    from ..tabular import Table
    from .options import FitOptions
    from .training import TrainingResult

TEST_FIELDS = ("f", "p", "df", "df_resid", "reduced_rss", "rss")


class Comparison:
    """The F test of `full` against `reduced`, which is the fit of `formula`.

    Raises ValueError unless the models are nested.
    """

    def __init__(
        self, formula: str, reduced: Summary, full: Summary, *, assume_nested: bool
    ) -> None:
        self._formula = formula
        self._test = anova(reduced, full, assume_nested=True)
        if not assume_nested:
            _check_nested(reduced, full)

    def format_note(self) -> str:
        """Return the result as a sentence."""
        test = self._test
        return (
            f"F test against {self._formula} (RSS {test.reduced_rss:.6g}): "
            f"F = {test.f:.4g} on {test.df} and {test.df_resid} df, p = {test.p:.3g}."
        )

    def collect_fields(self) -> dict[str, object]:
        """Return the result for --json."""
        fields = {field: getattr(self._test, field) for field in TEST_FIELDS}
        return {"reduced_formula": self._formula, **fields}


def _check_nested(reduced: Summary, full: Summary) -> None:
    """Run the one check of `anova` that `assume_nested` omits."""
    try:
        anova(reduced, full)
    except ValueError:
        raise ValueError(
            "the formula has a term that the model lacks; if that is a linear "
            "combination of the model's terms, specify --assume-nested"
        ) from None


def compare_models(
    table: Table, dataset: Dataset, result: TrainingResult, options: FitOptions
) -> Comparison:
    """Fit the formula of --compare to the rows of `result`, and return the F test.

    Raises ValueError if the formula is invalid, or if the test does not apply.
    """
    assert options.compare is not None
    full = result.model.summary()
    if full.rss is None:
        raise ValueError(
            f"--compare requires least squares, got --solver {result.spec.solver}"
        )
    if options.cov_type is not None:
        raise ValueError(
            "--compare assumes a constant variance, and cannot be combined with "
            "--cov-type"
        )
    try:
        reduced_dataset = Dataset(
            table,
            dataset.target_name,
            features=[column.name for column in dataset.schema.get_input_columns()],
            categorical=split_column_names(options.categorical, table),
            numeric=split_column_names(options.numeric, table),
            weights=options.weights,
            measure_ranges=False,
            formula=options.compare,
            fit_intercept=not options.no_intercept,
            parent=dataset,
        )
    except FormulaError as error:
        raise ValueError(f"--compare: {error}") from None
    response = reduced_dataset.schema.target_name
    if response != dataset.target_name:
        raise ValueError(
            f"--compare must have the response {dataset.target_name!r}, "
            f"got {response!r}"
        )
    if reduced_dataset.row_count != dataset.row_count:
        raise ValueError(
            "--compare: the formula uses a column that the model lacks and that has "
            f"missing values, which leaves {reduced_dataset.row_count} of "
            f"{dataset.row_count} rows"
        )
    reduced = _fit_reduced_model(reduced_dataset, options)
    try:
        return Comparison(
            options.compare, reduced, full, assume_nested=options.assume_nested
        )
    except ValueError as error:
        raise ValueError(f"--compare: {error}") from None


def _fit_reduced_model(dataset: Dataset, options: FitOptions) -> Summary:
    split = DatasetSplit(dataset, options.test_size, options.seed)
    batches = strip_line_numbers(split.read_training_batches())
    model = LinearRegression(fit_intercept=dataset.has_intercept)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # The test counts only independent features.
        return model.fit_batches(batches, dataset.schema).summary()
