"""What logistic and Poisson regression share, as generalized linear models."""

from .multipass import MultipassModel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from .._typing import ColumnLike, TableLike
    from ..data.batches import Batch
    from ..inference.summary import Summary


class GeneralizedLinearModel(MultipassModel):
    """A maximum-likelihood model, whose summary can have robust standard errors."""

    def summary(
        self,
        X: "TableLike | None" = None,
        y: "ColumnLike | None" = None,
        sample_weight: "ColumnLike | None" = None,
        cov_type: "str | None" = None,
    ) -> "Summary":
        """Return the coefficients, their standard errors and tests, and the fit.

        A `cov_type` from "HC0" to "HC3" selects sandwich standard errors, which need
        the training data X, y and `sample_weight`. Raises NotFittedError before `fit`,
        and ValueError if the data differ from those.
        """
        schema = self._get_schema()
        if all([value is None for value in (X, y, sample_weight, cov_type)]):
            return self._create_summary()
        from ..inference.robust_errors import read_training_batches

        batches = read_training_batches(
            X, y, sample_weight, schema, self._check_targets
        )
        return self.summarize_batches(batches, cov_type)

    def summarize_batches(
        self, batches: "Iterable[Batch]", cov_type: "str | None"
    ) -> "Summary":
        """Return `summary` for a `cov_type`, from the `batches` of `fit_batches`."""
        raise NotImplementedError

    def _create_summary(self) -> "Summary":
        """Return the summary with the model's own standard errors."""
        raise NotImplementedError
