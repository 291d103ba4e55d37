"""Estimate position and velocity from noisy positions, with a Kalman filter."""

from purematrix import Matrix

DT = 0.5  # The sampling interval, in seconds.
F = Matrix([[1, DT], [0, 1]])  # The transition of the state (position, velocity).
H = Matrix([[1.0, 0.0]])  # The observation matrix: the sensor measures position.
# The covariances of the process noise and of the measurement noise.
Q = 0.001 * Matrix([[DT**3 / 3, DT**2 / 2], [DT**2 / 2, DT]])
R = Matrix([[0.25]])


def predict_state(x, P):
    """Return the state estimate `x` and its covariance `P`, advanced by DT."""
    return F @ x, F @ P @ F.T + Q


def update_state(x, P, measurement):
    """Return the state estimate `x` and its covariance `P`, given `measurement`."""
    innovation = Matrix.column([measurement]) - H @ x
    gain = P @ H.T @ (H @ P @ H.T + R).inverse()
    # The Joseph form of the update keeps P positive semidefinite.
    complement = Matrix.identity(2) - gain @ H
    covariance = complement @ P @ complement.T + gain @ R @ gain.T
    return x + gain @ innovation, covariance


x = Matrix.zeros(2, 1)
P = Matrix.diagonal([100, 100])
for k in range(1, 61):
    true_position = 3 + 2 * DT * k  # Starts at 3 m, with a velocity of 2 m/s.
    noise = (k * 37 % 17 - 8) / 10
    x, P = predict_state(x, P)
    x, P = update_state(x, P, true_position + noise)

for i, name in enumerate(["position", "velocity"]):
    standard_deviation = P[i, i] ** 0.5
    print(f"{name}: {x[i, 0]:.2f} +/- {standard_deviation:.2f}")
