"""The colours and the labels that all the drawings share."""

from typing import Any

from ..style import COLORS

BLUE, ORANGE, GREEN = COLORS[:3]
DARK_GREY = "#555555"


def write_near(ax: Any, text: str, point: Any, offset: tuple[float, float], **style: Any) -> None:
    """Write a text beside a point. The offset is in typographic points, so it does not depend on the axes."""
    ax.annotate(text, point, offset, textcoords="offset points", **({"ha": "center", "va": "center"} | style))
