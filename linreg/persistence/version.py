"""The identification of a saved model."""

FORMAT_NAME = "linreg"
FORMAT_VERSION = 2
