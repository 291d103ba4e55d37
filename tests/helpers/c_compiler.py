"""Compiles and runs C programs that include exported headers."""

import shutil

from tests.helpers.environment import run_checked, skip_or_fail

WARNING_FLAGS = ["-Wall", "-Wextra", "-Werror", "-pedantic", "-Wshadow", "-Wconversion"]
C_COMMAND = ["cc", "-std=c99", *WARNING_FLAGS]
MAIN_TEMPLATE = """\
#include <stdio.h>
{includes}
int main(void)
{{
{statements}
    return 0;
}}
"""


def run_c_program(headers, statements, output_directory, command=C_COMMAND):
    """Return the output of a `main` with `statements`, after including `headers`."""
    includes = ""
    for index, header in enumerate(headers):
        (output_directory / f"model_{index}.h").write_text(header, encoding="ascii")
        includes += f'#include "model_{index}.h"\n'
    source = MAIN_TEMPLATE.format(includes=includes, statements="\n".join(statements))
    return compile_and_run(source, output_directory, command)


def compile_and_run(source, output_directory, command=C_COMMAND):
    """Return the output of the program `source`, which must compile."""
    if not shutil.which(command[0]):
        skip_or_fail(f"{command[0]} is not installed")
    (output_directory / "main.c").write_text(source, encoding="ascii")
    run_checked(*command, "main.c", "-o", "main", "-lm", cwd=output_directory)
    return run_checked(output_directory / "main", cwd=output_directory)


def format_print(expression):
    """Return a statement that prints a numeric `expression` on its own line."""
    return f'printf("%.17g\\n", (double)({expression}));'


def evaluate_c(headers, expressions, output_directory):
    """Return the value of each numeric expression."""
    output = run_c_program(headers, map(format_print, expressions), output_directory)
    return list(map(float, output.split()))
