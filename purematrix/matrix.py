"""The Matrix class. Each method validates, calls one algorithm and wraps the result."""

from math import isfinite

from . import linalg
from .errors import MatrixError, ShapeError
from .kernels.portable import make_identity
from .kernels.tuned import (
    apply_entrywise,
    apply_scalar,
    dots,
    multiply_integers,
    product,
    transpose,
    try_convert_ints,
)
from .numeric.dtypes import (
    BUILTIN_DTYPES,
    COMPLEX,
    FLOAT,
    FRACTION,
    INT,
    QUOTIENT_DTYPES,
    convert_rows,
    get_converter,
    get_dtype,
)
from .numeric.dyadic import quotient
from .runtime import EPS, HAS_LARGE_HEAP, MANTISSA
from .validation import (
    check_dimensions,
    check_overflow,
    classify_operand,
    is_finite,
    is_integer,
    is_sequence,
    read_empty_shape,
    read_rows,
    read_scalar,
    read_vector,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from typing import Any, SupportsIndex, overload

    from ._typing import (
        AxisKey,
        Data,
        Entry,
        EntryKey,
        MatrixLike,
        Operand,
        Rows,
        Scalar,
        ScalarLike,
        Solver,
        SubmatrixKey,
        VectorLike,
    )
    from .factorizations.gram import GramFactorization
    from .factorizations.lu import LU
    from .factorizations.qr import QR
    from .factorizations.spectral import SVD, Eigen

# 1e-9 for 64-bit floats, as in `math.isclose`, and 1e-4 for 32-bit floats.
_DEFAULT_REL_TOL = EPS**0.575


class Matrix:
    """An immutable matrix of ints, Fractions, floats or complex numbers.

    `rows` is an iterable of rows of equal length. Mixed entries are promoted to one
    type, in the order above. Raises ShapeError if `rows` is ragged, and MatrixError if
    an entry is not a finite number. A dimension can be 0, as in NumPy.

    Every method also accepts a list of rows in place of a Matrix, and raises
    MatrixError if its result overflows the float range.

    >>> A = Matrix([[2, 1], [7, 4]])
    >>> A @ A.inverse()
    Matrix([[1.0, 0.0], [0.0, 1.0]])
    """

    if HAS_LARGE_HEAP:
        __slots__ = ("_cols", "_data", "_dtype", "_rounding")
    else:  # defaults, because two attributes fit in one heap block on MicroPython
        _dtype = FLOAT
        _rounding = 0.0
    __array_priority__ = 1000  # NumPy then defers `array @ A` and `float64 * A`

    def __init__(self, rows: "MatrixLike") -> None:
        self._data, self._dtype, self._rounding = read_rows(rows)
        self._cols = len(self._data[0]) if self._data else 0
        if not self._cols:
            row_count, self._cols = read_empty_shape(rows, len(self._data))
            self._data = ((),) * row_count

    # The three operations of the normal equations

    def transpose(self) -> "Matrix":
        """Return the matrix whose entry (j, i) is entry (i, j) of this one.

        >>> Matrix([[1, 2, 3]]).transpose()
        Matrix([[1], [2], [3]])
        """
        columns = transpose(self._data) or ((),) * self._cols
        return self._from_data(columns, self._dtype, len(self._data), self._rounding)

    if TYPE_CHECKING:

        @overload
        def multiply(self, other: "MatrixLike") -> "Matrix": ...
        @overload
        def multiply(self, other: "VectorLike") -> "list[Scalar]": ...

    def multiply(self, other: "Operand") -> "Matrix | list[Scalar]":
        """Return the product A @ B: entry (i, j) is row i of A dot column j of B.

        If `other` is a flat list, so is the result. Raises ShapeError unless `other`
        has as many rows as this matrix has columns.

        >>> Matrix([[1, 2], [3, 4]]) @ [1, 1]
        [3, 7]
        """
        if not isinstance(other, Matrix):
            return self._multiply_sequence(other)
        if self._cols != len(other._data):
            raise self._make_product_error(other._format_shape())
        dtype = self._dtype
        if dtype != other._dtype:
            left = self._promote_dtype(other._dtype)
            return left.multiply(other._promote_dtype(dtype))
        if not (self._data and other._data):  # each entry is an empty sum
            return self._make_zeros(len(self._data), other._cols, dtype)
        if dtype == FRACTION:
            rows = linalg.products.multiply_fractions(self._data, other._data)
        elif dtype == INT:
            rows = multiply_integers(self._data, other._data)
        else:
            rows = product(self._data, other._data)
        return self._wrap_result(rows, dtype, other._cols, other._rounding)

    __matmul__ = multiply

    def regularized_inverse(
        self, lam: "ScalarLike" = 0, exclude_index: "int | None" = None
    ) -> "Matrix":
        """Return the inverse of A + lam I, by Gauss-Jordan elimination.

        `lam` is a number >= 0. It is not added to the diagonal entry at
        `exclude_index`, which is usually the bias. Raises as `inverse` does.

        >>> Matrix([[1, 1], [1, 1]]).regularized_inverse(1, exclude_index=1)
        Matrix([[1.0, -1.0], [-1.0, 2.0]])
        """
        size = len(self._require_square("inverse"))
        if exclude_index is not None:
            if not (is_integer(exclude_index) and 0 <= exclude_index < size):
                raise ShapeError(
                    f"exclude_index must be an integer from 0 to {size - 1}, "
                    f"got {exclude_index!r}"
                )
        penalty = read_scalar("lam", lam)
        if get_dtype(penalty) == COMPLEX or penalty < 0:
            raise MatrixError(f"lam must be real and >= 0, got {lam}")
        if not penalty:
            return self.inverse()

        penalty, dtype = self._promote_scalar(penalty)
        rows = [list(row) for row in self._convert_data(dtype)]
        for i in range(size):
            if i != exclude_index:
                rows[i][i] += penalty
        return self._wrap_rows(rows, dtype).inverse()

    regularizedInverse = regularized_inverse

    # Construction

    @classmethod
    def identity(cls, n: int) -> "Matrix":
        """Return the n x n integer matrix with 1 on its diagonal."""
        check_dimensions(n, n)
        return cls._from_data(make_identity(int(n)), INT, int(n))

    @classmethod
    def zeros(cls, rows: int, cols: int) -> "Matrix":
        """Return the `rows` x `cols` matrix of integer zeros."""
        return cls._make_zeros(rows, cols, INT)

    @classmethod
    def column(cls, values: "VectorLike") -> "Matrix":
        """Return the matrix whose only column is the flat list `values`."""
        entries, dtype, rounding = read_vector(values)
        return cls._from_data(transpose((entries,)), dtype, 1, rounding)

    @classmethod
    def diagonal(cls, values: "VectorLike") -> "Matrix":
        """Return the square matrix with the flat list `values` on its diagonal."""
        column = cls.column(values)
        size = len(column._data)
        check_dimensions(size, size)
        zeros = (get_converter(column._dtype)(0),) * size
        rows = [zeros[:i] + x + zeros[i + 1 :] for i, x in enumerate(column._data)]
        return cls._from_data(tuple(rows), column._dtype, size, column._rounding)

    @classmethod
    def parse(cls, text: str) -> "Matrix":
        """Return the matrix in `text`: MATLAB, Python, NumPy, CSV or Matrix Market.

        The entries are Fractions, or complex numbers if one is written as 1+2i or 2j.
        Raises MatrixError, with the line and the column, if `text` is invalid.

        >>> print(Matrix.parse("1 2; 3/4 0.1"))
        [   1     2 ]
        [ 3/4  1/10 ]
        """
        from .formats.parsing import parse_matrix

        data = parse_matrix(text)
        return cls._from_data(data, get_dtype(data[0][0]), len(data[0]))

    def exact(self) -> "Matrix":
        """Return the stored values as Fractions, so the float 0.1 is not 1/10.

        Raises MatrixError for complex entries.
        """
        if self._dtype == COMPLEX:
            raise MatrixError("exact requires real entries, got complex entries")
        return self._from_data(self._convert_data(FRACTION), FRACTION, self._cols)

    def map(self, function: "Callable[[Entry], ScalarLike]") -> "Matrix":
        """Return the matrix of `function(x)` for each entry x."""
        if self._is_empty():
            return self
        return self._read_derived([[function(x) for x in row] for row in self._data])

    def with_entry(self, i: int, j: int, value: "ScalarLike") -> "Matrix":
        """Return a copy with `value` at row i, column j, or raise IndexError."""
        self[i, j]  # validates the indices
        rows = [list(row) for row in self._data]
        rows[i][j] = value
        return self._read_derived(rows)

    # Access

    @property
    def data(self) -> "tuple[tuple[Scalar, ...], ...]":
        """The rows, as a tuple of tuples."""
        return self._data

    @property
    def rows(self) -> int:
        """The number of rows."""
        return len(self._data)

    @property
    def cols(self) -> int:
        """The number of columns."""
        return self._cols

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and of columns."""
        return len(self._data), self._cols

    @property
    def rounding(self) -> float:
        """The relative rounding of the source data: 2**-23 for float32, 2**-10 for
        float16, and otherwise 0.0. A result has the largest rounding of its operands.
        """
        return self._rounding

    @property
    def T(self) -> "Matrix":
        """The transpose."""
        return self.transpose()

    @property
    def H(self) -> "Matrix":
        """The conjugate transpose, which is the transpose for real entries."""
        return self.conjugate().transpose()

    def tolist(self) -> "list[list[Scalar]]":
        """Return the rows as a new list of lists."""
        return [list(row) for row in self._data]

    def flatten(self) -> "list[Scalar]":
        """Return all entries as one list, in row-major order."""
        return [x for row in self._data for x in row]

    def diagonal_entries(self) -> "list[Scalar]":
        """Return the list of the entries A[i, i]."""
        return [self._data[i][i] for i in range(min(self.shape))]

    if TYPE_CHECKING:

        @overload
        def __getitem__(self, key: "EntryKey") -> "Scalar": ...
        @overload
        def __getitem__(self, key: "SupportsIndex") -> "tuple[Scalar, ...]": ...
        @overload
        def __getitem__(self, key: "SubmatrixKey") -> "Matrix": ...

    def __getitem__(self, key: "Any") -> "Entry":
        """Return the entry A[i, j], the row A[i], or a Matrix for slices and lists.

        Two lists select a submatrix, as `numpy.ix_` does, and not pairs of indices.

        >>> Matrix([[1, 2, 3], [4, 5, 6]])[:, [0, 2]]
        Matrix([[1, 3], [4, 6]])
        """
        try:
            if isinstance(key, tuple):
                i, j = key
                if type(i) is type(j) is int or (_is_scalar(i) and _is_scalar(j)):
                    return self._data[i][j]
                return self._select_submatrix(i, _select_indices(j, self._cols))
            if type(key) is int or _is_scalar(key):
                return self._data[key]
            return self._select_submatrix(key, range(self._cols))
        except IndexError:
            raise IndexError(
                f"index {key!r} is out of range for a {self._format_shape()} matrix"
            ) from None

    def __iter__(self) -> "Iterator[tuple[Scalar, ...]]":
        return iter(self._data)

    def __len__(self) -> int:
        return len(self._data)

    @property
    def __array_interface__(self) -> "dict[str, object]":
        """The shape for `numpy.asarray`, which otherwise infers it from the rows."""
        if self._data:
            raise AttributeError("only a matrix without rows has __array_interface__")
        return {"shape": self.shape, "typestr": "<f8", "data": bytearray()}

    def __reduce__(self) -> "tuple[object, ...]":
        return self._from_data, (self._data, self._dtype, self._cols, self._rounding)

    # Comparison and formatting

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Matrix):
            return NotImplemented
        return self._cols == other._cols and self._data == other._data

    def __hash__(self) -> int:
        return hash(self._data)

    def is_close(
        self,
        other: "MatrixLike",
        rel_tol: float = _DEFAULT_REL_TOL,
        abs_tol: float = 0.0,
    ) -> bool:
        """Return whether `other` has the same shape and nearly the same entries.

        Two entries can differ by `abs_tol`, or by `rel_tol` times the largest entry.
        """
        other = self._coerce_operand(other)
        if self.shape != other.shape:
            return False
        dtype = max(self._dtype, other._dtype)
        left = self._convert_data(dtype)
        right = other._convert_data(dtype)
        return linalg.norms.are_close(left, right, dtype, rel_tol, abs_tol)

    def __repr__(self) -> str:
        from .formats.formatting import format_repr

        if self._cols and not self._data:
            return f"Matrix.zeros(0, {self._cols})"
        return format_repr(self._data)

    def __str__(self) -> str:
        from .formats.formatting import format_text

        return format_text(self._data)

    def latex(self) -> str:
        """Return the matrix as LaTeX, for use in math mode."""
        from .formats.formatting import format_latex

        return format_latex(self._data)

    def _repr_latex_(self) -> str:
        return f"$${self.latex()}$$"

    # Arithmetic

    def __add__(self, other: "MatrixLike") -> "Matrix":
        return self._apply_entrywise("+", other)

    __radd__ = __add__

    def __sub__(self, other: "MatrixLike") -> "Matrix":
        return self._apply_entrywise("-", other)

    def __rsub__(self, other: "MatrixLike") -> "Matrix":
        return (-self).__add__(other)

    def __neg__(self) -> "Matrix":
        rows = [tuple([0 - x for x in row]) for row in self._data]  # -x can be -0.0
        return self._from_data(tuple(rows), self._dtype, self._cols, self._rounding)

    def __pos__(self) -> "Matrix":
        return self

    def __mul__(self, factor: "ScalarLike") -> "Matrix":
        scalar, dtype = self._promote_scalar(factor)
        rows = apply_scalar("*", self._convert_data(dtype), scalar)
        return self._wrap_result(rows, dtype, self._cols)

    __rmul__ = __mul__

    def __truediv__(self, divisor: "ScalarLike") -> "Matrix":
        scalar, dtype = self._promote_scalar(divisor)
        if not scalar:
            raise ZeroDivisionError("cannot divide a matrix by zero")
        if dtype == INT:
            rows = tuple([tuple([quotient(x, scalar) for x in r]) for r in self._data])
        elif dtype == COMPLEX:
            rows = linalg.complex_range.divide_rows(self._convert_data(dtype), scalar)
            return self._from_data(rows, dtype, self._cols, self._rounding)
        else:
            rows = apply_scalar("/", self._convert_data(dtype), scalar)
        return self._wrap_result(rows, QUOTIENT_DTYPES[dtype], self._cols)

    if TYPE_CHECKING:

        @overload
        def __rmatmul__(self, other: "MatrixLike") -> "Matrix": ...
        @overload
        def __rmatmul__(self, other: "VectorLike") -> "list[Scalar]": ...

    def __rmatmul__(self, other: "Operand") -> "Matrix | list[Scalar]":
        left, is_vector = self._read_operand(other)
        result = left.multiply(self)
        return result.flatten() if is_vector else result

    def __pow__(self, exponent: int) -> "Matrix":
        self._require_square("power")
        if not is_integer(exponent):
            raise TypeError(f"exponent must be an integer, got {exponent!r}")
        if self._is_empty():
            return self
        base = self.inverse() if exponent < 0 else self
        rows = linalg.power.compute_power(base._data, base._dtype, abs(int(exponent)))
        return self._wrap_rows(rows, base._dtype)

    def conjugate(self) -> "Matrix":
        """Return the matrix of the complex conjugates of the entries.

        >>> Matrix([[1 + 2j, 3]]).conjugate()
        Matrix([[(1-2j), (3+0j)]])
        """
        if self._dtype != COMPLEX:
            return self
        # MicroPython has no `complex.conjugate`, and -z.imag can be -0.0.
        return self.map(lambda z: complex(z.real, 0 - z.imag))

    def hadamard(self, other: "MatrixLike") -> "Matrix":
        """Return the entrywise product, or raise ShapeError if the shapes differ."""
        return self._apply_entrywise("*", self._coerce_operand(other))

    def kron(self, other: "MatrixLike") -> "Matrix":
        """Return the Kronecker product: block (i, j) is A[i, j] times `other`."""
        other = self._coerce_operand(other)
        column_count = self._cols * other._cols
        check_dimensions(self.rows * other.rows, column_count)
        dtype = max(self._dtype, other._dtype)
        left = self._convert_data(dtype)
        rows = linalg.products.compute_kronecker(left, other._convert_data(dtype))
        return self._wrap_result(rows, dtype, column_count, other._rounding)

    def trace(self) -> "Scalar":
        """Return the sum of the diagonal, or raise ShapeError if A is not square."""
        self._require_square("trace")
        total = sum(self.diagonal_entries())
        check_overflow(((total,),))
        return total

    def norm(self, order: "float | str" = "fro") -> "Scalar":
        """Return the Frobenius norm, or the induced norm of `order` 1, 2 or "inf".

        >>> Matrix([[3, 4]]).norm()
        5.0
        """
        if order == 2:
            return max(self.singular_values(), default=0.0)
        return linalg.norms.compute_norm(self._data, self._dtype, order)

    # Linear systems

    def determinant(self) -> "Scalar":
        """Return the determinant of a square matrix; exact for ints and Fractions.

        Raises MatrixError if it underflows, because 0 would mean singular.

        >>> Matrix([[2, 1], [7, 4]]).determinant()
        1
        """
        rows = self._require_square("determinant")
        if not rows:
            # An empty product is 1.
            return self.identity(1)._promote_dtype(self._dtype)[0, 0]
        return linalg.solve.compute_determinant(rows, self._dtype)

    def slogdet(self) -> "tuple[Scalar, float]":
        """Return the sign of the determinant, and the logarithm of its magnitude.

        Neither overflows. The sign of a complex determinant is a complex number of
        modulus 1. A determinant of 0 gives 0 and -inf.

        >>> Matrix([[0, 1], [1, 0]]).slogdet()
        (-1.0, 0.0)
        """
        from .linalg.log_determinant import compute_log_determinant

        return compute_log_determinant(self._require_square("slogdet"), self._dtype)

    def minor(self, i: int, j: int) -> "Scalar":
        """Return the determinant of a square matrix without row i and column j."""
        from .linalg.adjugate import compute_minor

        return compute_minor(self._require_square("minor"), self._dtype, i, j)

    def cofactor(self, i: int, j: int) -> "Scalar":
        """Return `minor(i, j)` times (-1)**(i + j)."""
        from .linalg.adjugate import compute_cofactor

        return compute_cofactor(self._require_square("cofactor"), self._dtype, i, j)

    def adjugate(self) -> "Matrix":
        """Return the transposed matrix of the cofactors; exact for ints and Fractions.

        A can be singular. Otherwise the result is its determinant times its inverse.

        >>> Matrix([[1, 2], [2, 4]]).adjugate()
        Matrix([[4, -2], [-2, 1]])
        """
        from .linalg.adjugate import compute_adjugate

        rows = self._require_square("adjugate")
        if not rows:
            return self
        return self._wrap_rows(compute_adjugate(rows, self._dtype), self._dtype)

    def inverse(self) -> "Matrix":
        """Return the inverse, by Gauss-Jordan elimination, to 10 digits or more.

        It is exact for Fractions. Raises ShapeError if A is not square, and
        SingularMatrixError if A is singular to working precision.

        >>> Matrix([[2, 1], [7, 4]]).inverse()
        Matrix([[4.0, -1.0], [-7.0, 2.0]])
        """
        rows = self._require_square("inverse")
        if not rows:
            return self
        inverse = linalg.solve.compute_inverse(rows, self._dtype, self._rounding)
        dtype = QUOTIENT_DTYPES[self._dtype]
        return self._from_data(inverse, dtype, self._cols, self._rounding)

    if TYPE_CHECKING:

        @overload
        def solve(self, b: "MatrixLike") -> "Matrix": ...
        @overload
        def solve(self, b: "VectorLike") -> "list[Scalar]": ...

    def solve(self, b: "Operand") -> "Matrix | list[Scalar]":
        """Solve A x = b for a square matrix A, to 10 digits or more.

        `b` is a vector of length n, or a matrix with n rows; x has the same form.
        Raises SingularMatrixError if A is singular to working precision.

        >>> Matrix([[2, 1], [7, 4]]).solve([3, 11])
        [1.0, 1.0]
        """
        self._require_square("solve (unlike lstsq)")
        return self._apply_solver(linalg.solve.solve_columns, b)

    if TYPE_CHECKING:

        @overload
        def lstsq(self, b: "MatrixLike", rtol: "float | None" = None) -> "Matrix": ...
        @overload
        def lstsq(
            self, b: "VectorLike", rtol: "float | None" = None
        ) -> "list[Scalar]": ...

    def lstsq(
        self, b: "Operand", rtol: "float | None" = None
    ) -> "Matrix | list[Scalar]":
        """Return the x of minimum norm that minimizes |A x - b|.

        `b` is a vector or a matrix, as in `solve`. A can have any shape, and its rank
        is `rank(rtol)`.

        >>> Matrix([[1], [1]]).lstsq([1, 2])
        [1.5]
        """
        if rtol is None:
            return self._apply_solver(linalg.least_squares.solve_least_squares, b)
        return self._apply_solver(
            linalg.truncated_svd.TruncatedSVD(rtol).solve_columns, b
        )

    def pinv(self, rtol: "float | None" = None) -> "Matrix":
        """Return the pseudoinverse, which maps b to `lstsq(b, rtol)`."""
        from .factorizations.rank_dispatch import compute_pseudoinverse

        return compute_pseudoinverse(self, rtol)

    def rank(self, rtol: "float | None" = None) -> int:
        """Return the number of linearly independent columns.

        By default this allows for the rounding errors of the entries, in any units, and
        a square matrix has full rank if and only if `inverse` accepts it. With `rtol`,
        it is the number of singular values above `rtol` times the largest.

        >>> A = Matrix([[1, 2], [2, 4.001]])
        >>> A.rank(), A.rank(rtol=1e-3)
        (2, 1)
        """
        if self._is_empty():
            return 0
        if rtol is None:
            return linalg.rank.compute_rank(self._data, self._dtype, self._rounding)
        return linalg.truncated_svd.TruncatedSVD(rtol).compute_rank(
            self._data, self._dtype
        )

    def rref(self) -> "Matrix":
        """Return the reduced row echelon form; exact for Fractions."""
        if self._is_empty():
            return self
        reduced = linalg.echelon.compute_rref(self._data, self._dtype, self._rounding)
        return self._wrap_rows(reduced, QUOTIENT_DTYPES[self._dtype])

    def null_space(self, rtol: "float | None" = None) -> "Matrix":
        """Return a basis of the solutions of A x = 0 as columns; possibly no columns.

        By default each column sets one free unknown to 1. With `rtol`, as in `rank`,
        the columns are orthonormal.

        >>> Matrix([[1, 2]]).null_space()
        Matrix([[-2.0], [1.0]])
        """
        from .factorizations.rank_dispatch import compute_null_space

        return compute_null_space(self, rtol)

    def column_space(self, rtol: "float | None" = None) -> "Matrix":
        """Return a basis of the span of the columns, as `rank(rtol)` columns.

        By default they are the pivot columns of A. With `rtol` they are orthonormal.

        >>> Matrix([[1, 2, 0], [2, 4, 1]]).column_space()
        Matrix([[1, 0], [2, 1]])
        """
        from .factorizations.rank_dispatch import compute_column_space

        return compute_column_space(self, rtol)

    def cond(self) -> float:
        """Return the 2-norm condition number; inf below full rank."""
        from .factorizations.rank_dispatch import compute_condition

        return compute_condition(self)

    # Factorizations

    def lu(self) -> "LU":
        """Return P, L, U with P A = L U, for any shape; exact for Fractions.

        >>> Matrix([[1, 3], [2, 4]]).lu().U
        Matrix([[2.0, 4.0], [0.0, 1.0]])
        """
        from .factorizations.lu import factor_lu

        if self._is_empty():
            from .factorizations.empty import factor_empty_lu

            return factor_empty_lu(self)
        return factor_lu(self)

    def factor_gram(
        self, noise: "Sequence[float] | None" = None, accuracy: int = 2 * MANTISSA
    ) -> "GramFactorization":
        """Factor an integer Gram matrix X'X by symmetric Gauss-Jordan elimination.

        Solutions have `accuracy` correct bits at any condition number. `noise[j]` is
        the relative rounding error of column j of X. A column that depends on the
        preceding ones to within that error is reported as redundant. Without `noise`,
        a singular matrix raises NotPositiveDefiniteError. Raises MatrixError unless
        the matrix is symmetric and its entries are ints.

        >>> factors = Matrix([[2, 4], [4, 8]]).factor_gram(noise=[0.0, 0.0])
        >>> factors.redundant_columns, factors.solve([6, 12])
        ([1], [3.0, 0.0])
        """
        from .factorizations.gram import GramFactorization

        return GramFactorization(self, noise, accuracy)

    def qr(self) -> "QR":
        """Return the thin factors Q, R with A = Q R.

        Q has orthonormal columns. R is upper triangular, with a diagonal >= 0.
        """
        from .factorizations.qr import factor_qr

        if self._is_empty():
            from .factorizations.empty import factor_empty_qr

            return factor_empty_qr(self)
        return factor_qr(self)

    def cholesky(self) -> "Matrix":
        """Return the lower triangular L with A = L @ L.H.

        Raises MatrixError if A is not symmetric (Hermitian, if complex), and
        NotPositiveDefiniteError if it is not positive definite.
        """
        if not self._require_square("cholesky"):
            return self
        rows = self._require_floats("cholesky")
        return self._wrap_rows(linalg.cholesky.compute_cholesky(rows, self._rounding))

    def svd(self) -> "SVD":
        """Return the thin factors U, s, Vt with A = U diagonal(s) Vt; s descends.

        For complex entries, Vt is the conjugate transpose of V.
        """
        from .factorizations.spectral_dispatch import factor_svd

        return factor_svd(self)

    def singular_values(self) -> list[float]:
        """Return the s of `svd`, without the cost of U and Vt."""
        if self._is_empty():
            return []
        return linalg.svd.compute_singular_values(self._require_floats("svd"))

    def eigh(self) -> "Eigen":
        """Return the eigenvalues, ascending, and orthonormal eigenvectors as columns.

        Raises MatrixError if A is not symmetric (Hermitian, if complex).
        """
        from .factorizations.spectral_dispatch import factor_eigh

        return factor_eigh(self)

    def eig(self) -> "Eigen":
        """Return the eigenvalues of a square matrix, and unit eigenvectors as columns.

        The values can be complex, and are sorted by real, then by imaginary part. For
        ints and Fractions up to 10 x 10, they are those of `eigenspaces`, rounded.
        """
        from .factorizations.spectral_dispatch import factor_eig

        return factor_eig(self)

    def eigvals(self) -> "list[Scalar]":
        """Return the values of `eig`, without the cost of the vectors.

        >>> Matrix([[0, 1, 0], [0, 0, 1], [1, -3, 3]]).eigvals()
        [1.0, 1.0, 1.0]
        """
        from .factorizations.spectral_dispatch import compute_eigenvalues

        return compute_eigenvalues(self)

    def charpoly(self) -> "list[Scalar]":
        """Return the coefficients of det(x I - A), the highest power first.

        They are exact for ints and Fractions, and otherwise rounded once. Raises
        ShapeError if A is not square, and MatrixError above 150 x 150.

        >>> Matrix([[2, 1], [7, 4]]).charpoly()
        [1, -6, 1]
        """
        rows = self._require_square("charpoly")
        return linalg.characteristic.compute_charpoly(rows, self._dtype)

    def eigenspaces(self) -> "list[tuple[Scalar, int, Matrix]]":
        """Return (value, multiplicity, basis) triples, in the order of `eig`.

        The entries must be ints or Fractions. The multiplicity and the number of
        columns of `basis` are exact. So are a rational value and its basis. Any other
        value is correctly rounded, and has unit vectors. Raises ShapeError if A is not
        square, and MatrixError for other entries or above 50 x 50.

        >>> Matrix([[2, 1], [0, 2]]).eigenspaces()
        [(2, 2, Matrix([[Fraction(1, 1)], [Fraction(0, 1)]]))]
        """
        from .factorizations.spectral_dispatch import compute_eigenspaces

        return compute_eigenspaces(self)

    def expm(self) -> "Matrix":
        """Return the exponential I + A + A^2/2! + ... of a square matrix.

        It has 10 correct digits or more, in norm. Raises MatrixError if it overflows,
        or if that accuracy would take minutes.
        """
        rows = self._require_square("expm")
        if not rows:
            return self
        return self._wrap_rows(linalg.exponential.compute_exponential(rows))

    def sqrtm(self) -> "Matrix":
        """Return the principal square root X, with X @ X = A to 10 digits in norm.

        It is complex if A is, or if A has a negative eigenvalue. Raises MatrixError
        if there is none, as for [[0, 1], [0, 0]].

        >>> Matrix([[4, 5], [0, 9]]).sqrtm()
        Matrix([[2.0, 1.0], [0.0, 3.0]])
        """
        from .linalg.square_root import compute_square_root

        rows = self._require_square("sqrtm")
        if not rows:
            return self
        root = compute_square_root(rows, self._dtype, self._rounding)
        return self._read_derived(root)

    # Wrapping results

    @classmethod
    def _from_data(
        cls, data: "Data", dtype: int, column_count: int, rounding: float = 0.0
    ) -> "Matrix":
        """Construct a matrix without validation."""
        matrix = object.__new__(cls)
        matrix._data = data
        matrix._cols = column_count
        if HAS_LARGE_HEAP or dtype != FLOAT or rounding:
            matrix._dtype = dtype
            matrix._rounding = rounding
        return matrix

    @classmethod
    def _make_zeros(cls, row_count: int, column_count: int, dtype: int) -> "Matrix":
        check_dimensions(row_count, column_count)
        row = (get_converter(dtype)(0),) * int(column_count)
        return cls._from_data((row,) * int(row_count), dtype, len(row))

    def _wrap_result(
        self, data: "Data", dtype: int, column_count: int, rounding: float = 0.0
    ) -> "Matrix":
        """Construct a matrix from entries that can have overflowed.

        `rounding` is that of a second operand.
        """
        if dtype >= FLOAT:
            check_overflow(data)
        if rounding < self._rounding:
            rounding = self._rounding
        matrix = object.__new__(type(self))  # `_from_data`, without the cost of a call
        matrix._data = data
        matrix._cols = column_count
        if HAS_LARGE_HEAP or dtype != FLOAT or rounding:
            matrix._dtype = dtype
            matrix._rounding = rounding
        return matrix

    def _read_derived(self, rows: "Rows") -> "Matrix":
        """Construct a matrix from unvalidated entries that derive from this one."""
        matrix = type(self)(rows)
        if matrix._dtype >= FLOAT:
            matrix._rounding = max(matrix._rounding, self._rounding)
        return matrix

    def _wrap_rows(self, rows: "Rows", dtype: "int | None" = None) -> "Matrix":
        """Construct a matrix from computed rows, by default as `_require_floats`."""
        if dtype is None:
            dtype = max(self._dtype, FLOAT)
        column_count = len(rows[0]) if rows else self._cols
        return self._wrap_result(tuple(map(tuple, rows)), dtype, column_count)

    def _select_submatrix(
        self, row_key: "int | AxisKey", columns: "Sequence[int]"
    ) -> "Matrix":
        rows = [self._data[i] for i in _select_indices(row_key, len(self._data))]
        data = tuple([tuple([row[j] for j in columns]) for row in rows])
        return self._from_data(data, self._dtype, len(columns), self._rounding)

    # Validating operands

    def _is_empty(self) -> bool:
        return not (self._data and self._cols)

    def _format_shape(self) -> str:
        return f"{len(self._data)} x {self._cols}"

    def _require_square(self, operation: str) -> "Data":
        if self._cols != len(self._data):
            raise ShapeError(
                f"{operation} requires a square matrix, got {self._format_shape()}"
            )
        return self._data

    def _require_nonempty(self, operation: str) -> "Data":
        if self._is_empty():
            raise ShapeError(
                f"{operation} requires a nonempty matrix, got {self._format_shape()}"
            )
        return self._data

    def _require_floats(self, operation: str) -> "Data":
        """Return the rows as floats, or as complex numbers if the entries are."""
        self._require_nonempty(operation)
        return self._convert_data(max(self._dtype, FLOAT))

    def _make_product_error(self, right_shape: str) -> ShapeError:
        return ShapeError(
            f"cannot multiply {self._format_shape()} by {right_shape}: "
            "the left column count must equal the right row count"
        )

    def _make_entrywise_error(self, symbol: str, other: "Matrix") -> ShapeError:
        verb = {"+": "add", "-": "subtract", "*": "multiply entrywise"}[symbol]
        return ShapeError(
            f"cannot {verb} a {self._format_shape()} "
            f"and a {other._format_shape()} matrix"
        )

    def _coerce_operand(self, other: "MatrixLike") -> "Matrix":
        return other if isinstance(other, Matrix) else type(self)(other)

    def _convert_data(self, dtype: int) -> "Data":
        if dtype == self._dtype:
            return self._data
        if self._dtype == INT and dtype == FLOAT:
            return try_convert_ints(self._data) or convert_rows(self._data, dtype)
        return convert_rows(self._data, dtype)

    def _promote_dtype(self, dtype: int) -> "Matrix":
        """Return this matrix in the dtype that it has in common with `dtype`."""
        if dtype <= self._dtype:
            return self
        data = self._convert_data(dtype)
        return self._from_data(data, dtype, self._cols, self._rounding)

    def _promote_scalar(self, value: object) -> "tuple[Entry, int]":
        """Return `value` in the dtype it has in common with A, and that dtype."""
        if type(value) is float and self._dtype == FLOAT and isfinite(value):
            return value, FLOAT
        if BUILTIN_DTYPES.get(type(value)) == self._dtype and is_finite(value):
            return value, self._dtype
        if type(value) not in BUILTIN_DTYPES and is_sequence(value):
            raise TypeError(
                "* and / require a scalar; "
                "use A @ B for the matrix product, or A.hadamard(B)"
            )
        scalar = read_scalar("the factor", value)
        dtype = max(self._dtype, get_dtype(scalar))
        return get_converter(dtype)(scalar), dtype

    def _read_operand(self, operand: "Operand") -> "tuple[Matrix, bool]":
        """Return `operand` as a Matrix, with a vector as a row; and if it is one."""
        if isinstance(operand, Matrix):
            return operand, False
        items, is_vector = classify_operand(operand)
        if not is_vector:
            return type(self)(items), False
        entries, dtype, _ = read_vector(items)
        return self._from_data((entries,), dtype, len(entries)), True

    # Dispatching to kernels and solvers

    def _apply_entrywise(self, symbol: str, other: "MatrixLike") -> "Matrix":
        if not isinstance(other, Matrix):
            if not is_sequence(other):
                return NotImplemented  # type: ignore[no-any-return]
            other = type(self)(other)
        if self._cols != other._cols or len(self._data) != len(other._data):
            raise self._make_entrywise_error(symbol, other)
        if self._dtype != other._dtype:
            other = other._promote_dtype(self._dtype)
            return self._promote_dtype(other._dtype)._apply_entrywise(symbol, other)
        rows = apply_entrywise(symbol, self._data, other._data)
        return self._wrap_result(rows, self._dtype, self._cols, other._rounding)

    def _multiply_sequence(self, other: "Operand") -> "Matrix | list[Scalar]":
        """Multiply by a vector or by a list of rows."""
        # The inner step of iterative solvers. An invalid entry changes the type or the
        # value of the result, so validating the result is sufficient and faster.
        if type(other) is list and self._dtype == FLOAT and len(other) == self._cols:
            try:
                result = dots(self._data, other)
                total = sum(result)
                if type(total) is float and isfinite(total):
                    return result
            except (TypeError, ValueError, OverflowError):
                pass  # `_read_operand` reports the invalid entry
        right, is_vector = self._read_operand(other)
        if not is_vector:
            return self.multiply(right)
        if right._cols != self._cols:
            raise self._make_product_error(f"{right._cols} x 1")
        dtype = max(self._dtype, right._dtype)
        if dtype == FRACTION or self._is_empty():
            return self.multiply(right.transpose()).flatten()
        result = dots(self._convert_data(dtype), right._convert_data(dtype)[0])
        if dtype >= FLOAT:
            check_overflow((result,))
        return result

    def _apply_solver(self, solver: "Solver", b: "Operand") -> "Matrix | list[Scalar]":
        """Solve for each column of `b`, and return the solution in the form of `b`."""
        if type(b) is list and self._cols and len(b) == len(self._data) > 0:
            if type(b[0]) in BUILTIN_DTYPES:  # a vector, which needs no Matrix
                column, dtype, _ = read_vector(b)
                (x,) = solver(self._data, self._dtype, (column,), dtype, self._rounding)
                return list(x)
        right, is_vector = self._read_operand(b)
        if not is_vector:
            right = right.transpose()
        if right._cols != len(self._data):
            raise ShapeError(
                f"b has {right._cols} rows, but the matrix has {self.rows}"
            )
        columns = right._data
        if not (self._data and self._cols and columns):
            dtype = QUOTIENT_DTYPES[max(self._dtype, right._dtype)]
            zeros = self._make_zeros(self._cols, len(columns), dtype)
            return zeros.flatten() if is_vector else zeros
        solutions = solver(
            self._data, self._dtype, columns, right._dtype, self._rounding
        )
        if is_vector:
            return list(solutions[0])
        dtype = get_dtype(solutions[0][0])
        rounding = max(right._rounding, self._rounding)
        return self._from_data(transpose(solutions), dtype, len(columns), rounding)


def _is_scalar(key: object) -> bool:
    """Return whether `key` is neither a slice nor a list of indices."""
    return not (isinstance(key, slice) or is_sequence(key))


def _select_indices(key: "Any", length: int) -> "Sequence[int]":
    """Return the indices that `key` selects from a sequence of this length."""
    if isinstance(key, slice):
        return range(length)[key]
    if type(key) is int or _is_scalar(key):
        return (range(length)[key],)
    from .linalg.indexing import read_indices

    return read_indices(key, length)
