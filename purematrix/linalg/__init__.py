"""Linear algebra on sequences of rows, one algorithm per module.

No module here imports Matrix. Each is imported on first access as an attribute, as in
`linalg.svd.compute_svd(rows)`, which is faster than a function-local import.
"""

from ..lazy import lazy_names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from . import bareiss as bareiss
    from . import blocked_least_squares as blocked_least_squares
    from . import characteristic as characteristic
    from . import cholesky as cholesky
    from . import complex_elimination as complex_elimination
    from . import complex_range as complex_range
    from . import complex_solve as complex_solve
    from . import echelon as echelon
    from . import eigen_general as eigen_general
    from . import eigen_symmetric as eigen_symmetric
    from . import eigenspaces as eigenspaces
    from . import equilibration as equilibration
    from . import exact_cost as exact_cost
    from . import exponential as exponential
    from . import exponential_fixed_point as exponential_fixed_point
    from . import fields as fields
    from . import float_least_squares as float_least_squares
    from . import float_refinement as float_refinement
    from . import float_solve as float_solve
    from . import gauss_jordan as gauss_jordan
    from . import gram as gram
    from . import gram_refinement as gram_refinement
    from . import least_squares as least_squares
    from . import lu as lu
    from . import norms as norms
    from . import power as power
    from . import products as products
    from . import qr as qr
    from . import rank as rank
    from . import rank_factorization as rank_factorization
    from . import real_form as real_form
    from . import refinement as refinement
    from . import row_reduction as row_reduction
    from . import singularity as singularity
    from . import solve as solve
    from . import svd as svd
    from . import tableau as tableau
    from . import triangular as triangular
    from . import truncated_svd as truncated_svd
    from . import unrolled_lu as unrolled_lu
else:
    __getattr__ = lazy_names(globals(), {})
