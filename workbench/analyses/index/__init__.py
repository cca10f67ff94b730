"""What is an index made of, and does it hold together?"""
