"""`make chaos`: crawl while things die, and check that nothing is lost."""
