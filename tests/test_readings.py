"""How the best ranking reads a query: what makes a hit, what comes first, and what a hit lacks."""

import json
import unittest
from itertools import product
from unittest import mock

from beyond import Folder, command
from beyond.rank import query, readings
from beyond.rank.ranking import PageIndex
from beyond.text.page import Page
from tests.support import FolderTest, call

# (query, the hits in their order, pages that are no hits). "Title | text" gives a page a title.
CASES = [
    # A word
    ("defaultdict", ["a defaultdict"], ["Default | the default"]),
    ("kidney transplant", ["a kidney transplant", "Transport | a kidney"], ["transport"]),
    ("configure", ["configure", "configuration"], ["confident"]),
    ("настройка", ["настройка", "настройки"], []),
    ("troublesh", ["troubleshooting"], ["trouble"]),
    ("therm", ["thermal"], ["the rm"]),
    ("cats", ["cat"], ["catsup"]),
    ("GPUs", ["two GPUs", "one GPU"], ["gp"]),
    ("menu", ["a menu", "two menus"], ["men"]),
    ("VMs", ["two VMs", "one VM"], []),
    ("dns", ["dns"], ["a dn"]),
    ("configuration", ["a config file"], ["a con"]),
    # The same letters
    ("wifi", ["Wi-Fi | the Wi-Fi code", "cafe wifi"], ["fi wi"]),
    ("e-mail", ["send email now", "mail to e"], ["mail"]),
    ("frontmatter", ["Front matter | x", "frontmatter"], ["matter in front"]),
    ("front matter", ["Frontmatter | x", "matter in front"], []),
    ("12500", ["cost 12,500"], ["500 or 12"]),
    ("12,500", ["cost 12500"], ["500 or 12"]),
    ("format", ["format"], ["for mat"]),
    # A compound
    ("2024-05-03", ["on 2024/05/03"], ["on 2024-03-05"]),
    ("3.11", ["3.11.7"], ["11.3", "311"]),
    ("tool-list", ["run tool-list now", "Packing list | a tool"], ["a list"]),
    ("RUST_BACKTRACE", ["set RUST_BACKTRACE", "a rust backtrace"], ["backtrace of rust"]),
    ("max_retry", ["maxRetry"], ["retry"]),
    ("utf8", ["UTF-8"], ["utf 16 or 8"]),
    ("CS8508", [], ["CS8509 8508"]),
    ("2.4.1", ["released v2.4.1"], ["1.4.2"]),
    ("v18.2", ["Node 18.2"], ["2.18"]),
    ("python3.11", ["Python 3.11"], ["Python 11"]),
    ("2.5 GHz", ["at 2.5GHz"], ["5.2"]),
    ("2024-5-3", ["at 2024-05-03T10:00Z"], ["2024-03-05"]),
    ("20240503", ["2024-05-03"], ["2024-03-05"]),
    ("code-block", ["some code-blocks here", "block of code"], ["code"]),
    ("max_retries", ["max_retry"], ["max"]),
    ("spring.datasorce.url", ["use spring.datasource.url", "url spring"], []),
    ("/home/u/src/main/app.py", ["see src/main/app.py for it", "src/app/main.py"], []),
    # Without spaces
    ("読込み", ["読み込みが遅い"], ["読書"]),
    ("申し込み", ["申込はこちら"], ["申請"]),
    ("만들다", ["파일을 만들었다"], ["만두"]),
    ("먹다", ["밥을 먹었다"], ["먹이"]),
    ("가을", [], ["가 나 다"]),
    ("고양이", ["고양이를 본다"], ["고양시에 산다"]),
    ("ラーメン", [], ["エラーをメンバーに送る"]),
    ("京都", ["京都の寺を歩く", "東京都の条例"], ["都と京"]),
    ("焼き鳥", ["焼き鳥を食べる"], ["焼き魚と鳥"]),
    ("機械学習", ["機械学習とは", "機械に学習させる"], ["機械の機能"]),
    ("古いデータ", ["古いデータ", "データが古くなる"], ["中古"]),
    ("サーバー", ["サーバを止める"], ["サービス"]),
    ("うどんの作り方", ["うどんを打つ"], ["これの作品"]),
    ("如何配置数据库", ["配置数据库", "数据库的配置"], ["如何安装数据"]),
    ("怎么备份旧照片", ["每天备份"], ["旧的设备"]),
    ("MySQLのAPI", ["APIとMySQL"], ["GoのHTTP"]),
    ("API를", ["API가"], ["PDF를"]),
    ("날씨", [], ["날짜와 글씨"]),
    ("서버가", ["서버를 끈다"], ["서비스가"]),
    ("결과", ["결과를 본다"], ["결을 본다"]),
    ("힙정렬", ["힙 정렬 | 힙 정렬은", "힙정렬 숙제"], ["정렬과 힙"]),
    # Wording
    ("how do I rotate keys?", ["rotate the keys"], ["How do I | how do I join"]),
    ("why doesn't it start", ["start"], ["it doesn't"]),
    ("don't", ["don't panic"], ["do not go"]),
    ("can't log in", ["I can't log in", "you can log in"], []),
    ("the otter’s den", ["an otter den"], ["it's the"]),
    ("notes from team meeting held 2024-05-03", ["2024-05-03 dentist"], ["2024-03-05"]),
    ("to be or not to be", ["to be or not to be"], ["bee"]),
    ("for", ["the for loop"], ["while"]),
    ("PDF 어떻게 하나요", ["PDF를 넣는다"], ["어떻게 하나요"]),
    ("2024-05-03 12:30:01 /srv/app/db.py pool is exhausted", ["pool exhausted"], ["2024-05-03"]),
    ("lunch 2024-05-03", ["2024-05-03", "lunch"], []),
]


def page(text):
    title, _, body = text.rpartition(" | ")
    return Page(title or "t", body)


class Readings(unittest.TestCase):
    def test_the_hits_and_their_order(self):
        for asked, hits, others in CASES:
            with self.subTest(asked):
                index = PageIndex({text: page(text) for text in [*hits, *others, "filler"]})
                self.assertEqual([name for name, _ in index.rank(asked)], hits)

    def test_a_repeated_word_is_read_once(self):
        index = PageIndex({"a": page("pool exhausted"), "b": page("other")})
        with mock.patch.object(readings, "read_word", wraps=readings.read_word) as read:
            many = index.rank("Pool exhuasted. " * 300)
        self.assertEqual((read.call_count, many), (2, index.rank("pool exhuasted")))


class WhatIsSaid(FolderTest):
    def setUp(self):
        super().setUp()
        self.write({"a.md": "Rotating keys by --force", "b.md": "keys, K and 4", "c.md": "K-4"})

    def test_a_hit_says_which_words_it_lacks(self):
        asked = "how do I Rotate keys --force K-4 zzzz"
        lacks = {hit["id"]: hit["lacks"] for hit in self.best(asked)}
        self.assertEqual(lacks["a"], ["K-4", "zzzz"])
        self.assertEqual(lacks["b"], ["Rotate", "--force", "K-4", "zzzz"])
        self.assertIn("  lacks: K-4, zzzz\n", call(command, self.posts, asked).out)
        self.assertNotIn("lacks", call(command, self.posts, "keys").out)
        self.assertNotIn("lacks", self.hits("keys zzzz")[0])

    def test_an_unknown_word_is_named_in_any_script(self):
        for word in "zzzz", "ラーメン", "날씨", "2024-05-03":
            self.assertEqual(Folder(self.posts).search(word).notes, [f"no page holds {word!r}"])
        notes = Folder(self.posts).search(" ".join(f"x{n}" for n in range(100, 120))).notes
        self.assertEqual((len(notes), notes[-1]), (9, "nor 12 more of the query's words"))

    def test_a_clause_that_shares_one_word_says_which(self):
        self.write({"d.md": "每天备份"})
        hits = Folder(self.posts).search("备份旧照片")
        self.assertEqual([(hit.id, hit.lacks) for hit in hits], [("d", ["备份旧照片"])])
        self.assertEqual(hits.notes, ["no page holds '备份旧照片'; searched for '备份'"])

    def test_other_engines_syntax_stays_text_and_gets_a_note(self):
        for asked, option in ("keys -rotating", "--not rotating"), ("keys tag:k", "--tag k"):
            answer = json.loads(call(command, self.posts, asked, "--json").out)
            self.assertIn(option, answer["notes"][-1])
            self.assertIn("a", [hit["id"] for hit in answer["best"]])
        self.write({"d.md": "gcc -Wall"})
        self.assertEqual(Folder(self.posts).search("gcc -Wall").notes, [])

    def test_the_shares_add_up_for_every_reading(self):
        for n, (asked, hits, others) in enumerate(CASES):
            texts = {
                f"{n}/{i}.md": "# " + t.replace(" | ", "\n") for i, t in enumerate(hits + others)
            }
            self.write(texts)
            for hit in Folder(self.posts / str(n), cache=False).search(asked, explain=True):
                self.assertAlmostEqual(
                    sum(share.score for share in hit.terms), hit.score, msg=asked
                )

    def test_quotation_marks_in_a_pasted_error_need_not_hide_its_page(self):
        hits = Folder(self.posts).search('error 7: rotating keys of "my-vault" failed at once')
        self.assertEqual(hits[0].id, "a")
        self.assertIn("searched without the quotes", hits.notes[-1])
        self.assertEqual(Folder(self.posts).search('rotating keys "my-vault"'), [])

    def test_a_query_has_a_limit(self):
        self.assertError(call(command, self.posts, "k " * query.LONGEST_QUERY), "100,000")


class Quotes(FolderTest):
    def quote(self, text, asked):
        self.write({"a.md": text, "b.md": "other"})
        hit = self.best("--", asked)[0]
        return hit["line"], hit["snippet"]

    def test_a_whole_sentence_of_a_wrapped_paragraph(self):
        text = "Otters swim.\n\nA first one. Then, e.g. here, the\notter cracks a\nshell. A last."
        sentence = "Then, e.g. here, the otter cracks a shell."
        self.assertEqual(self.quote(text, "otter cracks shell"), (4, sentence))
        self.assertEqual(
            self.quote("前の文。設定を\n保存する。次。", "保存"), (2, "設定を保存する。")
        )

    def test_a_match_in_wrapped_front_matter_has_its_own_line(self):
        for front, asked, line in [
            ("---\ndescription: >\n  One here.\n  Two name\n  a fox.\n---", "fox", 5),
            ("---\ndescription: |\n  A fox.\ntags: [fox]\n---", "fox", 3),
            ("---\ndescription: A fox\n  and more\n---", "fox", 2),
            ("---\ndescription: Red, or\n  a red\n  fox\n---", '"red fox"', 3),
            ("---\ndescription: A [den](http://a.b/c)\n  of a\n  fox\n---", "fox", 4),
            ('---\ndescription: "Caf\\xE9 \\\n  fox\\\n  \\ den"\n---', "fox", 3),
            ("---\ndescription: >\n  前の文。\n  設定を保存する。\n---", "保存", 4),
            ('+++\ndescription = """\nOne\nfox\n"""\n+++', "fox", 4),
        ]:
            self.write({"a.md": front + "\nBody", "b.md": "other"})
            for method, passages in product(["best", "bm25", "tfidf"], [False, True]):
                hit = Folder(self.posts).search(asked, method=method, passages=passages)[0]
                self.assertEqual(hit.line, line, (front, method, passages))

    def test_a_match_in_a_wrapped_title_has_its_own_line(self):
        self.write({"a.md": "---\ntitle: The den\n  of a fox\n---\nBody", "b.md": "other"})
        self.assertEqual(Folder(self.posts).search("fox", method="bm25")[0].line, 3)

    def test_a_word_may_be_wrapped_where_there_are_no_spaces(self):
        self.assertEqual(self.quote("使用数据\n库存储。", '"数据库"'), (1, "使用数据库存储。"))

    def test_a_number_or_an_abbreviation_ends_no_sentence(self):
        self.assertEqual(self.quote("1. Ask Dr. Smith. Go.", "smith"), (1, "1. Ask Dr. Smith."))

    def test_an_editor_stands_on_what_was_typed(self):
        self.write({"a.md": "Use -i.\n\nUse force, a key or -I, --force or a key ring"})
        for asked, place in ("--force", ":3:25:"), ('"key ring"', ":3:38:"), ("-I", ":3:21:"):
            self.assertIn(place, call(command, self.posts, "--vimgrep", "--", asked).out)
        by_bm25 = call(command, self.posts, "--vimgrep", "--method", "bm25", '"key ring"')
        self.assertIn(":3:38:", by_bm25.out)

    def test_items_rows_and_code_are_not_joined(self):
        for text in "- red\n- fox", "|red|\n|fox|", "```\nfox\nred\n```":
            self.assertEqual(self.quote(text, "fox"), (2, "fox"))

    def test_where_the_words_stand_together(self):
        self.assertEqual(self.quote("The fox is red.\n\nA red fox.", "red fox")[0], 3)
        self.assertEqual(self.quote("start\n\n" * 9 + "Pop art.", "art")[0], 19)
        self.assertEqual(self.quote("forget\n\n" * 9 + "Call getRetries.", "get")[0], 19)

    def test_the_line_with_the_flag(self):
        text = "We force a push.\n\nUse --force-all.\n\nRun push with `--force`."
        self.assertEqual(self.quote(text, "--force"), (5, "Run push with --force."))

    def test_a_match_in_the_title_alone_quotes_the_opening_at_its_own_line(self):
        text = "---\ntitle: Zebra\n---\n\nIt has\nstripes. It runs."
        self.assertEqual(self.quote(text, "zebra"), (5, "It has stripes."))

    def test_a_passage_that_matches_in_its_heading_alone_quotes_its_opening(self):
        self.write({"a.md": "# Zoo\n\nIt opens.\n\n## Zebra\n\nIt has [stripes](zebra.md)."})
        [hit] = self.best("zebra", "--passages")
        self.assertEqual((hit["line"], hit["snippet"]), (7, "It has stripes."))

    def test_a_long_sentence_is_cut_where_the_words_meet(self):
        text = "fox " + "word " * 99 + "red fox " + "word " * 99
        self.write({"c.md": "red"})
        self.assertIn("red fox", self.quote(text, "red fox")[1])
