"""Errors, notes and wording: the ground floor, which every other folder may import."""
