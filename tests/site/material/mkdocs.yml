# The English posts in Material for MkDocs, whose instant navigation replaces the part of the page
# that holds our box.
site_name: Field notes
site_url: http://127.0.0.1/material/
docs_dir: ../../../content/en
theme: { name: material, custom_dir: theme, font: false, features: [navigation.instant] }
plugins: []
markdown_extensions: [{ toc: { permalink: true } }]
nav: [{ Sorting: algorithm-sorting.md }, { Dijkstra: algorithm-dijkstra.md }]
