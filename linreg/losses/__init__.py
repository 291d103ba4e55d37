"""Loss objects for iteratively reweighted least squares (IRLS), one family per file."""
