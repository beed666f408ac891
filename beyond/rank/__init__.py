"""Which page comes first, and why?"""
