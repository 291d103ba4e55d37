"""The interface that `linreg fit` requires of a model. Only type checkers import it."""

from collections.abc import Iterable
from typing import Protocol

from .. import Summary
from ..data import Batch, Schema


class Model(Protocol):
    """An estimator in the table MODELS."""

    @property
    def schema_(self) -> Schema: ...

    @property
    def coef_(self) -> list[float]: ...

    @property
    def intercept_(self) -> float: ...

    def fit_batches(self, batches: Iterable[Batch], schema: Schema) -> object: ...

    def summary(self) -> Summary: ...
