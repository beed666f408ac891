"""What is read from one built page, and where its places are."""

import random
import sys
import unittest

from beyond.site.article import sections_of
from tests.site.support import lines, read


def places(html):
    """(heading, anchor, last line) for each section that has text."""
    found = sections_of(read(html).lines)
    return [(part.heading, part.anchor, part.lines[-1]) for part in found if part.lines]


def steps(html):
    """How many calls reading takes: a measure of time that no other process can disturb."""
    calls = []
    sys.setprofile(lambda *_: calls.append(None))
    try:
        read(html)
    finally:
        sys.setprofile(None)
    return len(calls)


class Content(unittest.TestCase):
    def test_the_main_content(self):
        around = "<header>site</header><nav>menu</nav>{}<aside>ad</aside><footer>legal</footer>"
        for main in [
            "<main>{}</main>no",
            '<div role="main">{}</div>no',
            "<article>{}</article>no",
            "<main><aside>no</aside><article>{}</article></main>",
            "<nav>no<main>{}</main>",
            "<main></main><p>{}",
        ]:
            self.assertEqual(lines(around.format(main.format("Sea otters"))), ["Sea otters"], main)

    def test_a_small_article_is_not_the_whole_page(self):
        self.assertEqual(len(lines("<p>All about otters.<article>Nice!</article>")), 2)

    def test_what_a_reader_does_not_read(self):
        for unread in [
            "<script>if (a < b) no('</p>')</script>",
            "<STYLE>no {}</STYLE>",
            "<!-- <p>no -->",
            "<nav><p>no</nav>",
            "<button>no</button>",
            "<svg><title/><text>no</text></svg>",
            "<textarea><p>no</textarea>",
            '<i aria-hidden="true">no</i>',
            '<span class="a linenos">1</span>',
            '<table><tr><td class="gutter"><pre>71<br>72</pre></table>',
            "<math><annotation>\\no</annotation></math>",
            "<![if !IE]><![no[ no ]]>",
        ]:
            self.assertEqual("".join(lines(f"<main>ot{unread}ter</main>")), "otter", unread)

    def test_what_a_reader_does_read(self):
        for html in [
            "<main><aside>otter</aside></main>",
            "<header>no</header><section><header>otter</header></section>",
            '<img alt="otter" src="a.png">',
            "<h2><button>otter</button></h2>",
            '<pre class="line-numbers">otter</pre>',
            "<svg><path/><p>otter",
            '<table><thead class="sr-only"><tr><th>no<tbody><tr><td>otter</table>',
            "<ul><li hidden><p>no<li>otter</ul><p hidden>no<p></i>",
            "<dl><dt hidden>no<dd>otter</dl>",
            "<div>" * 5000 + "<script>no</script>otter",
        ]:
            self.assertEqual(lines(html), ["otter"], html[-80:])

    def test_blocks_part_words_and_inline_tags_do_not(self):
        html = "re<b>sched</b>uled<br>AT&amp;T<td>a < b<td><ruby>図<rt>と<rp>(</ruby>書館 R&D"
        self.assertEqual(lines(html), ["rescheduled", "AT&T", "a < b", "図書館 R&D"])
        self.assertEqual(lines("<h1>Winter<br>pruning</h2>a"), ["Winter pruning", "a"])

    def test_a_line_of_links_to_the_sites_pages(self):
        for html, links in [
            ('2024-05-03 <a href="b.html">Tea</a>', ("b.html",)),
            (
                '<a href="/blog/b">B</a> <a href="https://example.org/c.html#x">C</a>',
                ("b.html", "c.html"),
            ),
            ('See <a href="b.html">all about otters</a>.', ()),
            ('<a href="https://example.org/">Example</a>', ()),
            ('<a href="b.pdf">The book</a>', ()),
        ]:
            self.assertEqual(read(html).lines[0].links, links, html)


class Places(unittest.TestCase):
    def test_a_headings_anchor(self):
        for html in [
            '<h2 id="a">One<a href="#a">¶</a></h2>',
            '<h2 id="a"><a href="#a">One</a></h2>',
            '<div id="no"><h2><a name="a"></a>One</h2></div>',
            '<h2><a id="a" aria-hidden="true" href="#a">#</a>One</h2>',
            '<section id="a"><span id="no"></span><h2>One<a id="no"></a></h2></section>',
            '<div id="no"><div id="a"><div><div><h3>One</h3></div></div></div></div>',
            '<a name="a"></a><h2>One</h2>',
        ]:
            self.assertEqual(places(html), [("One", "a", "One")], html)
        self.assertEqual(places('<div id="no">text<h2>One</h2>x<p>y<p>z<p>z<p>z</div>')[1][1], "")
        self.assertEqual(places('<div id="a">Source<h4>fn f()</h4></div>')[1][1], "a")

    def test_the_outer_place_goes_on_after_a_definition_or_a_note(self):
        html = """<h2 id="h">H</h2>a<dl><dt id="C">class C<dd>b<dl><dt id="C.f">f()<dd>c</dl>d</dl>e
            <div><h3>Note</h3>f</div>g"""
        outer, inner = ("H", "h"), ("class C", "C")
        expected = [outer, inner, ("f()", "C.f"), inner, outer, ("Note", "h"), outer]
        self.assertEqual(places(html), [(*place, text) for place, text in zip(expected, "abcdefg")])

    def test_the_names_that_are_defined(self):
        for html, *names in [
            ('<dt id="str.split">str.split(sep=None)', "str.split"),
            ('<dt id="pathlib.Path.cwd">classmethod Path.cwd()', "pathlib.Path.cwd"),
            ('<dt id="c.PyList_New">PyObject *PyList_New(int n)', "PyList_New"),
            ('<dt id="KeyError">exception KeyError', "KeyError"),
            ('<dt id="GUC-WORK-MEM">work_mem (integer)', "work_mem"),
            ('<dt id="term-duck-typing">duck typing', "duck typing"),
            ("<dt>-f, --force=&lt;how&gt;", "-f", "--force"),
            ('<h3 id="fsread">fs.read(fd)</h3>', "fs.read"),
            ('<table><tr><td><a id="x1"></a> <code>abs</code> ( number )', "abs"),
            ('<h2 id="Usage">Usage</h2>',),
            ("<h2>Calling print() twice</h2>",),
        ]:
            self.assertEqual(list(read(html).lines[0].place.defines), names, html)


class Head(unittest.TestCase):
    def test_language_description_and_tags(self):
        page = read("""<html lang="pt-BR"><meta name="Description" content="About">
            <meta name="keywords" content="a, b"><meta property="article:tag" content="b">x""")
        self.assertEqual((page.lang, page.description, page.tags), ("pt-br", "About", ["a", "b"]))

    def test_pages_that_are_not_to_be_found(self):
        for meta in [
            'name="ROBOTS" content="follow,NOINDEX"',
            'name="robots" content="none"',
            'http-equiv="Refresh" content="0; url=/new/"',
        ]:
            self.assertTrue(read(f"<meta {meta}>text").refusal, meta)
        for meta in [
            'name="robots" content="max-image-preview: none"',
            'name="googlebot" content="noindex"',
            'http-equiv="refresh" content="60"',
        ]:
            self.assertEqual(lines(f"<meta {meta}>text"), ["text"], meta)


class Growth(unittest.TestCase):
    PIECES = (
        "<div> </div> </b> <p> <li> <h1> <h2> <article> <main> <section> <header> <nav> <dt> <dd> "
        '<a <!-- <![ <a/href="#"> <a/href="/"> &amp &# " x <script> <h2/id=a>x</h2> <i/id=a>x '
        "<button> <pre> <b/hidden> <img/alt=x> <td> <aside>"
    ).split()

    def test_work_grows_in_step_with_repetitive_text(self):
        chance = random.Random(1)
        mixed = ["".join(chance.choices(self.PIECES, k=3)) for _ in range(40)]
        for piece in self.PIECES + mixed:
            self.assertLess(steps(piece * 600), 2.5 * steps(piece * 300), piece)
