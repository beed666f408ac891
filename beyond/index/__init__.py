"""How is it kept current? By segments that never change, and a look at each file before a search.

    changes.py    notices an edit: it stamps each file, without reading it
    store.py      keeps one folder's segments in step with those stamps
    building.py   reads the files that no segment holds into new ones
    segments.py   writes and reads one segment
    reader.py     reads several as one index
    snapshot.py   is that index at one moment, with the way from a document back to its file

Three files know nothing of indexes. cache.py keeps things on disk and in memory. forks.py and
workers.py share a job among cores: the first for commands, the second for any program.
"""
