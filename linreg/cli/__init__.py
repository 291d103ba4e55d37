"""The `linreg` command. Requires CPython, and uses only the library's public names."""
