"""The types of the parsed options. arguments.py defines the flag of each attribute."""

from __future__ import annotations

from argparse import Namespace


class InputOptions(Namespace):
    """The options that control how a CSV file is read."""

    encoding: str | None
    separator: str | None
    skip_rows: int | None
    header: bool | None
    row_names: bool | None
    missing: list[str] | None
    decimal: str | None
    dates: str | None
    century: int | None
    totals: str | None
    match_case: bool


class FitOptions(InputOptions):
    """The options of `linreg fit`."""

    file: str
    target: str | None
    formula: str | None
    features: list[str]
    exclude: list[str]
    categorical: list[str]
    numeric: list[str]
    weights: str | None
    solver: str | None
    penalty: str | None
    alpha: float | str | None
    l1_ratio: float | None
    degree: int | None
    positive: bool | None
    loss: str | None
    quantile: float | None
    no_intercept: bool
    learning_rate: float | None
    max_iter: int | None
    cov_type: str | None
    compare: str | None
    assume_nested: bool
    influence: bool
    test_size: float | None
    cv: int | None
    seed: int
    json: bool
    save: str | None
    report: str | None
    residuals: str | None


class PredictOptions(InputOptions):
    """The options of `linreg predict`. `interval_level` is None without --interval."""

    model: str
    inputs: list[str]
    interval_level: float | None
    mean: bool
    json: bool
    output: str | None


class ExportOptions(Namespace):
    """The options of `linreg export`."""

    model: str
    output: str | None
    language: str | None
    float_type: str | None
    prefix: str | None
