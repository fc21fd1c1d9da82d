"""Speed and memory, each beside its floor or baseline from the same run. `python -m benchmarks --help`."""
