"""Speed, memory and accuracy, measured on public data. Run `python -m benchmarks --help`."""
