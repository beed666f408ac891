"""Which files, and what do they say?

files.py lists a folder's posts, and asks git.py which of them a repository ignores. search.Post
reads one, and chooses its title. page.py then makes of it the Page that gets ranked and quoted:
front.py gives its tags and aliases, markdown.py what a reader sees of it and where its links lead,
and passages.py the places to cut it. width.py measures text for a terminal.
"""
