"""Subspace trajectories and their classifier, as Tan, Rao and Daya Sagar (2007) define them."""
