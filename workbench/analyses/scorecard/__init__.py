"""Which classes and points foretell an outcome?"""
