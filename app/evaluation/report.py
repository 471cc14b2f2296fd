"""An evaluation as a table, and as a page with precision-recall curves."""

from collections.abc import Iterator
from html import escape

from app.evaluation.metrics import DEPTH
from app.evaluation.run import ORACLES, Evaluation

_SLICES = ("all", "returning", "first upload")
_COLUMNS = ("P@1", "P@5", "P@10", "R@25", "nDCG", "coverage")
_LEGEND = "± is half of a 95% interval. * marks an upper bound: it reads the answer, and cannot be served."
_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
td, th { padding: .2rem .5rem; text-align: right; border-bottom: 1px solid #8884; white-space: nowrap }
td:first-child, th:first-child { text-align: left }
svg { width: 100%; max-width: 44rem } svg text { fill: currentColor; font-size: 12px }
polyline { fill: none; stroke-width: 2 } polyline:hover { stroke-width: 5 }
"""
Figures = dict[str, dict[str, float]]


def _slices(evaluation: Evaluation) -> Iterator[tuple[str, Figures]]:
    for part in _SLICES:
        if methods := {name: parts[part] for name, parts in evaluation.figures.items() if part in parts}:
            yield (
                f"{part.capitalize()}: {max(one['videos'] for one in methods.values()):,.0f} videos",
                methods,
            )


def _rows(methods: Figures) -> Iterator[list[str]]:
    for name, figures in methods.items():
        yield [
            name + " *" * (name in ORACLES),
            *(f"{figures[c]:.3f} ±{figures[f'{c} ±']:.3f}" for c in _COLUMNS),
        ]


def _notes(methods: Figures) -> Iterator[str]:
    for name, figures in methods.items():
        extras = [key for key in figures if key.startswith(("ECE", "Brier", "concept"))]
        if extras:
            yield f"{name}: " + ", ".join(f"{key} {figures[key]:.3f}" for key in extras)


def as_text(evaluation: Evaluation) -> str:
    lines = [evaluation.protocol]
    for heading, methods in _slices(evaluation):
        table = [[heading, *_COLUMNS], *_rows(methods)]
        lines += ["", *(f"{name:30}" + "".join(f"{cell:>14}" for cell in cells) for name, *cells in table)]
        lines += _notes(methods)
    return "\n".join([*lines, "", _LEGEND])


def _colour(position: int) -> str:
    return f"hsl({position * 137.5 % 360:.0f} 65% {42 + position % 3 * 8}%)"


def _curves(methods: Figures) -> str:
    """Each method's precision against its recall, for N from 1 to 25."""
    most_recall = max(0.05, *(figures[f"R@{DEPTH}"] for figures in methods.values())) * 1.05
    most_precision = max(0.05, *(f[f"P@{n + 1}"] for f in methods.values() for n in range(DEPTH))) * 1.05
    shapes = ['<text x="330" y="395">recall</text><text x="4" y="14">precision</text>']
    for step in range(6):
        x, y = 50 + step * 120, 360 - step * 66
        shapes.append(f'<path d="M{x} 30V360M50 {y}H650" stroke="#8884" fill="none"/>')
        shapes.append(f'<text x="{x - 12}" y="378">{most_recall * step / 5:.2f}</text>')
        shapes.append(f'<text x="16" y="{y + 4}">{most_precision * step / 5:.2f}</text>')
    for position, (name, figures) in enumerate(methods.items()):
        points = " ".join(
            f"{50 + 600 * figures[f'R@{n}'] / most_recall:.1f},"
            f"{360 - 330 * figures[f'P@{n}'] / most_precision:.1f}"
            for n in range(1, DEPTH + 1)
        )
        line = f'stroke="{_colour(position)}" stroke-dasharray="{"6 4" if name in ORACLES else "none"}"'
        shapes.append(f'<polyline points="{points}" {line}><title>{name}</title></polyline>')
    return (
        f'<svg viewBox="0 0 670 400" role="img" aria-label="Precision against recall">{"".join(shapes)}</svg>'
    )


def as_html(evaluation: Evaluation) -> str:
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="color-scheme" content="light dark">',
        f"<title>reeltag evaluation</title><style>{_STYLE}</style><h1>Evaluation</h1>",
        f"<p>{escape(evaluation.protocol)}</p><p>{_LEGEND}</p>",
    ]
    for heading, methods in _slices(evaluation):
        parts.append(f"<h2>{heading}</h2>{_curves(methods)}<table><tr><th>method<th>{'<th>'.join(_COLUMNS)}")
        for position, cells in enumerate(_rows(methods)):
            parts.append(f'<tr><td><span style="color:{_colour(position)}">■</span> {"<td>".join(cells)}')
        parts += ["</table>", *(f"<p>{note}</p>" for note in _notes(methods))]
    return "\n".join(parts)
