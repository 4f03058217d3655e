import io
from xml.etree import ElementTree

import hashlife as hl
import numpy as np
import pytest
from IPython.core.formatters import DisplayFormatter
from PIL import Image


def test_a_png_has_the_cells(tmp_path):
    acorn = hl.load("acorn")
    acorn.image(tmp_path / "acorn.png", acorn.bbox, scale=1)
    pixels = np.array(Image.open(tmp_path / "acorn.png").convert("L"))
    assert np.array_equal(pixels != pixels[0, 0], acorn.to_array())


def test_a_gif_has_its_frames():
    assert Image.open(io.BytesIO(hl.load("glider").gif(5, 4))).n_frames == 5


def test_a_plot_is_svg_and_keeps_to_its_extension(tmp_path):
    plot = hl.load("gosper-gun").plot(20, times=10)
    assert "Population of Gosper glider gun" in "".join(ElementTree.fromstring(plot).itertext())
    with pytest.raises(ValueError, match=r"must end in \.svg"):
        plot.save(tmp_path / "plot.png")


def test_a_notebook_gets_a_picture_of_each():
    glider = hl.load("glider")
    shown = {glider: "image/png", hl.Pattern(): "image/png", glider.image(rect="core"): "image/png"}
    shown |= {glider.gif(2): "text/html", glider.plot(3): "image/svg+xml"}
    for thing, kind in shown.items():
        forms, _ = DisplayFormatter().format(thing)
        assert set(forms) == {"text/plain", kind} and len(forms["text/plain"]) < 100
