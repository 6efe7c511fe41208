"""The figures of the course. These functions only draw arrays: none of them fits a method.

Start a figure with `panels`, which returns matplotlib axes. Draw on the axes with the other functions, and then
display the figure with `show`::

    ax = plots.panels()
    plots.draw_map(ax, Y, labels, title="A map of the digits")
    plots.show("The digits form ten clusters.")
"""

from .charts import arrows, bars, curves, digits, eigenvalue_bars, heatmap
from .maps import close_up, draw_map, links, scatter, taste_map, thumbnails
from .point_names import names
from .style import COLORS, GREY, panels, show

__all__ = [
    "COLORS",
    "GREY",
    "arrows",
    "bars",
    "close_up",
    "curves",
    "digits",
    "draw_map",
    "eigenvalue_bars",
    "heatmap",
    "links",
    "names",
    "panels",
    "scatter",
    "show",
    "taste_map",
    "thumbnails",
]
