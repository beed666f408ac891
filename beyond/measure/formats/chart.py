"""Draw MRR@10 as grouped bars with their intervals, in SVG."""

from __future__ import annotations

import os
from html import escape

from ... import terminal
from ...text.width import columns
from ..scores import Score

# Okabe and Ito's palette, which colour-blind readers can tell apart
COLOURS = "#e69f00", "#0072b2", "#999999", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#f0e442"
TITLE = "<title>MRR@10 of each system on each set of queries</title>"  # every chart's second line
BAR, LEFT, TOP, FLOOR = 28, 50, 70, 290  # pixels
LETTER = 8  # the room that one column of text takes


def text(x: float, y: float, words: str, style: str = 'text-anchor="middle"') -> str:
    """Words that stay words, whatever markup they hold."""
    return f'<text x="{x}" y="{y}" {style}>{escape(terminal.printable(words))}</text>'


def box(x: float, y: float, width: float, height: float, fill: str) -> str:
    """A filled rectangle."""
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height:.1f}" fill="{fill}"/>'


def level(value: float) -> float:
    """How far down the picture a value between 0 and 1 stands."""
    return round(FLOOR - value * (FLOOR - TOP), 1)


def bar(x: float, score: Score, colour: str) -> list[str]:
    """One system's bar, its interval as a whisker, and its figure."""
    low, high = map(level, score.interval)
    return [
        box(x - BAR / 2 + 1, level(score.mrr), BAR - 2, FLOOR - level(score.mrr), colour),
        f'<path d="M{x - 4} {high}h8m-4 0V{low}m-4 0h8" stroke="#222222" fill="none"/>',
        text(x, FLOOR + 15, f"{score.mrr:.2f}", 'text-anchor="middle" font-size="10"'),
    ]


def chart(sets: dict[str, dict[str, Score]]) -> str:
    """The picture of {set: {system: score}}. It brings its own background."""
    names = list(dict.fromkeys(name for systems in sets.values() for name in systems))
    colour = {name: COLOURS[i % len(COLOURS)] for i, name in enumerate(names)}
    step = max(BAR * (len(names) + 1), *(LETTER * columns(name) for name in sets))
    shapes = [text(LEFT, 26, "MRR@10, with 95% intervals", 'font-size="15" font-weight="bold"')]
    legend = LEFT
    for name in names:
        shapes.append(box(legend, 39, 12, 12, colour[name]))
        shapes.append(text(legend + 17, 50, name, 'text-anchor="start"'))
        legend += 32 + LETTER * columns(name)
    for tick in 0, 0.25, 0.5, 0.75, 1:
        shapes.append(box(LEFT, level(tick), step * len(sets), 1, "#dddddd"))
        shapes.append(text(LEFT - 6, level(tick) + 4, f"{tick:.2f}", 'text-anchor="end"'))
    for i, (group, systems) in enumerate(sets.items()):
        middle = LEFT + step * (i + 0.5)
        shapes.append(text(middle, FLOOR + 36, group))
        for j, (name, score) in enumerate(systems.items()):
            shapes += bar(middle + BAR * (j + 0.5 - len(systems) / 2), score, colour[name])
    width, height = max(LEFT + step * len(sets), legend) + 16, FLOOR + 52
    head = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13" fill="#222">',
        TITLE,
        f'<rect width="{width}" height="{height}" rx="8" fill="#ffffff"/>',
    ]
    return "\n".join([*head, *shapes, "</svg>\n"])


def check_place(path: str) -> None:
    """Raise ValueError unless a chart can go there, replacing at most an earlier chart."""
    if not os.path.isdir(os.path.dirname(path) or "."):
        raise ValueError(f"there is no folder for {path}; make it first")
    if os.path.isfile(path) and os.path.getsize(path):
        with open(path, encoding="utf-8", errors="replace") as file:
            if file.read(1000).splitlines()[1:2] != [TITLE]:
                raise ValueError(
                    f"{path} is not our chart and would be overwritten; give a new name"
                )


def save(path: str, sets: dict[str, dict[str, Score]]) -> None:
    """Write the chart."""
    check_place(path)
    with open(path, "w", encoding="utf-8", errors="replace") as file:
        file.write(chart(sets))
