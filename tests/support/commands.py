"""Running the `voxspan` command as a user does."""

import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import soundfile

from support.signals import spoken

COMMAND = Path(sys.executable).with_name("voxspan")
PNG = b"\x89PNG"
SAID = ["left", "stop", "forward"]


def voxspan(*arguments, status=0):
    result = subprocess.run([COMMAND, *arguments], capture_output=True, encoding="utf-8")
    assert result.returncode == status, result.stderr
    assert "Traceback" not in result.stderr
    return result


def rows(*arguments, status=0):
    return json.loads(voxspan(*arguments, "--format", "json", status=status).stdout)


def record(path, word, style=None, rate=8000, gains=(1,)):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, np.outer(spoken(word, style, rate=rate), gains), rate)


def speech(rate, words=SAID, tail=0.8):
    """Words between pauses, over faint noise, with the time of the middle of each."""
    parts, middles = [], []
    for word in words:
        parts += [np.zeros(round(0.8 * rate)), spoken(word, rate=rate)]
        middles.append((sum(map(len, parts)) - len(parts[-1]) / 2) / rate)
    x = np.concatenate([*parts, np.zeros(round(tail * rate))])
    return 0.6 * x / np.abs(x).max() + 0.002 * np.random.default_rng(0).standard_normal(len(x)), middles


def events_in(output):
    return [json.loads(line) for line in output.splitlines()]


def assert_heard(events, middles, words=SAID):
    assert [event["word"] for event in events] == words
    for event, middle in zip(events, middles, strict=True):
        assert middle - 0.5 < event["start"] < middle < event["end"] < middle + 0.5


@contextmanager
def running(*command, **options):
    """A process with pipes all round, which does not outlive the test."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, **{**pipes, **options}) as run:
        try:
            yield run
        finally:
            run.kill()
