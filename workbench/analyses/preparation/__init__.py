"""What was done to the data before any method saw them?"""
