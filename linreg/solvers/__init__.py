"""One algorithm per module: functions from moments or batches to a FitResult."""
