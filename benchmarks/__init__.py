"""Speed, memory and the figures in docs/. Run `python -m benchmarks --help`."""
