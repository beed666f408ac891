"""The chart, and Best's figures beside the hybrid's, are what the code gives today."""

import json

import evaluate
from tests.support import ROOT, FolderTest, call


class Docs(FolderTest):
    def test_the_sample_blogs_figures(self):
        chart, page = self.scratch / "mrr.svg", (ROOT / "docs/hybrid.md").read_text("utf-8")
        report = json.loads(call(evaluate, ROOT / "content", "--json", "--svg", chart).out)
        self.assertEqual(chart.read_text("utf-8"), (ROOT / "docs/mrr.svg").read_text("utf-8"))
        for group in report["sets"]:
            language, name = group["name"].split("/")
            best = group["systems"]["Best"]["ndcg@10"]
            row = f"| `content/{language}`, {name} | {group['queries']} | {best:.3f} |"
            self.assertIn(row, page.replace("**", ""))
