"""Who dominates whom?"""
