"""The `linreg` command as a process: memory, pipes, signals and the terminal."""

import contextlib
import json
import os
import random
import re
import select
import signal
import subprocess
import sys
import time

import pytest

import linreg
from tests.cli.linreg_command import fit_csv, get_fit_values
from tests.helpers.environment import ROOT, run_python

pytestmark = pytest.mark.usefixtures("temporary_working_directory")
requires_posix = pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals")

TIMEOUT_SECONDS = 120
PEAK_MEMORY_SCRIPT = """
import sys
from linreg.cli.main import main
main()
with open("/proc/self/status") as status:
    print(status.read(), file=sys.stderr)
"""
# A background job inherits an ignored SIGINT, and Python then installs no handler.
INTERRUPTIBLE_SCRIPT = """
import runpy, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
runpy.run_module("linreg", run_name="__main__")
"""


@contextlib.contextmanager
def start_command(*arguments, stderr):
    """Start the command with unbuffered pipes, and kill it if it outlives the block."""
    with subprocess.Popen(
        [sys.executable, "-c", INTERRUPTIBLE_SCRIPT, *arguments],
        cwd=ROOT,
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=stderr,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture
def pseudo_terminal():
    """The (controller, device) file descriptors of a pseudo-terminal."""
    controller, device = os.openpty()
    yield controller, device
    os.close(controller)
    os.close(device)


def write_rows_until(process, controller, is_done):
    """Write rows to `process` until `is_done(terminal_output)`; return that output."""
    # A pipe that is ready for writing accepts PIPE_BUF bytes without blocking.
    row = b"1,2\n"
    rows = row * (select.PIPE_BUF // len(row))
    deadline = time.monotonic() + TIMEOUT_SECONDS
    terminal_output = b""
    while not is_done(terminal_output):
        assert time.monotonic() < deadline, terminal_output
        readable, writable, _ = select.select([controller], [process.stdin], [], 1)
        if readable:
            terminal_output += os.read(controller, 10_000)
        if writable:
            with contextlib.suppress(BrokenPipeError):
                process.stdin.write(rows)
    return terminal_output


def read_pending_output(controller):
    output = b""
    while select.select([controller], [], [], 0)[0]:
        output += os.read(controller, 10_000)
    return output


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory from /proc")
def test_million_piped_rows_use_less_than_40_mb(tmp_path):
    generator = random.Random(0)
    header = "a,b,c,d,e,f,g,h,i,j,y\n"
    rows = ""
    for _ in range(10_000):
        rows += ",".join(f"{generator.gauss(5, 2):.5f}" for _ in range(11)) + "\n"
    _, *expected_coefficients = get_fit_values(fit_csv(header + rows, "y"))
    report_path = tmp_path / "report.html"
    arguments = ["fit", "-", "--target", "y", "--json", "--report", report_path]

    process = run_python(
        "-S",
        "-c",
        PEAK_MEMORY_SCRIPT,
        *arguments,
        input=header + rows * 100,
        timeout=5 * TIMEOUT_SECONDS,
    )

    peak_kilobytes = int(re.search(r"VmHWM:\s+(\d+)", process.stderr)[1])
    assert peak_kilobytes < 40_000
    fit_values = get_fit_values(json.loads(process.stdout))
    assert fit_values == pytest.approx([1_000_000, *expected_coefficients])
    assert report_path.stat().st_size < 150_000


@requires_posix
def test_closed_output_pipe_exits_silently(tmp_path):
    model_path = tmp_path / "model.json"
    linreg.save(linreg.LinearRegression().fit([0, 1], [0, 2]), model_path)

    with start_command("predict", model_path, "-", stderr=subprocess.PIPE) as process:
        process.stdout.close()
        _, stderr = process.communicate(b"x0\n" + b"1\n" * 50_000, TIMEOUT_SECONDS)

    assert process.returncode == 141
    assert stderr == b""


@requires_posix
def test_progress_is_shown_and_interrupt_exits_silently(pseudo_terminal):
    controller, device = pseudo_terminal

    with start_command("fit", "-", "--target", "y", stderr=device) as process:
        process.stdin.write(b"x,y\n")
        write_rows_until(process, controller, lambda output: b"rows read" in output)
        process.send_signal(signal.SIGINT)
        # Python defers a signal that arrives just before a blocking read until the
        # read returns, so the input must continue.
        output = write_rows_until(
            process, controller, lambda _: process.poll() is not None
        )

    assert process.returncode == 130
    assert b"Traceback" not in output + read_pending_output(controller)


def test_piped_predictions_are_utf_8(tmp_path):
    model_path = tmp_path / "model.json"
    linreg.save(linreg.LinearRegression().fit([0, 1], [0, 2]), model_path)

    process = subprocess.run(
        [sys.executable, "-m", "linreg", "predict", model_path, "-"],
        cwd=ROOT,
        env={**os.environ, "PYTHONIOENCODING": "cp1252"},
        input="city,x0\nŁódź,1\n".encode(),
        capture_output=True,
        timeout=TIMEOUT_SECONDS,
    )

    assert "Łódź,1,2.0" in process.stdout.decode()


def test_help_includes_examples():
    process = run_python("-m", "linreg", "fit", "--help", timeout=TIMEOUT_SECONDS)

    assert "examples:" in process.stdout


def test_version_is_printed():
    process = run_python("-m", "linreg", "--version", timeout=TIMEOUT_SECONDS)

    assert process.stdout == f"linreg {linreg.__version__}\n"
