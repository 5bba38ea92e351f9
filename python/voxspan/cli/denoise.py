"""`voxspan denoise`."""

import os
import unicodedata
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from .. import plot
from .._base.errors import OutputExistsError, counted, naming
from ..denoising.denoiser import Denoiser
from ..denoising.files import denoise_file, read_start
from ..io.finding import identity
from ..io.replacing import holds_something
from .batch import Batch
from .messages import describe, tell
from .options import ThreadsOption, TrackOption

_PLOT_SECONDS = 20


def denoise(
    source: Annotated[Path, typer.Argument(metavar="IN", help="A recording, or a folder of them.")],
    output: Annotated[
        str, typer.Argument(metavar="OUT", help="The file to write, whose suffix names its format; or a folder.")
    ],
    strength: Annotated[
        float, typer.Option(help="Multiplies every attenuation in dB: 0 changes nothing, 0.5 is gentle, 2 is harsh.")
    ] = 1.0,
    noise: Annotated[Path | None, typer.Option(metavar="FILE", help="The noise alone, if you have a sample.")] = None,
    picture: Annotated[
        Path | None,
        typer.Option(
            "--plot",
            metavar="OUT.png",
            help=f"Draw the first {_PLOT_SECONDS} s before and after. If IN is a folder, a folder for the pictures.",
        ),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace recordings that are at OUT already.")] = False,
    track: TrackOption = None,
    threads: ThreadsOption = None,
) -> None:
    """Remove background noise. The copy keeps the rate, channels, bit depth and tags; an input is never overwritten."""
    _check_settings(strength, noise)
    batch, whole_folder = Batch(threads), source.is_dir()
    targets = _mirror(source, batch.find(source), Path(output)) if whole_folder else {source: _target(source, output)}
    pictures = {old: _picture(picture, new, Path(output), whole_folder) for old, new in targets.items() if picture}
    _check_outputs([*targets.values(), *pictures.values()], [*targets, *([noise] if noise else [])])
    if not force:
        _check_free(list(targets.values()))

    def job(path: Path) -> int:
        if whole_folder or output.endswith(os.sep):
            targets[path].parent.mkdir(parents=True, exist_ok=True)
        alone = len(targets) == 1
        return denoise_file(
            path,
            targets[path],
            noise=noise,
            strength=strength,
            overwrite=force,
            track=track,
            threads=threads if alone else 1,
        )

    written = []
    for path, clipped in batch.run(job, list(targets), "Denoising"):
        written.append(targets[path])
        if clipped:
            tell(f"{targets[path]}: {counted(clipped, 'sample')} went beyond full scale and had to be clipped.")
        if picture:
            try:
                _draw(path, track, targets[path], pictures[path])
            except (OSError, ValueError) as error:
                batch.fail(describe(error, str(pictures[path])))
    if written:
        tell(f"Wrote {counted(len(written), 'file')} in {output}." if whole_folder else f"Wrote {written[0]}.")
    batch.exit()


def _check_settings(strength: float, noise: Path | None) -> None:
    """Fail once, and not once for each file."""
    Denoiser(8000, strength=strength)
    if noise:
        sample, rate = read_start(noise, 1)
        with naming(noise):
            Denoiser(max(rate, 8000), channels=sample.shape[1], noise=sample)


def _target(source: Path, output: str) -> Path:
    folder = Path(output)
    return folder / _writable(Path(source.name)) if output.endswith(os.sep) or folder.is_dir() else folder


def _writable(name: Path) -> Path:
    """M4A and its kin cannot be written, so they become WAV."""
    from ..io.encoders import FORMATS

    return name if name.suffix.lower() in FORMATS else name.with_suffix(".wav")


def _mirror(source: Path, files: list[Path], output: Path) -> dict[Path, Path]:
    """Each file's place under `output`. If take.m4a would meet take.wav there, it becomes take.m4a.wav."""
    if output.exists() and not output.is_dir():
        raise ValueError(f"{output}: it must be a folder, since {source} is one")

    def key(name: Path) -> str:
        return unicodedata.normalize("NFC", str(_writable(name))).casefold()

    names = {path: path.relative_to(source) for path in files}
    claims = Counter(map(key, names.values()))
    return {
        path: output / (_writable(name) if claims[key(name)] == 1 or _writable(name) == name else f"{name}.wav")
        for path, name in names.items()
    }


def _picture(picture: Path, target: Path, output: Path, whole_folder: bool) -> Path:
    path = picture / f"{target.relative_to(output)}.png" if whole_folder else picture
    plot.check_format(path)
    return path


def _check_outputs(outputs: list[Path], inputs: list[Path]) -> None:
    protected = set(map(identity, inputs)) - {None}
    for path, claims in Counter(outputs).items():
        if claims > 1:
            raise ValueError(f"{path}: two recordings would be written there; rename one of them")
        if identity(path) in protected:
            raise ValueError(f"{path}: it is an input, which is never overwritten; choose another place for the output")


def _check_free(targets: list[Path]) -> None:
    if taken := list(filter(holds_something, targets)):
        raise OutputExistsError(f"{taken[0]} (and {len(taken) - 1} more)" if len(taken) > 1 else taken[0])


def _draw(source: Path, track: int | None, target: Path, picture: Path) -> None:
    (before, rate), (after, _) = read_start(source, _PLOT_SECONDS, track=track), read_start(target, _PLOT_SECONDS)
    loudest = int(before.var(axis=0).argmax())
    figure = plot.new_figure(10, 6)
    plot.denoising(before[:, loudest], after[:, loudest], rate, figure=figure)
    picture.parent.mkdir(parents=True, exist_ok=True)
    plot.save(figure, picture)
