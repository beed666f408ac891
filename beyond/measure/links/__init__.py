"""Which post does a link lead to? The answer turns a folder's links into labelled queries.

addresses.py says where a site generator publishes each post, link_map.py follows a link to its
post, and drafting.py makes a query of each link's text.
"""
