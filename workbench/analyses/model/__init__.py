"""How does a later table score on a fixed model?"""
