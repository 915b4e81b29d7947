"""The shops that the benchmarks crawl, all on loopback."""
