"""What every subject stands on: argument checks, errors, extras, results, sharing, jobs and the estimator protocol."""
