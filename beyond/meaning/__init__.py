"""What if the words differ? Then compare embeddings, which lie close for texts that mean the same.

Start at hybrid.py, which adds a page's nearness to its keyword score. docs/hybrid.md teaches it.
The rest supplies the cosines, as nearness.py gives them: model.py keeps a model's vectors in step
with an index, by cutting pages into pieces.py, asking client.py for what vectors.py doesn't keep
yet, and making a sketch.py of each segment, which spares a search from reading every vector.

Nothing here prints, and a keyword search loads none of it.
"""
