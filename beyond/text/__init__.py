"""Which files, and what do they say?"""
