"""Is it any good on my pages? This is all that evaluate.py, sweep.py and queries.py hand over.

sources.py turns a command's arguments into a collection.py: documents, and labelled queries.
study.py is one run of evaluate.py: it gathers systems.py, and report.py says how they did, from
scores.py, significance.py and misses.py. tuning.py serves sweep.py. Queries come from labelling.py
or from links/, and names.py finds the post that an answer means. formats/ has the files.

The scripts lend this package the lecture's `metrics` and query lists; it imports none of them.
"""
