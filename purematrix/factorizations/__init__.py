"""The results of the factorizations: their named fields, and their solvers."""
