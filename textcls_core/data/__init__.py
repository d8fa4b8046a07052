"""Labelled texts: the corpus catalogue, files and splits."""
