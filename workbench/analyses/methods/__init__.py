"""What does each method do?"""
