"""The index is a public copy of the text, so nothing private may reach it."""

import random
import unittest

from beyond.site.access import is_disallowed, robots_rules
from tests.site.support import SiteTest, lines, read

LOGIN = "AuthType Basic\r\nAuthUserFile /srv/users\r\n  require valid-user\r\n"
PASSWORD = '<form><input type="Password"><button aria-controls="s">Open</button></form>'


class Pages(SiteTest):
    def public(self, rules, *args):
        names = ["a.html", "members/index.html", "members/deep/b.html", "membership.html"]
        return sorted(self.pages({**{name: f"in {name}" for name in names}, **rules}, *args))

    def test_each_kind_of_rule_keeps_a_folder_out_and_is_named(self):
        in_if = '<If "%{REQUEST_URI} =~ m#^/members/#">\nRequire user ann\n</If>'
        for name, rule in [
            ("members/.htaccess", LOGIN),
            ("members/.htaccess", "Order deny,allow\nDeny from all\nAllow from 10.0.0.0/8"),
            ("members/.htaccess", "<IfModule mod_authz_core.c>\nRequire all denied\n</IfModule>"),
            (".htaccess", in_if),
            (".htaccess", f"SetEnvIf Request_URI ^/members/ x=1\n{LOGIN}Allow from env=!x"),
            ("_headers", "/*\n  X-A: b\n/members/*\n  # why\n  Basic-Auth: ann:pw"),
            ("_redirects", "/members/* 200! Role=admin"),
            ("robots.txt", "\ufeffuser-agent: a\nUser-Agent: *\nDisallow: /members/ # why"),
            ("robots.txt", "User-agent: *\nDisallow: /\nDisallow: /members/"),
        ]:
            with self.subTest(rule):
                self.assertEqual(self.public({name: rule}), ["a.html", "membership.html"])
                self.assertRegex(self.err, f"{name}.*members/index.html")
                self.assertNotPublished("members/deep")
                (self.site / name).unlink()

    def test_rules_that_hide_no_page_from_the_index(self):
        for name, rule in [
            (".htaccess", LOGIN),
            ("members/.htaccess", "# Require valid-user\nRequire all granted"),
            (
                "members/.htaccess",
                '<FilesMatch "\\.(bak|sql)$">\nRequire all denied\n</FilesMatch>',
            ),
            ("members/.htaccess", "<LimitExcept GET>\nRequire valid-user\n</LimitExcept>"),
            ("_headers", "/*\n  Basic-Auth: ann:pw"),
            ("robots.txt", "User-agent: *\nDisallow: /"),
            ("robots.txt", "User-agent: *\nDisallow:\n\nUser-agent: a\nDisallow: /members/"),
        ]:
            self.assertEqual(len(self.public({name: rule})), 4, rule)
            (self.site / name).unlink()

    def test_one_file_behind_a_login(self):
        found = self.public({".htaccess": f'<Files "a.html">\n{LOGIN}</Files>'})
        self.assertEqual(found, ["members/", "members/deep/b.html", "membership.html"])

    def test_the_longest_robots_rule_decides(self):
        text = "User-agent: *\nDisallow: /a\nAllow: /a/open\nDisallow: /*-draft$\nDisallow: /%C3%A9"
        rules = robots_rules([*text.split("\n"), "Disallow: /*/index.html", "Disallow: /c.html$"])
        shut = ["a.html", "a/b/index.html", "é/b.html", "c.html", "b-draft.html"]
        for path in [*shut, "a/open.html", "b/index.html", "b-drafts.html", "index.html"]:
            self.assertEqual(is_disallowed(path, rules), path in shut, path)

    def test_exclude_takes_folders_and_globs(self):
        self.assertEqual(self.public({}, "--exclude", "/members/"), ["a.html", "membership.html"])
        self.assertEqual(self.public({}, "--exclude", "mem*", "--exclude", "typo"), ["a.html"])
        self.assertIn("--exclude typo matches no page", self.err)

    def test_a_link_is_as_private_as_what_it_leads_to(self):
        self.write({"out.html": "kayak 1"}, self.scratch)
        for n, target in enumerate(["../out.html", "m/a.html", ".draft.html"]):
            (self.site / f"{n}.html").symlink_to(target)
        pages = {"a.html": "otter", "m/a.html": "kayak 2", ".draft.html": "kayak 3"}
        self.assertEqual(list(self.pages({**pages, "m/.htaccess": LOGIN})), ["a.html"])
        self.assertIn("outside the site (1): 0.html", self.err)
        self.assertNotPublished("kayak")

    def test_the_old_text_goes_when_no_page_is_left(self):
        self.pages({"a.html": "<p>kayak"})
        status, _, err = self.build({}, "--exclude", "a.html")
        self.assertEqual((status, self.pages()), (2, {}))
        self.assertIn("all were left out", err)
        self.assertNotPublished("kayak")

    def test_selectors(self):
        page = '<p>otter<div class="x ad">kayak</div><b id="k">kayak</b><samp>kayak</samp>'
        args = ["--exclude-selector", "div.ad, #k", "--exclude-selector", "SAMP,.typo"]
        self.assertEqual(self.pages({"a.html": page}, *args)["a.html"][1], "otter")
        self.assertEqual(self.err, "--exclude-selector .typo matches nothing\n")


class Marks(unittest.TestCase):
    def test_a_mark_on_the_whole_page(self):
        for tag in "html", "body", "main":
            found = read(f"<title>kayak</title><{tag} data-bm25lab-ignore>kayak")
            self.assertTrue(found.refusal)
            self.assertNotIn("kayak", str(found))

    def test_a_mark_holds_in_careless_html(self):
        for html in [
            "<i>" * 3000 + "<div MARK><p>kayak</p></div>",
            "<b><div MARK>x</b>kayak</div>",
            "<span><div MARK></span>kayak</div>",
            "<p MARK><div>kayak</div></p>",
            "<p><span MARK><div>kayak</div></span></p>",
            "<p><b MARK>x</p><p>kayak</b>",
            "<div MARK><table><tr><td></div>kayak</table></div>",
            "<div MARK/>kayak</div>",
            '<div title=">" MARK><img alt="kayak"><script>"</div>"</script>kayak</div>',
            "<div MARK></body>kayak</div>",
        ]:
            for mark in "data-bm25lab-ignore", 'DATA-PAGEFIND-IGNORE="all"':
                self.assertEqual(lines(html.replace("MARK", mark) + "<p>otter"), ["otter"], html)
        self.assertEqual(lines("<p>otter<b data-bm25lab-ignore>x<p>kayak"), ["otter"])

    def test_no_tags_before_or_inside_undo_a_mark(self):
        chance = random.Random(3)
        names = "a b p li ul td tr table span div h2 svg main button dd form".split()
        tags = [f"<{slash}{name}>" for name in names for slash in ("", "/")]
        for _ in range(500):
            before, inside = ("".join(chance.choices(tags, k=6)) for _ in range(2))
            html = f"{before}<section data-bm25lab-ignore>{inside}kayak</section>"
            self.assertNotIn("kayak", str(read(html)), html)

    def test_a_description_made_of_private_text_goes_too(self):
        head = '<meta name="description" content="Hello. The kayak is red.">'
        self.assertEqual(read(f"{head}<p data-bm25lab-ignore>The kayak is red.").description, "")
        self.assertIn("kayak", read(f"{head}<p data-bm25lab-ignore>Share this").description)


class HiddenText(unittest.TestCase):
    def test_it_is_not_content(self):
        for how in "hidden", 'style="color:red;DISPLAY: none"', 'class="p-2 hidden"':
            self.assertEqual(lines(f'<p>otter<div id="s" {how}>kayak</div>'), ["otter"], how)

        for html in (
            '<style>p.s{display:none}</style><p class="s">',
            '<a href="/s/"></a><p id="s" hidden>',
        ):
            self.assertEqual(lines(f"otter{html}kayak"), ["otter"], html)

    def test_unless_a_control_opens_it(self):
        for html in [
            '<div role="tabpanel" hidden>yarn</div>',
            '<div hidden="until-found">yarn</div>',
            '<button aria-controls="s"></button>.<div id="s" hidden>yarn</div>',
            '<a href="#s"></a>.<div id="s" style="display:none">yarn</div>',
            '<span onclick="show(\'s\')"></span>.<div id="s" class="hidden">yarn</div>',
            '<h3><button aria-expanded="false"></button></h3>\n<div hidden>yarn</div>',
            '<div class="hidden md:block">yarn</div>',
            "<div hidden><main>yarn</main></div>",
            '<style>.s{display:none}</style><button>More</button><p class="s">yarn',
            '<style>.s{display:none} .s.on{display:block}</style><p class="s">yarn',
        ]:
            self.assertEqual(lines(html)[-1], "yarn", html)

    def test_no_control_opens_it_beside_a_password_field(self):
        for html in [
            '<div id="s" hidden>kayak</div>',
            "<div hidden><main>kayak</main></div>",
            '<style>/* a */ form + .x, #s { display: none }</style><div id="s">kayak</div>',
            '<link rel="stylesheet" href="a.css"><div class="locked">kayak</div>',
        ]:
            head = '<meta name="description" content="kayak">'
            css = "@media print { .open { display: none } } .locked{display:none}"
            found = read(f'{head}<p class="open">otter{PASSWORD}{html}', css=css)
            self.assertEqual(
                ([line.text for line in found.lines], found.description), (["otter"], "")
            )
            self.assertTrue(found.has_locked_text)
