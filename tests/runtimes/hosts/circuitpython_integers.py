"""Run a script on a MicroPython whose ints behave as CircuitPython's do.

Both divide big ints as floats, but only CircuitPython has `int.bit_length`.

Usage: micropython circuitpython_integers.py SCRIPT [ARGUMENT...]
"""

import builtins
import sys

BUILTIN_INT = int


class IntWithBitLength:
    def __new__(cls, value):
        return BUILTIN_INT(value)

    @staticmethod
    def bit_length(n):
        return len(bin(abs(n))) - len("0b") if n else 0


def import_with_bit_length():
    """Replace `int`, which cannot be extended, while the modules that probe it load."""
    builtins.int = IntWithBitLength
    from purematrix.numeric import dyadic

    builtins.int = BUILTIN_INT
    assert dyadic.bit_length is IntWithBitLength.bit_length


sys.path.append(".")
import_with_bit_length()
del sys.argv[0]
with open(sys.argv[0]) as script:
    exec(script.read(), {"__name__": "__main__", "__file__": sys.argv[0]})
