import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from perception.vision.colours import COLOUR_NAMES, colour_shares, is_plain, memberships
from perception.vision.picture import Picture, white_balance
from sim.scene.random_scenes import COLOURS, sample

TINTS = [(1, 1, 1), (1, 0.9, 0.78), (0.5, 0.5, 0.6), (0.85, 1, 0.9)]


def shares_under(tint, *paints):
    """A packet in stripes of the paints, on a white cloth."""
    frame = np.full((80, 80, 3), 240.0)
    frame[20:60, 20:60] = np.resize(paints, (40, 3))[:, None]
    frame = (frame * tint).astype(np.uint8)
    shares = colour_shares(Picture(frame[20:60, 20:60], np.ones((40, 40), bool), white_balance(frame)))
    return dict(zip(COLOUR_NAMES, shares, strict=True))


@given(arrays(np.uint8, (20, 3)))
def test_every_pixel_has_a_name_and_no_name_counts_twice(pixels):
    suits = memberships(pixels)
    assert ((suits >= 0) & (suits <= 1.01)).all()
    assert (suits.sum(1) > 0.1).all()


@pytest.mark.parametrize("tint", TINTS)
def test_a_two_coloured_packet_has_both_colours_under_any_tint(tint):
    shares = shares_under(tint, (200, 25, 35), (240, 240, 240))
    assert sorted(shares, key=shares.get)[-2:] in (["red", "white"], ["white", "red"])
    assert max(shares[name] for name in ("yellow", "blue", "green", "pink")) < 0.1


@pytest.mark.parametrize("name", COLOURS)
def test_the_starter_colours_keep_their_names(name):
    rng = np.random.default_rng(0)
    paints = [sample(rng, "a", (0.6, 0), "box", colour=name).prop.colour for _ in range(20)]
    shares = shares_under((1, 1, 1), *paints)
    assert max(shares, key=shares.get) == name


@given(st.tuples(*[st.integers(0, 255)] * 3))
def test_shading_is_plain_and_print_is_not(paint):
    shaded = (np.linspace(0.6, 1, 30)[:, None, None] * np.full((30, 30, 3), paint)).astype(np.uint8)
    mask, gains = np.ones((30, 30), bool), np.ones(3)
    assert is_plain(Picture(shaded, mask, gains))
    shaded[:, :12] = 255 if sum(paint) < 200 else 0
    assert not is_plain(Picture(shaded, mask, gains))
