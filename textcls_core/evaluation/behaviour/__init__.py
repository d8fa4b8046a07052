"""Behavioural tests, after CheckList (Ribeiro et al., 2020): what a model can do, and where it is unfair."""
