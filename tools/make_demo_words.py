"""Make the synthetic speech that `voxspan demo` and `voxspan experiment` use. It needs espeak-ng on the PATH.

python tools/make_demo_words.py
"""

import io
import shutil
import subprocess

import numpy as np
import soundfile

import voxspan as vs
from voxspan.demo import RATE, WORDS
from voxspan.experiments import initialization

VOCABULARY = ("left", "right", "forward", "back", "stop", "faster")
VOICES = {"us": "en-us", "gb": "en-gb+m3", "high": "en-us+f3"}
# Words a minute, and pitch from 0 to 99.
EXAMPLE_STYLE = (160, 50)
TAKE_STYLES = {"slow": (125, 38), "fast": (205, 62)}


def speak(word: str, voice: str, speed: int, pitch: int, rate: int = RATE) -> np.ndarray:
    """The word, without espeak-ng's pauses before and after it."""
    command = ["espeak-ng", "--stdout", "-v", voice, "-s", str(speed), "-p", str(pitch), word]
    x, _ = vs.load(io.BytesIO(subprocess.run(command, capture_output=True, check=True).stdout), rate)
    audible = np.flatnonzero(np.abs(x) > 2e-3)
    return 0.25 * x[audible[0] : audible[-1] + 1] / np.abs(x).max()


def main() -> None:
    """Write examples/WORD/VOICE.flac and takes/WORD/VOICE-STYLE.flac, and the second paper's phrase."""
    phrase = speak("in arithmetic", "en-gb", *EXAMPLE_STYLE, initialization.RATE)
    soundfile.write(initialization.PHRASE, phrase, initialization.RATE, subtype="PCM_16", compression_level=1)
    for folder in ("examples", "takes"):
        shutil.rmtree(WORDS / folder, ignore_errors=True)
    for word in VOCABULARY:
        for name, voice in VOICES.items():
            styles = {f"takes/{word}/{name}-{style}": settings for style, settings in TAKE_STYLES.items()}
            for stem, settings in {f"examples/{word}/{name}": EXAMPLE_STYLE, **styles}.items():
                path = WORDS / f"{stem}.flac"
                path.parent.mkdir(parents=True, exist_ok=True)
                soundfile.write(path, speak(word, voice, *settings), RATE, subtype="PCM_16", compression_level=1)


if __name__ == "__main__":
    main()
