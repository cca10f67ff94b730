"""What do experts and outside rankings say?"""
