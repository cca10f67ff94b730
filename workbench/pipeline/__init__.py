"""Table + Study -> Problem -> rankings -> consensus."""
