"""Standard errors, tests, intervals and influence for fitted models."""
