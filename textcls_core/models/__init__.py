"""The networks, one file per paper, and the registry that names them."""
