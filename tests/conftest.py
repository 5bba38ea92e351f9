import signal
from pathlib import Path

import pytest
from hypothesis import settings

import voxspan as vs
from support.signals import WORD_NAMES, spoken

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

# A background job ignores Ctrl-C, and would pass that on to the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def known_fault(request):
    """Marks the test as a strict expected failure: it fails the run once the product is mended."""

    def mark(reason, when=True):
        request.applymarker(pytest.mark.xfail(when, reason=reason, raises=AssertionError))

    return mark


@pytest.fixture
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def vocabulary(in_a_folder_of_its_own):
    vs.Recognizer(8000).fit(map(spoken, WORD_NAMES), WORD_NAMES).save("words.vox")
    return Path("words.vox")
