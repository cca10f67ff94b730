"""Moved to views/pictures.py."""

from workbench.views.pictures import png_bytes as png_bytes
from workbench.views.pictures import svg_bytes as svg_bytes
