"""Each size in docs/limits.md is refused just past its limit, and far past it under a cap on memory and time."""

import struct
import subprocess
import sys
import zlib

import pytest

from support.audio_files import tone, wav_bytes

# A call on a size n, the first n that is refused, one far beyond, and what the message must hold.
LIMITS = [
    ("vs.trajectories(x, 2000, 40, n)", 513, 10**9, "dimension must be from 1 to 512"),
    ("vs.trajectories(x, n)", 32769, 10**12, "frame_length must be from 1 to 32768"),
    ("vs.SubspaceStream(160, n)", 32769, 10**12, "hop_length must be from 1 to 32768"),
    ("vs.toeplitz(x, n)", 513, 10**9, "dimension must be from 1 to 512"),
    ("vs.resample(x, 8000, n)", 768_001, 10**15, "768000"),
    ("vs.formants(x, n)", 768_001, 10**15, "768000"),
    ("vs.denoise(x, n)", 768_001, 10**15, "768000"),
    ("vs.Recognizer(n)", 192_001, 10**15, "192000"),
    ("vs.Denoiser(8000, channels=n)", 257, 10**12, "channels must be from 1 to 256"),
    ("vs.formants(x, 8000, method='paper', iterations=n)", 1001, 10**15, "at most 1000"),
    ("vs.Recognizer(8000).add(ones(n), 0)", 4_800_001, 30_000_000, "the limit is 600 s"),
    ("vs.Recognizer(8000).add(x, 0).recognize(ones(n))", 4_800_001, 30_000_000, "the limit is 600 s"),
    ("vs.Recognizer(8000).fit([x] * n, [0] * n)", 10_001, 200_000, "at most 10000 examples"),
    ("vs.Recognizer(8000).fit([np.ones(2**22)] * n, [0] * n)", 64, 10_000, "at most 1024 MiB"),
    ("vs.Recognizer.load(padded('words.vox', n))", 2**30 + 1, 2**36, "at most 1024 MiB"),
    ("vs.Recognizer.load(f'{n}.vox')", 10_001, 2_000_000, "at most 10000 examples"),
    ("vs.measure_vowels('a.wav', padded('a.TextGrid', n))", 2**27 + 1, 2**36, "128 MiB"),
    ("load_word(padded('a.wav', n), 16000, None)", 19_300_000, 2**31, "the limit is 600 s"),
    ("vs.StateSpaceModel(ones(n, n), ones(n), 1, 1)", 513, 3000, "from 1 to 512"),
    ("vs.StateSpaceModel(1, ones(n, 1), 1, 1)", 2049, 10**6, "from 1 to 2048"),
    ("vs.identify(ones(3, n))", 2049, 10**6, "from 1 to 2048"),
    ("vs.identify(x, n)", 513, 10**12, "order must be at most 512"),
    ("vs.identify(x, 2, n)", 2049, 10**12, "at most 2048"),
    ("vs.fit_model(x, n)", 513, 10**12, "order must be at most 512"),
    ("vs.fit_model(x, 2, iterations=n)", 10**6 + 1, 10**15, "at most 1000000"),
    ("vs.fit_frames([x], n)", 33, 10**12, "order must be from 1 to 32"),
    ("vs.fit_frames([x], block_size=n)", 129, 10**12, "to 128"),
    ("vs.fit_frames([x], iterations=n)", 100_001, 10**15, "at most 100000"),
    ("vs.fit_frames(ones(1, n))", 65_537, 10**7, "at most 65536"),
]

SCRIPT = """
import os, pathlib, resource, sys, numpy as np, soundfile, scipy.linalg, voxspan as vs
from voxspan.cli.vocabulary import load_word
x = np.random.default_rng(0).standard_normal(8000)
ones = lambda *shape: np.broadcast_to(1.0, shape)
def padded(name, size):
    os.truncate(name, size)  # a hole, which takes no room
    return pathlib.Path(name)
mapped = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (mapped + 2**30,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
for line in sys.stdin:
    n, call = line.split(" ", 1)
    try:
        eval(call, {**globals(), "n": int(n)})
        print("accepted")
    except Exception as error:
        print(repr(error))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory needs Linux")
def test_sizes_past_their_limits_are_refused_in_little_time_and_memory(vocabulary, tmp_path):
    (tmp_path / "a.wav").write_bytes(wav_bytes(tone()))
    (tmp_path / "a.TextGrid").touch()
    for count in (10_001, 2_000_000):
        examples = struct.pack("<BiI", 2, 0, 0) * count
        body = b"VOXSPAN\0" + struct.pack("<III", 1, 8000, count) + examples + struct.pack("<dI", 0.5, 0)
        (tmp_path / f"{count}.vox").write_bytes(body + struct.pack("<I", zlib.crc32(body)))
    cases = [(f"{n} {call}", message) for call, *sizes, message in LIMITS for n in sizes]
    calls = "\n".join(call for call, _ in cases)
    result = subprocess.run([sys.executable, "-c", SCRIPT], input=calls, capture_output=True, text=True, check=True)
    answers = zip(cases, result.stdout.splitlines(), strict=True)
    assert [(call, got) for (call, text), got in answers if not (got.startswith("ValueError") and text in got)] == []
