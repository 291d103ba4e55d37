"""Complex numbers with integer parts, for exact and for fixed-point arithmetic."""


class GaussianInteger:
    """The number real + imag i. The other operand of an operator can be an int.

    `//` and `>>` round each part down. `abs` is |real| + |imag|, which is an integer
    and exceeds the modulus by a factor of at most sqrt(2).
    """

    __slots__ = ("imag", "real")

    def __init__(self, real: int, imag: int = 0) -> None:
        self.real = real
        self.imag = imag

    def conjugate(self) -> "GaussianInteger":
        """Return real - imag i."""
        return GaussianInteger(self.real, -self.imag)

    def __bool__(self) -> bool:
        return bool(self.real or self.imag)

    def __abs__(self) -> int:
        return abs(self.real) + abs(self.imag)

    def __neg__(self) -> "GaussianInteger":
        return GaussianInteger(-self.real, -self.imag)

    def __add__(self, other: "GaussianInteger | int") -> "GaussianInteger":
        if isinstance(other, int):
            return GaussianInteger(self.real + other, self.imag)
        return GaussianInteger(self.real + other.real, self.imag + other.imag)

    __radd__ = __add__

    def __sub__(self, other: "GaussianInteger | int") -> "GaussianInteger":
        if isinstance(other, int):
            return GaussianInteger(self.real - other, self.imag)
        return GaussianInteger(self.real - other.real, self.imag - other.imag)

    def __rsub__(self, other: int) -> "GaussianInteger":
        return GaussianInteger(other - self.real, -self.imag)

    def __mul__(self, other: "GaussianInteger | int") -> "GaussianInteger":
        if isinstance(other, int):
            return GaussianInteger(self.real * other, self.imag * other)
        return GaussianInteger(
            self.real * other.real - self.imag * other.imag,
            self.real * other.imag + self.imag * other.real,
        )

    __rmul__ = __mul__

    def __floordiv__(self, other: "GaussianInteger | int") -> "GaussianInteger":
        if isinstance(other, int):
            return GaussianInteger(self.real // other, self.imag // other)
        squared_modulus = other.real * other.real + other.imag * other.imag
        return GaussianInteger(
            (self.real * other.real + self.imag * other.imag) // squared_modulus,
            (self.imag * other.real - self.real * other.imag) // squared_modulus,
        )

    def __rfloordiv__(self, other: int) -> "GaussianInteger":
        return GaussianInteger(other) // self

    def __lshift__(self, bits: int) -> "GaussianInteger":
        return GaussianInteger(self.real << bits, self.imag << bits)

    def __rshift__(self, bits: int) -> "GaussianInteger":
        return GaussianInteger(self.real >> bits, self.imag >> bits)
