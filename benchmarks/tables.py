"""Markdown tables of measurements."""

import math

TIME_UNITS = [(1, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")]


def print_row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(title, text_columns, numeric_columns):
    """Print a heading and a table header; numeric columns are right-aligned."""
    print(f"\n### {title}\n")
    print_row(*text_columns, *numeric_columns)
    print("|" + "---|" * len(text_columns) + "--:|" * len(numeric_columns))


def print_comparison_header(title):
    numeric_columns = ["time", "baseline time", "speedup", "target"]
    print_header(title, ["operation", "baseline"], numeric_columns)


def print_comparison(operation, baseline_name, seconds, baseline_seconds, target=None):
    """Print both times and the speedup; mark a speedup below `target`."""
    speedup = baseline_seconds / seconds
    target_text = ""
    if target is not None:
        target_text = f"{target:.2g}"
        if speedup < target:
            target_text += " **missed**"
    print_row(
        operation,
        baseline_name,
        format_duration(seconds),
        format_duration(baseline_seconds),
        format_speedup(speedup),
        target_text,
    )


def format_duration(seconds):
    scale, unit = next(entry for entry in TIME_UNITS if seconds >= entry[0])
    value = seconds / scale
    if value >= 100:
        return f"{value:.0f} {unit}"
    return f"{value:.1f} {unit}"


def format_speedup(speedup):
    if speedup < 0.2:
        return f"{speedup:.2g}"
    # Truncate, so that 0.999 is not printed as 1.
    return f"{math.floor(speedup * 100) / 100:.3g}"
