"""Scalar arithmetic: dtypes, conversions between floats and integers, and fractions."""
