"""One text's way through a network, stage by stage, with the real values."""
