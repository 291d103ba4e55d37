"""Calibrate a sensor from a stream of readings, and keep the model across restarts.

Usage: python3 -m examples.calibration [MODEL_PATH]

The first run fits and saves the model; later runs load it.
"""

import sys

import linreg

MODEL_PATH = sys.argv[1] if len(sys.argv) > 1 else "calibration.json"
START_TIMESTAMP = 1_800_000_000
SECONDS_PER_DAY = 86_400


def simulate_readings(reading_count):
    """Yield ([ADC count, timestamp in seconds], reference temperature in degrees).

    Timestamps are ints, because a 32-bit float would round them.
    """
    for i in range(reading_count):
        adc_count = 1000 + i * 389 % 2000
        elapsed_seconds = 60 * i
        drift = elapsed_seconds / 1_000_000
        noise = (i * 37 % 17 - 8) / 200
        temperature = adc_count / 40 - 20 + drift + noise
        yield [adc_count, START_TIMESTAMP + elapsed_seconds], temperature


try:
    model = linreg.load(MODEL_PATH)
    print("loaded", MODEL_PATH)
except OSError:  # MicroPython has no FileNotFoundError.
    model = linreg.LinearRegression()
    for row, temperature in simulate_readings(2000):
        model.partial_fit([row], [temperature])
    linreg.save(model, MODEL_PATH)
    print("calibrated and saved", MODEL_PATH)

gain, drift_per_second = model.coef_
drift_per_day = drift_per_second * SECONDS_PER_DAY
print(f"degrees per count: {gain:.4f}; drift per day: {drift_per_day:.3f}")
prediction = model.predict([[1800, START_TIMESTAMP + 120_000]])[0]
print(f"prediction for an ADC count of 1800: {prediction:.2f} degrees")
