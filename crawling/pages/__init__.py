"""One page of a run: reading it, judging it and seeing where it leads."""
