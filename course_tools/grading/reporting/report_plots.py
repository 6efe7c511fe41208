"""The plots of the class report. They are written as SVG, because Matplotlib would slow down the marking screen."""

from collections import Counter

from .question_results import Outcome

#: The fill and the colour of the text for each outcome. The fills also differ for colour-blind readers.
COLORS = {
    Outcome.FULL: ("#0072b2", "white"),
    Outcome.SOME: ("#9fd2f0", "black"),
    Outcome.NONE: ("#d55e00", "white"),
    Outcome.BLANK: ("#444444", "white"),
    Outcome.OPEN: ("#e2e2e2", "black"),
}
BAR_WIDTH, BAR_HEIGHT = 300, 22
MIN_WIDTH_FOR_NUMBER = 14


def outcome_bar(counts: Counter[Outcome]) -> str:
    """Return a bar with a segment for each outcome, as wide as its share of the answers."""
    shapes, left = [], 0.0
    present = [outcome for outcome in Outcome if counts[outcome]]
    for outcome in present:
        width, (fill, ink) = BAR_WIDTH * counts[outcome] / counts.total(), COLORS[outcome]
        shapes.append(_rectangle(left, 0, width, BAR_HEIGHT, fill))
        if width >= MIN_WIDTH_FOR_NUMBER:
            shapes.append(_text(left + width / 2, 16, counts[outcome], ink))
        left += width
    description = ", ".join(f"{outcome}: {counts[outcome]}" for outcome in present)
    return _svg(BAR_WIDTH, BAR_HEIGHT, description, shapes)


def outcome_legend() -> str:
    """Return the meaning of each colour in `outcome_bar`."""
    return " &ensp; ".join(
        f"{_svg(12, 12, outcome, [_rectangle(0, 0, 12, 12, fill)])}&nbsp;{outcome}"
        for outcome, (fill, _) in COLORS.items()
    )


def score_histogram(percentages: list[float]) -> str:
    """Return a histogram with ten bins. A score of 100% is in the last one."""
    counts = Counter(min(int(round(percentage, 6) // 10), 9) for percentage in percentages)
    left, step, base, tallest = 20, 44, 100, 80
    shapes = [_rectangle(left, base, 10 * step, 1, "black")]
    for position, count in sorted(counts.items()):
        x, height = left + position * step, tallest * count / max(counts.values())
        shapes.append(_rectangle(x + 1, base - height, step - 2, height, COLORS[Outcome.FULL][0]))
        shapes.append(_text(x + step / 2, base - height - 4, count))
    shapes += [_text(left + position * step, base + 16, 10 * position) for position in range(11)]
    shapes.append(
        _text(left + 5 * step, base + 36, "Final score (% of the maximum). Each bar counts submissions.")
    )
    description = ", ".join(
        f"{count} from {10 * k}% to {10 * k + 10}%" for k, count in sorted(counts.items())
    )
    return _svg(2 * left + 10 * step, base + 44, f"Histogram of the final scores: {description}", shapes)


def _rectangle(x: float, y: float, width: float, height: float, fill: str) -> str:
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" fill="{fill}"/>'


def _text(x: float, y: float, text: object, color: str = "black") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" fill="{color}" text-anchor="middle" font-size="13">{text}</text>'


def _svg(width: int, height: int, description: str, shapes: list[str]) -> str:
    size = f'width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
    return f'<svg role="img" {size}><title>{description}</title>{"".join(shapes)}</svg>'
