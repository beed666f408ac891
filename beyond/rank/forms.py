"""The readings of a word, a prefix or a compound, in the scripts that are written with spaces."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from .. import search
from ..index.reader import IndexReader
from .query import folded
from .terms import Holding, Reading, Term, look_up, most_held, term_of, with_all, with_any
from .wording import SMALL_WORDS
from .words import parts_of, shared_start, tok_words, typed_words

# What one mention is worth, where a mention of the word as typed is worth 1
OTHER_FORM = 0.75  # caches for caching, and configure for configuration
ALIKE = 0.25  # transport for transplant: it starts alike, and may or may not be related

# What a reading is worth, where the word as typed is worth 1
IN_PARTS = 0.75  # tool and list, apart, for tool-list
STARTS_ALIKE = 0.5

# Two long words are relatives if they differ only in such endings. Outside ASCII, any short one.
ENGLISH_ENDING = (
    ".{0,2}|(?:i?[cz]?at|i?t|i[sz]|u)?"
    "(?:ion|ive|[eo]r|ing|ed?|ment|[ae]n(?:ce|t)|[ai]b(?:le|il)|al|ic|ar|ous|ness|ful|is[mt])?"
    "(?:al)?(?:ly|ity|ities|s)?"
)
OTHER_ENDING = ".{0,4}"
NOUN_IN_U = "^[a-z]+[b-df-hj-np-tv-z]us?$"  # menu, menus, gpu and gpus
SHORT_PLURAL = "^[A-Z]{2}s$"  # only its capitals tell VMs from dns
DATE = r"^(\d{4})[-./]?(\d\d?)[-./]?(\d\d?)$"
LONGEST_SPLIT = 30  # letters


def is_code(word: str) -> bool:
    """Is it a number or an error code? One digit off is another thing, not another form."""
    return any(map(str.isdigit, word))


def is_compound(core: str) -> bool:
    """Is it an identifier with parts, or several words joined by punctuation?"""
    return (
        len(typed_words(core.replace("’", "'"))) > 1 or core.isascii() and len(tok_words(core)) > 1
    )


def same_stem(index: IndexReader, word: str) -> dict[str, float]:
    """{form: worth} for the word and its inflections."""
    stem, others = search.stem(word), []
    is_bare_stem = stem == word and word.endswith("i") and word not in index.postings  # as vari is
    if len(word) >= 3 and word.isalpha() and not is_bare_stem:
        near = index.postings.starting(stem[:-1] if stem[-1] in "ei" else stem)
        others = [w for w in near if len(w) <= len(stem) + 5 and search.stem(w) == stem]
        if search.regex(NOUN_IN_U).match(word):  # the stemmer leaves the s of menus, as of status
            others += [word.removesuffix("s"), word.removesuffix("s") + "s"]
        if "\u0600" <= word[0] <= "\u06ff":  # Arabic joins its article to the word
            others += ["ال" + word, word.removeprefix("ال")]
    return {**dict.fromkeys(others, OTHER_FORM), word: 1}


def is_plural_of(plural: str, word: str) -> bool:
    return plural in (word + "s", word + "es", word[:-1] + "ies")


def starting_alike(index: IndexReader, word: str) -> list[str]:
    """The words that share a long word's first letters: six of them, or five outside ASCII."""
    stem, letters = search.stem(word), 6 if word.isascii() else 5
    if len(stem) < letters or is_code(word) or "_" in word:
        return []
    return [other for other in index.postings.starting(stem[:letters]) if "_" not in other]


def are_relatives(a: str, b: str) -> bool:
    """Do two words that start alike differ only in their endings? default and defaultdict don't."""
    is_ending = search.regex(ENGLISH_ENDING if a.isascii() else OTHER_ENDING).fullmatch
    shared = shared_start(a, b)
    cuts = range(max(5, shared - 3), shared + 1)
    return any(is_ending(b[cut:]) and is_ending(a[cut:]) for cut in cuts)


def spaced(index: IndexReader, word: str) -> Iterator[str]:
    """The rows that may have a word's letters, with a space or a mark: front matter, 12,500."""
    if word.isascii() and word.isdigit():
        if 4 <= len(word) <= 15:
            yield f"{int(word):,}".replace(",", " ")
        yield from date_rows(word)
    elif 4 <= len(word) <= LONGEST_SPLIT:
        is_known = word in index.postings
        may_be_half_typed = not is_known and bool(index.postings.starting(word))
        least = 3 if may_be_half_typed else 1  # therm is hardly "the rm"
        for cut in range(least, len(word) - (1 if is_known else least - 1)):
            if not (is_known and word[:cut] in SMALL_WORDS):  # format is not "for mat"
                yield f"{word[:cut]} {word[cut:]}"


def date_rows(text: str) -> list[str]:
    """2024 05 03 and 2024 5 3, if the text is that date."""
    if len(text) < 8 or not (date := search.regex(DATE).match(text)):
        return []
    year, month, day = map(int, date.groups())
    return [f"{year} {month:02} {day:02}", f"{year} {month} {day}"]


def as_typed(index: IndexReader, term: Term, holders: search.Counts) -> Term:
    """The term for the pages that hold its word as typed, which is rarer than all its forms.

    Its idf is halfway between the two: a rare inflection of a common word is no rare subject.
    """
    own = search.idf(len(holders), index.N)
    return term._replace(df=len(holders), idf=(own + term.idf) / 2)


def of_a_word(index: IndexReader, core: str, joined: Sequence[str] = ()) -> list[Reading]:
    """As typed; in another form or spelling; or, failing those, a word that starts alike."""
    word, typed = tok_words(core)[0], tok_words(core)[-1]  # they differ if accents were typed
    holders, alike = index.postings.counts(typed), starting_alike(index, word)
    inflections = same_stem(index, word)
    if search.regex(SHORT_PLURAL).match(core):
        inflections[word[:-1]] = OTHER_FORM
    worths = {other: OTHER_FORM for other in alike if are_relatives(word, other)}
    if not any(form in index.postings for form in inflections) and index.postings.starting(word):
        worths = {}  # troublesh is half typed, and no relative of trouble
    worths |= inflections | dict.fromkeys([*spaced(index, word), *joined], 1.0)
    worths |= {word: OTHER_FORM, typed: 1}
    forms = look_up(index, worths, skipped=holders)
    term = term_of(index, word, forms)
    readings = [
        Reading("as typed", 1, [as_typed(index, term, holders)], holders),
        Reading("another form", 1, [term], term.counts),
    ]
    if strangers := {other: ALIKE for other in alike if other not in worths}:
        wide = term_of(index, word, forms + look_up(index, strangers))
        readings.append(Reading("starts alike", STARTS_ALIKE, [wide], wide.counts, Holding.TRACE))
    return readings


def of_a_prefix(index: IndexReader, start: str) -> list[Reading]:
    """All the words that start with it, as one term."""
    worths = {**dict.fromkeys(index.postings.starting(start), OTHER_FORM), start: 1}
    term = term_of(index, start + "*", look_up(index, worths))
    return [Reading("completed", 1, [term], term.counts)]


def rows_for(index: IndexReader, core: str) -> dict[str, float]:
    """{row: worth} for a compound's parts in their order: python3.11 may be written Python 3.11."""
    names = typed_words(core.replace("’", "'"))
    parts = [p for name in names for p in (parts_of(name) if name.isascii() else tok_words(name))]
    if len(parts) < 2:
        return {}
    *start, last = parts
    rows = {
        " ".join([*start, form]): worth
        for form, worth in same_stem(index, last).items()
        if form == last or is_plural_of(form, last) or is_plural_of(last, form)
    }
    if len(names) > 1:
        rows[" ".join(tok_words(core))] = 1
    return rows | dict.fromkeys(date_rows(core), 1)


def of_a_compound(index: IndexReader, core: str) -> list[Reading]:
    """The whole, in its order; the same letters, spelt another way; and only then its parts."""
    words = folded(core).split()
    is_identifier, letters = len(words) == 1, "".join(words).replace("_", "")
    names = [token for token in tok_words(core) if [token] != words]
    is_number = letters.isdigit()

    holders = index.postings.counts(words[0]) if is_identifier else {}
    worths = rows_for(index, core)
    joined: dict[str, float] = {}
    if worths and (not is_number or len(letters) > 3 and "." not in core and ":" not in core):
        joined = same_stem(index, letters)  # K4 for K-4, but not 311 for 3.11
    if is_identifier:
        worths[words[0]] = 1
    whole = term_of(index, core.lower(), look_up(index, joined | worths, skipped=holders))
    if is_identifier:
        joined = {}  # but a page with email has both parts of e-mail
    parts = [
        term_of(index, name, look_up(index, same_stem(index, name) | joined))
        for name in dict.fromkeys(names)
        if name not in SMALL_WORDS
    ]
    if not is_identifier:  # "boundary-layer" says little more than its rarer part does
        rarest = max((part.idf for part in parts if part.counts), default=0.0)
        whole = whole._replace(idf=max(whole.idf - rarest, 0.0))
    readings = [
        Reading("as typed", 1, [as_typed(index, whole, holders), *parts], holders),
        Reading("whole", 1, [whole, *parts], whole.counts),
    ]
    if parts:
        # 2024-03-05 is not 2024-05-03, nor is CS8509 CS8508, nor Rust RUST_BACKTRACE.
        parts_will_do = not is_number and not (is_identifier and (whole.counts or is_code(letters)))
        if parts_will_do:
            pages = with_all(part.counts for part in parts)
            readings.append(Reading("all its parts", IN_PARTS, parts, pages, Holding.PARTS))
        is_all_there_is = parts_will_do and not most_held(readings) and not is_code(letters)
        holding = Holding.PARTS if is_all_there_is else Holding.TRACE
        readings.append(Reading("some parts", IN_PARTS, parts, with_any(parts), holding))
    return readings
