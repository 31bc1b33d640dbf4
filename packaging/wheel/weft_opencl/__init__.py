"""Weft, an OpenCL platform. PyOpenCL finds it without this module being imported."""

from pathlib import Path

#: Holds bin, lib, include and share, as any installation of Weft does.
PREFIX = Path(__file__).resolve().parent
