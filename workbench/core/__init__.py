"""The types that every other layer shares: errors, Study, Problem, the registry and results."""
