"""The rules by which an answer is followed back through any network. explain/contributions.py uses them."""
