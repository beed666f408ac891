import random
import unicodedata
import unittest

import search
from search import Index, tok_bigram, tok_space, tok_stem
from tests import reference


def random_texts(alphabet):
    rng = random.Random(1)
    return ("".join(rng.choices(alphabet, k=rng.choice([3, 20, 300]))) for _ in range(600))


class Bigram(unittest.TestCase):
    def test_equals_the_lecture_on_its_alphabets(self):
        for text in random_texts("aZ09_ \n\t.-'#、。「…“—あがバー・後方参照ｶﾞＡ１①캐시를　"):
            self.assertEqual(tok_bigram(text), reference.tok_bigram(text), text)
            self.assertEqual(tok_space(text), reference.tok_space(text))

    def test_the_ascii_short_cut_changes_nothing(self):
        for text in random_texts("aZ9_ .,\n\x1c\xa0é\u0301ßİжकि我々แมว😀\u200d\ud800"):
            plain = search.nfkc(text).translate(search.FOLDING)
            self.assertEqual(search.fold(text).split(), plain.split(), ascii(text))

    def test_normalizing_in_pieces_changes_nothing(self):
        text = "re\u0301sume\u0301 ハ\u3099グ。" * 999
        self.assertEqual(search.normal("NFC", text), unicodedata.normalize("NFC", text))

    def test_no_letter_is_dropped(self):
        for code in range(0x80, 0x20100, 7):
            if unicodedata.category(chr(code)) in ("Ll", "Lu", "Lo"):
                kept = (
                    tok_bigram(chr(code)) or not unicodedata.normalize("NFKC", chr(code)).isalpha()
                )
                self.assertTrue(kept, hex(code))

    def test_scripts(self):
        for text, tokens in {
            "Résumé Łódź Straße İstanbul Việt": "resume lodz strasse istanbul viet",
            "re\u0301sume\u0301 hy\xadphen": "resume hyphen",
            "Настройка, й; ΟΔΟΣ οδος": "настройка й οδοσ οδοσ",
            "यह किताब है।": "यह किताब है",
            "バグ ハグ ハ\u3099グ": "バグ ハグ バグ",
            "我々は 𠮷野家": "我々 々は 𠮷野 野家",
            "แมวดำ": "แม มว วด ดํ ํา",
            "ok ⚠️ go 1️⃣": "ok go 1",
            "ℹ️Warning Ⓜ️Metro": "i warning m metro",
            "Acme™ Einstein¹ 1905²³ km² CO₂ 1½": "acme tm einstein 1 1905 23 km2 co2 1 1 2",
            "Queue\u200bReader a\u2060b": "queuereader ab",
            "θάλασσα Ёлка мой œuf": "θαλασσα елка мой oeuf",
            "مَدْرَسَةٍ إعـدادات کتاب לֶחֶם": "مدرسه اعدادات كتاب לחם",
        }.items():
            self.assertEqual(tok_bigram(text), tokens.split())


class LoneCharacters(unittest.TestCase):
    index = Index(
        {"a": "秘密鍵を保存", "b": "合鍵", "c": "鍵", "d": "락을 解除 React", "e": "鍵穴と鍵"}
    )

    def found(self, query):
        self.assertEqual(dict(self.index.bm25(query)).keys(), dict(self.index.tfidf(query)).keys())
        return sorted(dict(self.index.bm25(query)))

    def test_match_anywhere_in_a_run(self):
        self.assertEqual(self.found("鍵"), ["a", "b", "c", "e"])
        self.assertEqual(self.found("락"), ["d"])
        self.assertEqual(self.found("React 鍵"), ["a", "b", "c", "d", "e"])
        self.assertEqual(self.found("猫"), [])

    def test_are_counted_once_inside_a_run(self):
        [(term, counts)] = self.index.look_up("鍵")
        self.assertEqual((term, counts[0], counts[4]), ("*鍵*", 1, 1))

    def test_a_kanji_typed_as_a_word_matches_among_other_words(self):
        self.assertEqual(self.found("鍵 解除"), ["a", "b", "c", "d", "e"])

    def test_sentences_rank_as_in_the_lecture(self):
        self.assertEqual(self.found("1鍵 解除"), ["c", "d"])
        self.assertEqual(self.found("락 保存"), ["a"])

    def test_only_where_the_tokenizer_cuts_pairs(self):
        docs = {"a": "秘密鍵を保存", "b": "合鍵", "c": "other"}
        self.assertEqual(Index(docs, tok_space).bm25("鍵"), [])
        wrapped = Index(docs, lambda text: tok_bigram(text))
        wrapped.cuts_pairs = True
        self.assertEqual(wrapped.bm25("鍵"), Index(docs).bm25("鍵"))


class Stem(unittest.TestCase):
    def test_word_forms_meet(self):
        for forms in [
            "redirect redirects redirected redirecting",
            "query queries queried",
            "cache caches cached caching",
            "run runs running",
            "use uses used using",
            "class classes",
        ]:
            self.assertEqual(len({tok_stem(word)[0] for word in forms.split()}), 1, forms)

    def test_different_words_stay_apart(self):
        for words in ["note not", "string str", "C C++ C#", "transform transfer", "for if not"]:
            firsts = [tok_stem(word)[0] for word in words.split()]
            self.assertEqual(len(set(firsts)), len(firsts), words)

    def test_the_exact_thing_wins_and_its_relatives_follow(self):
        for query, best, relative in [
            ("max_retry_count", "max_retry_count", "count the retry max"),
            ("getRetryDelay", "getRetryDelay", "getRetryCount"),
            ("retry", "retry", "HTTPRetryPolicy"),
            ("3.11", "python 3.11.7", "python 11.3"),
            ("utf8", "utf-8", "utf16"),
            ("configuration", "configuration", "configure"),
            ("настройка", "настройка", "настройки"),
            ("락을", "락을 해제", "락 해제"),
            ("秘密鍵", "秘密鍵", "合鍵"),
        ]:
            index = Index({"relative": relative, "best": best, "other": "filler"}, tok_stem)
            self.assertEqual([name for name, _ in index.bm25(query)], ["best", "relative"], query)
