"""Check every public feature against reference values, on any runtime, without pytest.

    python tests/runtimes/conformance.py TEMPORARY_FILE [--no-exec]

Models are saved to TEMPORARY_FILE. With --no-exec, exported source is not executed.
The checks are the `check_*` functions of the modules in checks/.
"""

import sys

SCRIPT_DIRECTORY = __file__.rpartition("/")[0] or "."
sys.path.append(SCRIPT_DIRECTORY)
sys.path.append(SCRIPT_DIRECTORY + "/../..")

from checks import (
    c_headers,
    curves,
    eigenspaces,
    formulas,
    glm,
    matrices,
    persistence,
    recursive,
    regression,
)
from checks.assertions import run_checks

from purematrix import kernels
from purematrix.runtime import HAS_COMPLEX

group_count = run_checks(matrices) + run_checks(regression) + run_checks(curves)
group_count += run_checks(formulas)
group_count += run_checks(eigenspaces)
group_count += run_checks(recursive) + run_checks(c_headers)
if HAS_COMPLEX:
    from checks import complex_matrices

    group_count += run_checks(complex_matrices)
group_count += run_checks(glm)
group_count += run_checks(
    persistence,
    model_path=sys.argv[1],
    fixture_directory=SCRIPT_DIRECTORY + "/../fixtures/format1",
    exec_allowed="--no-exec" not in sys.argv,
)
print(f"conformance: {group_count} groups passed with {kernels.MANTISSA}-bit mantissas")
