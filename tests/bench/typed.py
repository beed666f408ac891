"""How often does the wanted page come first, for queries as people type them?

    python3 -m tests.bench.typed ~/data

The folder holds astro/, cppdocs/ and aws/. The queries in typed-queries.tsv are model-written and
model-labelled: each answer was chosen before the query was tried.
"""

from __future__ import annotations

import os
import sys
from collections import Counter
from functools import cache
from pathlib import Path

from beyond import Folder, terminal


@terminal.command
def main() -> None:
    parser = terminal.Parser(__doc__)
    parser.add_argument("data", help="the folder that holds the collections")
    data, folder = parser.parse_args().data, cache(Folder)
    asked, first = Counter[str](), Counter[str]()
    rows = Path(__file__).with_name("typed-queries.tsv").read_text("utf-8").splitlines()[1:]
    for name, kind, query, answer in (row.split("\t") for row in rows):
        hits = folder(os.path.join(data, name)).search(query)
        ids = [hit.id for hit in hits]
        asked[kind] += 1
        if ids[:1] == [answer]:
            first[kind] += 1
        else:
            rank = ids.index(answer) + 1 if answer in ids else "none"
            print(f"{kind}: {query}: rank {rank}, under {ids[:1]}", *hits.notes)
    for kind, count in asked.items():
        print(f"{first[kind]:3} of {count:3} come first: {kind}")
    print(f"{sum(first.values()):3} of {len(rows):3} in all")


if __name__ == "__main__":
    sys.exit(main())
