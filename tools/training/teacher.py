"""What the embedding learns to give for clean speech: the teacher's view of each frame, its pitch and its loudness."""

import numpy as np
import parselmouth
import torch
from torch import Tensor
from torch.nn.functional import gelu, normalize
from transformers import WhisperFeatureExtractor, WhisperModel

from material import PIECE, RATE, Sound
from voxspan.reference.embedding import DIMENSIONS

TEACHER = "openai/whisper-base"
LAYERS = 4
FRAMES = PIECE // 320  # at the teacher's 50 a second
_OWN_MEAN = 0.7  # this share of a piece's mean is the speaker's and the microphone's


@torch.no_grad()
def targets(pieces: Tensor) -> Tensor:
    """(pieces, FRAMES, DIMENSIONS + 3): a direction, then the log pitch, whether there is one, and the loudness."""
    encoder = WhisperModel.from_pretrained(TEACHER).encoder.eval()
    extractor = WhisperFeatureExtractor.from_pretrained(TEACHER)

    def hidden(batch: Tensor) -> Tensor:
        x = 0.5 * batch.float() + 1e-4 * torch.randn(batch.shape)
        spectra = extractor(list(x.numpy()), sampling_rate=RATE, padding="longest", return_tensors="pt").input_features
        with torch.autocast("cpu", torch.bfloat16):  # its own forward pass takes only 30 s
            states = gelu(encoder.conv2(gelu(encoder.conv1(spectra)))).mT + encoder.embed_positions.weight[:FRAMES]
            for layer in encoder.layers[:LAYERS]:
                states = layer(states, None)
        return states.float()

    sample = torch.cat([hidden(batch) for batch in pieces[torch.randperm(len(pieces))[:1200]].split(16)])
    by_place = sample.mean(0)
    deviation = (sample - by_place).std((0, 1))

    def centred(states: Tensor) -> Tensor:
        z = (states - by_place) / deviation
        return z - _OWN_MEAN * z.mean(1, keepdim=True)

    variances, axes = torch.linalg.eigh(centred(sample).flatten(0, 1).T.cov())
    projection = (axes / variances.abs() ** 0.25)[:, -DIMENSIONS:]
    directions = torch.cat([normalize(centred(hidden(batch)) @ projection, dim=2).half() for batch in pieces.split(16)])
    voice = np.stack([_voice(piece.float().numpy()) for piece in pieces])
    return torch.cat([directions, torch.from_numpy(voice).half()], dim=2)


def _voice(x: Sound) -> Sound:
    """Pitch is Praat's, as log(Hz / 170). Loudness runs from 0, at 35 dB under the piece's peak, to 1."""
    times = (np.arange(FRAMES) + 0.5) * 320 / RATE
    track = parselmouth.Sound(x, RATE).to_pitch_ac(0.02, 65, pitch_ceiling=550)
    hertz = track.selected_array["frequency"][np.clip(np.rint((times - track.x1) / 0.02).astype(int), 0, track.nx - 1)]
    power = np.diff(x, prepend=0).reshape(FRAMES, -1).var(axis=1) + 0.1 * x.reshape(FRAMES, -1).var(axis=1)
    loudness = np.clip(1 + 10 * np.log10(power / power.max() + 1e-9) / 35, 0, 1)
    return np.column_stack([np.log(np.where(hertz > 0, hertz, 170) / 170), hertz > 0, loudness]).astype(np.float32)
