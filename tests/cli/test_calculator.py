"""The `purematrix` command."""

import contextlib
import io
import json

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from purematrix import cli
from purematrix.cli.operations import BINARY_OPERATIONS, UNARY_OPERATIONS
from tests.helpers.environment import run_python
from tests.helpers.strategies import random_generators

SECOND_OPERANDS = {"power": "2", "minor": "1 2", "cofactor": "1 2"}
SPARSE_BANNER = "%%MatrixMarket matrix coordinate real general\n"


@pytest.fixture
def run_calculator(capsys):
    """A function that returns the output, or else the one-line error message."""

    def run_with_arguments(*arguments):
        status = cli.main(arguments)
        stdout, stderr = capsys.readouterr()
        assert (status, stderr.count("\n")) in [(0, 0), (2, 1)]
        return stderr or stdout

    return run_with_arguments


@pytest.mark.parametrize(
    "options", ["", "--latex", "--float", "--json --float", "--json"]
)
@pytest.mark.parametrize("operation", UNARY_OPERATIONS + BINARY_OPERATIONS)
def test_operation_supports_output_format(operation, options, capsys):
    operands = ["2 1; 1 3"]
    if operation in BINARY_OPERATIONS:
        operands.append(SECOND_OPERANDS.get(operation, "1 2; 3 4"))
    if operation in ("cross", "outer"):
        operands = ["1 2 3", "4 5 6"]

    status = cli.main([operation, *operands, *options.split()])

    assert status == 0
    if "--json" in options:
        assert json.loads(capsys.readouterr().out)


def test_operand_with_leading_minus_sign(run_calculator):
    assert run_calculator("det", "-0.1,2;3,4") == "-32/5\n"
    assert run_calculator("det", "--float", "-0.1,2;3,4") == "-6.4\n"


def test_json_encodes_fractions_as_strings(run_calculator):
    output = run_calculator("solve", "3 0; 0 1", "1 2", "--json")

    assert json.loads(output) == {"result": [["1/3"], [2]]}


def test_json_encodes_large_integers_as_strings(run_calculator):
    output = run_calculator("transpose", f"{2**53} {-(2**53) - 1}", "--json")
    determinant = run_calculator("det", "1e1000 0; 0 1e1000", "--json", "--steps")

    assert json.loads(output) == {"result": [[2**53], [str(-(2**53) - 1)]]}
    assert json.loads(determinant)["result"] == "1" + "0" * 2000


def test_steps_option(run_calculator):
    text = run_calculator("inverse", "2 1; 7 4", "--steps")
    document = json.loads(run_calculator("rref", "1 2", "--steps", "--json"))

    assert "R2 <- R2 - 7/2 R1" in text
    assert len(document["steps"]) == 4


def test_result_can_exceed_int_digit_limit(run_calculator):
    assert len(run_calculator("power", "1e1000", "5")) > 5000
    for options in [], ["--json"], ["--latex"], ["--steps"]:
        diagonal = str(np.diag([1] * 5).tolist()).replace("1", "1e1000")
        assert "1" + "0" * 5000 in run_calculator("det", diagonal, *options)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["inverse", "1 2; 2 4"], "singular"),
        (["add", "1 2", "1 \x1bc"], "B: line 1, column 3"),
        (["transpose", "#DIV/0!,1\n2,3"], "'#DIV/0!' is not a number"),
        (["transpose", "1 000;2\n3 000;4"], "column 2: this space is ambiguous"),
        (["invert", "1"], "unknown operation"),
        (["rank", "missing.csv"], "file 'missing.csv' does not exist"),
        (["rank", "1", "--nope"], "--help"),
        (["power", "2", "1/2"], "exponent must be a single integer"),
        (["power", "2", "i"], "exponent must be a single integer"),
        (["inverse", "1 0; 2 0"], "column 2 is zero"),
        (["power", "1 2; 2 4", "-1"], "column 2 is a linear combination"),
        (["inverse", "1 i; i -1"], "within the rounding error of its entries: column"),
        (["cholesky", "1 2; 2 1"], "the pivot in row 2 is not positive"),
        (["eigh", "1 2; 3 4"], "row 2, column 1 is 3 and row 1, column 2 is 2"),
        (["cholesky", "i"], "row 1, column 1 is 0+1j, which is not real"),
        (["power", "1 0; 0 1e200", "2", "--float"], "row 2, column 2 overflows"),
        (["minor", "1 2; 3 4", "0", "1"], "a row from 1 to 2 and a column from 1 to 2"),
        (["minor", "1 2; 3 4"], "a row number and a column number"),
        (["solve", "1 2"], "two operands, or one such as"),
        (["solve", "1 | 2", "3"], "augmented matrix must be the only operand"),
        (["null_space", "1 2 | 0"], "augmented matrix must be the only operand"),
        (["add", "1 2", "1 | 2"], "B cannot be an augmented matrix"),
        (["solve", "1 2; 3 4", "1 2 3"], "B has 1 rows, but the matrix has 2"),
        (["det", "1", "2"], "takes one matrix, in quotes"),
        (["eig", "1 2"], "requires a square matrix"),
        (["gram_schmidt", "i"], "use qr"),
        (["eigenspaces", "i"], "requires real entries; use eig"),
        (["rank", "missing.mtx"], "does not exist"),
    ],
)
def test_error_message(arguments, message, run_calculator):
    assert message in run_calculator(*arguments)


def test_large_matrix_requires_float_option(run_calculator, tmp_path):
    path = str(tmp_path / "large.txt")
    np.savetxt(path, np.random.default_rng(0).normal(size=(120, 120)))

    assert "--float" in run_calculator("rank", path)
    assert run_calculator("rank", path, "--float") == "120\n"


def test_standard_input():
    process = run_python("-S", "-m", "purematrix", "trace", input="1,2\n3,4\n")

    assert process.stdout == "5\n"


@pytest.mark.parametrize("options", ["", "--latex", "--float", "--json"])
@pytest.mark.parametrize(
    "operation", "rank null_space eig eigvals gram_schmidt cofactor_expansion".split()
)
def test_steps_support_output_format(operation, options, capsys):
    status = cli.main([operation, "1 1; 1 0", "--steps", *options.split()])

    output = capsys.readouterr().out
    assert status == 0
    if options == "--json":
        assert json.loads(output)["steps"][-1]["kind"] == "result"
    assert ("\\begin{aligned}" in output) == (options == "--latex")


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["solve", "2 1 | 3; 1 1 | 2"], "[ 1 ]\n[ 1 ]"),
        (["solve", "1 1 | 1; 1 2 | 2; 1 3 | 3"], "[ 0 ]\n[ 1 ]"),
        (["solve", "1 1 | 1; 1 1 | 2"], "The system has no solution"),
        (["solve", "1 2 | 1; 2 4 | 2"], "x1 = 1 - 2 x2\n\nx = [ 1 ] + x2 [ -2 ]"),
        (["solve", "1 2 | 1 0"], "Add any linear combination of these"),
        (["solve", "1 i | 2; i -1 | 2i"], "x1 = (2+0j) + (0-1j) x2"),
        (["solve", "3 1 | 1", "--float"], "x1 = 0.333333 - 0.333333 x2"),
        (["lstsq", "1 | 1; 1 | 2"], "[ 3/2 ]"),
        (["rref", "1 2 | 3; 4 5 | 6"], "[ 1  0 | -1 ]\n[ 0  1 |  2 ]"),
        (["rref", "2 | 3", "--steps"], "[ 1 | 3/2 ]"),
        (["nullspace", "1 2; 3 4"], "only the zero vector"),
        (["column-space", "0 0"], "only the zero vector"),
        (["gram_schmidt", "0 0"], "only the zero vector"),
        (["gram_schmidt", "1; 1"], "orthonormal =\n[ sqrt(2)/2 ]"),
        (["minor", "1 2; 3 4", "1 2"], "3"),
        (["cofactor", "1 2; 3 4", "1", "2"], "-3"),
        (["cross", "1 0 0", "0 1 0"], "[ 0  0  1 ]"),
        (["slogdet", "0", "--latex"], "\\mathrm{logabsdet} = -\\infty"),
        (["conjugate_transpose", "-i,2"], "[ 0+1j ]\n[ 2+0j ]"),
        (["charpoly", "1/2 1; 3 4"], "= lambda^2 - 9/2 lambda - 1"),
        (["eigvals", "0 1 0; 0 0 1; 1 -3 3"], "lambda = 1\nlambda = 1\nlambda = 1"),
        (["eig", "0 1 0; 0 0 1; 1 -3 3"], "not diagonalizable"),
        (["eig", "0.9 0.5; 0.1 0.5"], "Multiplicity 1. Eigenvector:\n[ 5 ]\n[ 1 ]"),
        (["eig", "0 4; 3 0"], "lambda = -2*sqrt(3) ~ -3.4641"),
        (["eig", "1 -2; 2 1"], "lambda = 1 + 2i\n"),
        (["eig", "0 -1; 1 0"], "over the complex numbers"),
        (["eig", "0 1 0; 0 0 1; 2 0 0"], "lambda ~ 1.25992"),
        (["eig", "0 -i; i 0"], "values =\n[ -1+0j  1+0j ]"),
        (["eigenspaces", str(np.eye(12, k=1).tolist())], "Multiplicity 12"),
        (["power", "1 1; 0 1", "1e30"], "1" + "0" * 30),
        (["trace", SPARSE_BANNER + "2 2 1\n2 2 0.1"], "1/10"),
    ],
)
def test_output_contains(arguments, expected, capsys):
    assert cli.main(arguments) == 0
    assert expected in capsys.readouterr().out


def run_with_json(*arguments):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        assert cli.main([*arguments, "--json"]) == 0
    return json.loads(output.getvalue())


@given(random_generators, st.integers(1, 4), st.integers(1, 4))
def test_solve_matches_sympy(rng, m, n):
    rows = rng.integers(-1, 2, (m, n + 1)).tolist()
    A, b = sympy.Matrix(rows)[:, :n], sympy.Matrix(rows)[:, n]
    text = "; ".join(f"{' '.join(map(str, row[:n]))} | {row[n]}" for row in rows)

    document = run_with_json("solve", text)

    assert (document["result"] is None) == (A.rank() < A.row_join(b).rank())
    if document["result"] is not None:
        assert A * sympy.Matrix(document["result"]) == b
        family = sympy.Matrix(document.get("family", []))
        assert [family.col(k) for k in range(family.cols)] == A.nullspace()


@given(random_generators, st.integers(1, 2))
def test_exact_eigenvectors_have_no_denominator(rng, n):
    A = sympy.Matrix(rng.integers(-3, 4, (n, n)).tolist()) / 2

    document = run_with_json("eig", str(A.tolist()))

    assert list(document)[:2] == ["values", "vectors"]
    assert document["diagonalizable"] == A.is_diagonalizable()
    for space in document["eigenspaces"]:
        assert "/" not in str(space["basis"])
        assert "." not in str(space)


@pytest.mark.parametrize(
    ("operation", "size", "second_operand"),
    [
        ("determinant", 200, None),
        ("adjugate", 200, None),
        ("column_space", 200, None),
        ("gram_schmidt", 200, None),
        ("charpoly", 151, None),
        ("eigenspaces", 51, None),
        ("minor", 200, "1 1"),
        ("solve", 200, "1 " * 200),
        ("multiply", 800, SPARSE_BANNER + "800 800 0"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_exact_limit_is_in_message(operation, size, second_operand, run_calculator):
    operands = [f"{SPARSE_BANNER}{size} {size} 1\n1 1 1"]
    if second_operand:
        operands.append(second_operand)

    message = run_calculator(operation, *operands)

    assert "limited to" in message or "1e+13 bit operations" in message


def test_rank_deficient_pinv_has_lower_limit(run_calculator):
    rows = np.random.default_rng(0).integers(-99, 99, (20, 20))
    rows[:, -1] = rows[:, 0]
    decimals = "." + "3" * 600
    text = ";".join(" ".join(f"{x}{decimals}" for x in row) for row in rows)

    assert "use --float" in run_calculator("pinv", text)
    assert np.shape(run_with_json("pinv", text, "--float")["result"]) == (20, 20)


def test_power_with_long_result_is_rejected(run_calculator):
    rows = (np.arange(100).reshape(10, 10) / 100).tolist()

    assert "a result with entries of" in run_calculator("power", str(rows), "50000")


def test_startup_does_not_import_help_modules():
    process = run_python("-S", "-X", "importtime", "-m", "purematrix", "inv", "2")

    modules = {line.split("|")[-1].strip() for line in process.stderr.splitlines()}
    assert "argparse" in modules
    assert not modules & {"shutil", "textwrap"}


def test_help_lists_every_operation():
    words = run_python("-m", "purematrix", "--help").stdout.replace(",", " ").split()

    assert set(UNARY_OPERATIONS + BINARY_OPERATIONS) <= set(words)


def test_sqrtm_decides_rank_in_floats_above_exact_limit():
    rows = [[f"1/{10**900 + 20 * i + j}" for j in range(20)] for i in range(20)]
    rows[0][0] = "4"

    root = run_with_json("sqrtm", ";".join(map(" ".join, rows)))["result"]

    assert np.array_equal(root, np.diag([2] + [0] * 19))
