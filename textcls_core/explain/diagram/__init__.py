"""A model's diagram, like the figure in a paper. It needs only the model's name and options."""
