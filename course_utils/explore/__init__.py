"""Sliders and live maps. Every picture is computed when it is asked for. Only this package imports ipywidgets."""

from .frame import sliders
from .live import map
from .methods import compare, lle, tsne, tsne_gallery
from .taste import tastes

__all__ = ["compare", "lle", "map", "sliders", "tastes", "tsne", "tsne_gallery"]
