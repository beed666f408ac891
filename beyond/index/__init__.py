"""How is the index kept current?"""
