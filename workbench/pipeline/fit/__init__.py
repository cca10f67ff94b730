"""From the selected rows to the Problem: criteria, gaps, treatments and weights."""
