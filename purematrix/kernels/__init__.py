"""Primitives on lists, for packages built on purematrix. They do not validate input.

`portable` defines the products, `tuned` selects the fastest form for the runtime, and
`codegen` writes unrolled forms. Each public name is imported on first access.
"""

from ..lazy import lazy_names

__all__ = [
    "EPS",
    "MANTISSA",
    "TINY",
    "LUFactors",
    "SymmetricSolver",
    "affine",
    "bit_length",
    "dot",
    "dots",
    "exact_gram",
    "fixed",
    "get_type_rounding",
    "gram",
    "invert",
    "is_sequence",
    "norm",
    "number",
    "product",
    "quotient",
    "root_quotient",
    "shift",
    "split",
    "subtract_dots",
    "to_float",
    "to_integers",
]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..linalg.gauss_jordan import invert
    from ..linalg.gram import SymmetricSolver
    from ..linalg.lu import LUFactors
    from ..numeric.dyadic import (
        bit_length,
        fixed,
        quotient,
        root_quotient,
        shift,
        split,
        to_float,
        to_integers,
    )
    from ..numeric.short_floats import get_type_rounding
    from ..runtime import EPS, MANTISSA, TINY
    from ..validation import is_sequence, number
    from .gram_products import exact_gram, gram
    from .tuned import affine, dot, dots, norm, product, subtract_dots
else:
    __getattr__ = lazy_names(
        globals(),
        {
            "..linalg.gauss_jordan": "invert",
            "..linalg.gram": "SymmetricSolver",
            "..linalg.lu": "LUFactors",
            "..numeric.dyadic": "bit_length fixed quotient root_quotient shift split "
            "to_float to_integers",
            "..numeric.short_floats": "get_type_rounding",
            "..runtime": "EPS MANTISSA TINY",
            "..validation": "is_sequence number",
            ".gram_products": "exact_gram gram",
            ".tuned": "affine dot dots norm product subtract_dots",
        },
    )
