"""Compile feature sets to .mpy files, for a board's lib directory.

Run it from the repository root:

    python3 -m tools.build_mpy fit persistence --output build/board
"""

import argparse
import math
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from tools.generate_package_json import FEATURE_SETS, ROOT, list_feature_files

FLASH_BLOCK_KB = 4


def remove_type_checking_code(source):
    """Make `if TYPE_CHECKING:` a constant, so that the compiler drops its body."""
    return re.sub(r"(?m)^( *if )TYPE_CHECKING:", r"\1False:", source)


def get_module_name(path):
    """Return the dotted name, which the board holds anyway; a path would take heap."""
    return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def compile_files(paths, output_directory, compiler, *, keep_line_numbers=False):
    """Compile the repository's `paths`; return the paths of the .mpy files.

    Raises CalledProcessError if the `compiler`, mpy-cross, rejects a file.
    """
    optimization = "-O0" if keep_line_numbers else "-O3"
    output_paths = []
    for path in paths:
        output_path = (output_directory / path).with_suffix(".mpy")
        output_path.parent.mkdir(parents=True, exist_ok=True)
        source = remove_type_checking_code((ROOT / path).read_text(encoding="utf-8"))
        source_name = path if keep_line_numbers else get_module_name(path)
        command = [compiler, optimization, "-s", source_name, "-o", output_path, "-"]
        subprocess.run(command, input=source.encode(), check=True)
        output_paths.append(output_path)
    return output_paths


def measure_flash_kb(paths):
    """Return the space that the files take, with each rounded up to whole blocks."""
    block_bytes = FLASH_BLOCK_KB * 1024
    block_count = sum(math.ceil(path.stat().st_size / block_bytes) for path in paths)
    return block_count * FLASH_BLOCK_KB


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("feature_sets", nargs="+", choices=FEATURE_SETS)
    parser.add_argument(
        "--output",
        type=Path,
        default=Path("build/board"),
        help="the output directory; other files in it remain (default: %(default)s)",
    )
    parser.add_argument(
        "--mpy-cross",
        default=os.environ.get("MPY_CROSS", "mpy-cross"),
        help="the compiler for the board's firmware (default: $MPY_CROSS or mpy-cross)",
    )
    parser.add_argument(
        "--line-numbers",
        action="store_true",
        help="keep line numbers for tracebacks, which takes more heap",
    )
    arguments = parser.parse_args()
    if not shutil.which(arguments.mpy_cross):
        parser.error(f"{arguments.mpy_cross} was not found; specify --mpy-cross")
    return arguments


def main():
    arguments = parse_arguments()
    try:
        paths = compile_files(
            list_feature_files(arguments.feature_sets),
            arguments.output,
            arguments.mpy_cross,
            keep_line_numbers=arguments.line_numbers,
        )
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
    flash_kb = measure_flash_kb(paths)
    print(f"{arguments.output}: {len(paths)} files, {flash_kb} kB of flash")


if __name__ == "__main__":
    main()
