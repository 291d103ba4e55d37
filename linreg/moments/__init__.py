"""The sufficient statistics of least squares, computed in one pass over the rows."""
