"""What a comparison is made of: the Problem, the registry of methods, and the results."""
