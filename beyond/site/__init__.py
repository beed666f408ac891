"""The same, in a browser: how does a built site get a search that needs no server?

command.py runs three steps.

1. crawl.py turns the site's files into articles.
   Which files?             paths.py, and access.py for the site's own logins and robots.txt
   What does one page say?  reader.py: tree.py parses, hidden.py withholds, shown.py narrows, and
                            lines.py cuts it up, with rows.py and places.py
   What is its own?         content.py compares the pages of one language (languages.py): copies.py,
                            titles.py, lists.py and furniture.py. The result is in article.py.
2. pieces.py makes the index of them, in the small files of shelves.py, with cores.py.
3. output.py writes it, with rules.py's tables, box.py's files and the scripts.

browser/ is all that is shipped. It starts at search.js, and the box at box/ui.js.
"""
