"""Who rose, and who fell?"""
