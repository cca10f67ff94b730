"""Who is selected, or in which band, and which cases are close?"""
