"""The interface that the report requires of a model. Only type checkers import it."""

from typing import Protocol

from ..data import Schema


class Model(Protocol):
    """A fitted model.

    The report also uses these attributes if they exist: `predict_proba` with
    `classes_`, `influence`, and `loss_history_` with `final_loss_`.
    """

    @property
    def schema_(self) -> Schema: ...
