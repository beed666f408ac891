"""How is it kept current? By immutable segments, and a look at every file before each search.

    changes.py    notices an edit: it stamps each file, without reading it
    store.py      keeps one folder's segments in step with those stamps
    building.py   reads the files that no segment holds, on every core
    schema.py     says what a ranker wants kept of a page
    segment.py    writes a segment's bytes, and reads them a row at a time
    reader.py     reads several segments as one index
    snapshot.py   is that index at one moment, with the way from a document back to its file

Beside them, cache.py has the folders that segments are saved in, and forks.py shares out a job.
"""
