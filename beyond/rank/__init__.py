"""Which page comes first, and why?

ranker.py says what a search asks of a ranker. lecture.py is TF-IDF and BM25, and best.py the best
ranking. Each takes a Query (query.py), ranks what filters.py allows, and gives hits (hits.py).

The best ranking, in the order of docs/best.md:

    A page     words.py cuts it into tokens, and fields.py weighs them by where they stand.
    A query    wording.py cuts it into words, and readings.py gives each its readings: from
               forms.py, from unspaced.py for Japanese and the like, and from spelling.py for a
               typo. terms.py says what a reading is made of.
    A score    ranking.py adds up BM25F, and second_look.py the bonuses of the first few pages.
    A quote    sentences.py finds the sentence, and quotes.py marks it and cuts it to fit.
               wrapped.py finds its line in front matter.
"""
