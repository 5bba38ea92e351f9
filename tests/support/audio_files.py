"""Small audio files, written by other libraries."""

import io
import wave

import av
import numpy as np


def tone(rate=16000, frequency=440, seconds=0.5):
    return 0.5 * np.sin(2 * np.pi * frequency * np.arange(int(rate * seconds)) / rate)


def wav_bytes(*channels, rate=16000):
    """16-bit WAV, written by the standard library."""
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((len(channels), 2, rate, 0, "NONE", ""))
        sound.writeframes(np.round(np.stack(channels, axis=1) * 32768).astype("<i2").tobytes())
    return file.getvalue()


class Pipe(io.RawIOBase):
    """A file that cannot seek, so an encoder cannot go back and state the length."""

    contents = b""

    def writable(self):
        return True

    def write(self, data):
        self.contents += bytes(data)
        return len(data)


def encode(target, codec, channels, container=None, title=None, **options):
    layout = "mono" if len(channels) == 1 else "stereo"
    with av.open(target, "w", format=container) as file:
        file.metadata.update({"title": title} if title else {})
        stream = file.add_stream(codec, rate=48000, layout=layout, options=options)
        frame = av.AudioFrame.from_ndarray(np.array(channels, np.float32), format="fltp", layout=layout)
        frame.sample_rate, frame.pts = 48000, 0
        file.mux([*stream.encode(frame), *stream.encode(None)])
