"""What do the files look like that measuring reads and writes?

table.py splits rows and cells, for query_file.py (your own labels) and beir.py (a published
collection). trec.py has other engines' rankings. export.py writes both of those, and chart.py SVG.
"""
