"""Which ranking foretells a real outcome?"""
