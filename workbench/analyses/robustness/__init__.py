"""How sure is a rank?"""
