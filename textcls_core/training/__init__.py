"""Fitting a model, and the folders in which background runs report."""
