"""Our code timed beside the usual way of writing it: `python -m benchmarks --help`."""
