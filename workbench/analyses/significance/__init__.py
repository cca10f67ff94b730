"""Which objects really differ: tests of all pairs, and intervals for the ranks."""
