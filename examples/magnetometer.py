"""Calibrate a magnetometer: fit an ellipsoid to its readings, and map it to a sphere.

A magnetometer that rotates in a constant field should trace a sphere around zero.
Magnetized parts nearby add an offset (hard iron), and other metal stretches the sphere
(soft iron). The readings m then satisfy m'Q m = 2 g'm + c, with a symmetric matrix Q.

Fixing the trace of Q at 3 makes this a linear regression of |m|^2 on eight features.
The readings are ints, so the sums are exact, and the heap does not grow with them.
"""

from math import cos, sin, sqrt

from linreg import LinearRegression
from purematrix import Matrix

READING_COUNT = 300
FIELD_COUNTS = 3000  # The field strength, in ADC counts.
HARD_IRON = [820, -1340, 415]
SOFT_IRON = Matrix([[1.1, 0.06, -0.04], [0.06, 0.9, 0.03], [-0.04, 0.03, 1.02]])
GOLDEN_ANGLE = 2.399963  # A spiral with this step covers a sphere evenly.


def simulate_readings():
    """Yield [x, y, z] in ADC counts, while the sensor turns in all directions."""
    for i in range(READING_COUNT):
        height = 1 - (2 * i + 1) / READING_COUNT
        radius = sqrt(1 - height * height)
        angle = GOLDEN_ANGLE * i
        direction = SOFT_IRON @ [radius * cos(angle), radius * sin(angle), height]
        reading = []
        for axis in range(3):
            noise = (3 * i + axis) * 37 % 17 - 8
            field = round(FIELD_COUNTS * direction[axis])
            reading.append(field + HARD_IRON[axis] + noise)
        yield reading


def fit_ellipsoid(readings):
    """Return the center and the matrix Q of the ellipsoid that fits `readings`."""
    model = LinearRegression()
    for x, y, z in readings:
        quadratic = [x * x - z * z, y * y - z * z, 2 * x * y, 2 * x * z, 2 * y * z]
        model.partial_fit([quadratic + [2 * x, 2 * y, 2 * z]], [x * x + y * y + z * z])
    xx, yy, xy, xz, yz = model.coef_[:5]
    Q = Matrix.identity(3) - Matrix([[xx, xy, xz], [xy, yy, yz], [xz, yz, -xx - yy]])
    return Q.solve(model.coef_[5:]), Q


def compute_correction(Q):
    """Return the square root of Q, scaled so that it preserves volume."""
    values, vectors = Q.eigh()
    geometric_mean = (values[0] * values[1] * values[2]) ** (1 / 3)
    gains = [sqrt(value / geometric_mean) for value in values]
    return vectors @ Matrix.diagonal(gains) @ vectors.T


def print_field_range(label, offset, correction):
    """Print the range of the field strength, which is constant if calibrated."""
    minimum = float("inf")
    maximum = 0.0
    for reading in simulate_readings():
        x, y, z = correction @ [count - zero for count, zero in zip(reading, offset)]
        strength = sqrt(x * x + y * y + z * z)
        minimum = min(minimum, strength)
        maximum = max(maximum, strength)
    print(f"field strength {label}: {round(minimum)} to {round(maximum)} counts")


center, Q = fit_ellipsoid(simulate_readings())
correction = compute_correction(Q)

print("hard-iron offset:", [round(count) for count in center])
print("soft-iron correction:")
for row in correction:
    print("%7.3f %7.3f %7.3f" % row)
print_field_range("before calibration", [0, 0, 0], Matrix.identity(3))
print_field_range("after calibration", center, correction)
