"""The checks of conformance.py, in the subset of Python that MicroPython supports.

The reference values are exact, or come from NumPy, scikit-learn and statsmodels.
"""
