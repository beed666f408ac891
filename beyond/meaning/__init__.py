"""What if the words differ? Then compare embeddings, which lie close for texts that mean the same.

client.py asks a server for them, and vectors.py keeps them.
"""
