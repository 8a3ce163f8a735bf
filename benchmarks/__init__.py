"""Side-by-side measurements. Run `python -m benchmarks [NAME]...` from the top of the repository."""
