"""Print the tables of docs/figures.md: python benchmarks/run.py [SECTION...]"""

import argparse
import platform
import sys
from pathlib import Path

# Add the repository root to sys.path, so that this file runs without installation.
sys.path.insert(1, str(Path(__file__).resolve().parents[1]))

import accuracy
import boards
import control_loops
import curves
import growth
import matrices
import models
import processes
import recursive
import regression

SECTIONS = {
    "nist": accuracy.report_nist_digits,
    "peers": matrices.compare_with_peers,
    "nist-curves": curves.report_nist_digits,
    "curves": curves.compare_with_libraries,
    "fits": regression.compare_with_libraries,
    "models": models.compare_with_libraries,
    "recursive": recursive.compare_update,
    "recursive-stream": recursive.report_long_stream,
    "processes": processes.compare_processes,
    "board": boards.compare_product,
    "control-loops": control_loops.compare_with_loops,
    "numpy": matrices.compare_with_numpy,
    "matrix-loops": matrices.compare_with_loops,
    "regression-loops": regression.compare_with_loops,
    "heap": boards.report_memory_use,
    "growth": growth.report_growth,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "sections", nargs="*", choices=SECTIONS, help="the tables to print; default all"
    )
    section_names = parser.parse_args().sections or SECTIONS

    interpreter = f"{platform.python_implementation()} {platform.python_version()}"
    print(f"{interpreter} on {platform.machine()}")
    for name in section_names:
        SECTIONS[name]()


if __name__ == "__main__":
    main()
