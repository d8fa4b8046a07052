"""Programs that measure accuracy, time and memory: `python -m benchmarks --help`."""
