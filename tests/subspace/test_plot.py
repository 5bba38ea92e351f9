import numpy as np
import pytest

import voxspan as vs
from support.signals import spoken
from voxspan import plot, reference


def test_titles_follow_the_paper_with_frames_counted_from_one():
    drawn = plot.trajectories(vs.trajectories(spoken("left")), count=5, figure=plot.new_figure(1, 1))
    expected = reference.trajectories(spoken("left"))[:5]
    assert [axes.get_title() for axes in drawn] == [
        f"[{rank}: {psi.start + 1}-{psi.stop}] {psi.energy:.6g}" for rank, psi in enumerate(expected, start=1)
    ]


@pytest.mark.parametrize(("length", "dimension"), [(160, 20), (900, 1), (160, 1)])
def test_a_trajectory_that_is_no_surface_is_drawn_as_a_line(length, dimension):
    (found,) = vs.trajectories(np.ones(length), dimension=dimension, energy=0.5)
    (axes,) = plot.trajectories([found], figure=plot.new_figure(1, 1))
    np.testing.assert_array_equal(axes.lines[0].get_data_3d()[2], found.vectors.ravel())


def test_a_spectrogram_puts_a_tone_at_its_frequency():
    axes = plot.spectrogram(
        np.sin(2 * np.pi * 1500 * np.arange(4000) / 8000), 8000, axes=plot.new_figure(4, 3).subplots()
    )
    (image,) = axes.images
    assert list(image.get_extent()) == [0, 0.5, 0, 4000]
    assert image.get_array().mean(axis=1).argmax() / (len(image.get_array()) - 1) == 1500 / 4000
