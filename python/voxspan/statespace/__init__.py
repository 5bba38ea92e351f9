"""Linear Gaussian state-space models: filtering, identification and fitting."""
