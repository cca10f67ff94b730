"""Do the methods agree?"""
