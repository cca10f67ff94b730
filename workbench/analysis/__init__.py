"""Plain functions of a Comparison."""
