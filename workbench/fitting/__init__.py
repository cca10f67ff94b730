"""What is fitted to arrays: weights, consensus orders, classes and scorecards."""
