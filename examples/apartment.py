"""Value an apartment by the normal equations, one matrix operation at a time."""

import gc
import time

from purematrix import Matrix

try:
    import tracemalloc
except ImportError:  # MicroPython and PyPy have no tracemalloc.
    tracemalloc = None
else:
    tracemalloc.start()
# MicroPython has no monotonic_ns, and CircuitPython has no time_ns.
get_time_ns = getattr(time, "monotonic_ns", None) or time.time_ns
start_time = get_time_ns()

FEATURE_NAMES = ["area", "rooms", "bathrooms", "floors"]
BIAS_INDEX = 4  # The column of ones. Its coefficient is not penalized.
X = Matrix(
    [
        [50, 3, 5, 10, 1],
        [80, 12, 2, 3, 1],
        [45, 5, 7, 20, 1],
        [60, 8, 4, 15, 1],
        [30, 1, 10, 40, 1],
    ]
)
y = Matrix([[60_000], [120_000], [55_000], [80_000], [30_000]])

Xt = X.transpose()
w = Xt.multiply(X).regularizedInverse(0.01, BIAS_INDEX).multiply(Xt.multiply(y))

for i, name in enumerate(FEATURE_NAMES):
    print(f"coefficient of {name}: {w.data[i][0]:.2f}")
print(f"bias: {w.data[BIAS_INDEX][0]:.2f}")

apartment = [60, 5, 4, 12]
price = Matrix([apartment + [1]]).multiply(w).data[0][0]
print(f"{apartment} is valued at ${round(price):,}")

elapsed_ms = (get_time_ns() - start_time) / 1e6
print(f"time: {elapsed_ms:.1f} ms")
if tracemalloc:
    _, peak_bytes = tracemalloc.get_traced_memory()
    print(f"memory: {peak_bytes // 1024} kB peak")
elif hasattr(gc, "mem_alloc"):  # MicroPython
    gc.collect()
    print(f"memory: {gc.mem_alloc() // 1024} kB of heap, including the library")
else:  # PyPy
    print("memory:", gc.get_stats().total_gc_memory)
