"""pyproject.toml installs all of beyond/. `.ci/run` tries the installations themselves."""

import json
import re
import unittest
from importlib import import_module

from tests.support import ROOT

SETTINGS = (ROOT / "pyproject.toml").read_text("utf-8")


def listed(key):
    """A list of strings in pyproject.toml. Python 3.9 has no reader for TOML."""
    found = re.search(rf'(?m)(?:^|[{{,] )"?{re.escape(key)}"? = (\[[^]]*\])', SETTINGS)
    return json.loads(re.sub(r",\s*\]", "]", found[1])) if found else []


class Package(unittest.TestCase):
    def setUp(self):
        self.folders = {
            ".".join(["bm25lab", *path.parent.relative_to(ROOT).parts]): path.parent
            for path in ROOT.glob("beyond/**/*.py")
        }

    def test_every_folder_of_code_is_listed(self):
        self.assertCountEqual(listed("packages"), ["bm25lab", *self.folders])

    def test_every_other_file_is_listed_as_data(self):
        shipped = {
            path
            for package, folder in self.folders.items()
            for pattern in listed(package)
            for path in folder.glob(pattern)
        }
        for path in ROOT.glob("beyond/**/[!.]*.*"):
            if path.suffix not in (".py", ".pyc"):
                self.assertIn(path, shipped)

    def test_every_command_names_a_function(self):
        commands = re.findall(r'(?m)^bm25lab\S* = "bm25lab\.(\S+):(\w+)"', SETTINGS)
        self.assertGreater(len(commands), 7)
        for module, function in commands:
            self.assertTrue(callable(getattr(import_module(module), function)))
