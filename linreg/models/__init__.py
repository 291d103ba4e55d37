"""The estimators. Each validates its parameters, and calls one solver."""
