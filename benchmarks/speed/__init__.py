"""Times every part through every interface, beside its peer. Run `python -m benchmarks.speed [PART ...]`."""
