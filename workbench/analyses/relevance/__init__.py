"""Which criteria drive a ranking?"""
