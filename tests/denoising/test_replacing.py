"""No recording is replaced unless the user says so."""

import os
import pickle
from pathlib import Path

import pytest

import voxspan as vs
from support.commands import record, voxspan
from support.media import recording
from voxspan.io.replacing import drafting

pytestmark = pytest.mark.usefixtures("in_a_folder_of_its_own")


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture(autouse=True)
def takes(vocabulary):
    for name, word in {"in/a.wav": "left", "in/b.wav": "stop", "in/c.wav": "back", "old/c.wav": "right"}.items():
        record(name, word)
    recording("c.m4a", "aac")
    recording("take2", container="WAV")
    Path("link.wav").symlink_to("old/c.wav")


@pytest.mark.parametrize(
    ("arguments", "taken"),
    [
        ("in/a.wav in/b.wav", "in/b.wav"),
        ("c.m4a old", "old/c.wav"),
        ("in/c.wav old/", "old/c.wav"),
        ("in old", "old/c.wav"),
        ("in/a.wav link.wav", "link.wav"),
    ],
)
def test_a_run_that_would_replace_a_recording_does_not_start_without_force(arguments, taken):
    before = contents()
    run = voxspan("denoise", *arguments.split(), status=1)
    assert run.stderr == f"voxspan: {taken}: it exists, and is replaced only with --force\n"
    assert contents() == before
    voxspan("denoise", *arguments.split(), "--force")
    assert Path(taken).read_bytes() != before[Path(taken)]


def test_the_function_needs_overwrite():
    before = contents()
    with pytest.raises(FileExistsError, match=r"overwrite=True.*in/b\.wav") as caught:
        vs.denoise_file("in/a.wav", "in/b.wav")
    assert contents() == before
    assert pickle.loads(pickle.dumps(caught.value)).filename == "in/b.wav"
    vs.denoise_file("in/a.wav", "in/b.wav", overwrite=True, strength=0)
    assert Path("in/b.wav").read_bytes() == before[Path("in/a.wav")]


def test_an_empty_file_is_no_recording():
    Path("new.wav").touch()
    vs.denoise_file("in/a.wav", "new.wav")
    assert len(vs.load("new.wav")[0]) == len(vs.load("in/a.wav")[0])


def test_a_recording_that_appears_during_the_run_is_kept():
    def write():
        with drafting(Path("new.wav"), overwrite=False) as draft:
            draft.write_text("ours")
            Path("new.wav").write_text("theirs")

    with pytest.raises(FileExistsError):
        write()
    assert (Path("new.wav").read_text(), list(Path().glob(".*"))) == ("theirs", [])


@pytest.mark.parametrize("target", ["in/b.wav", "link.wav", "take2"])
@pytest.mark.parametrize(
    "save",
    [
        lambda path: vs.Recognizer.load("words.vox").save(path),
        lambda path: vs.save_csv(vs.track_file("in/a.wav"), path),
        lambda path: vs.save_praat(vs.track_file("in/a.wav"), path),
    ],
    ids=["vocabulary", "csv", "praat"],
)
def test_no_other_output_takes_the_place_of_a_recording(save, target):
    before = contents()
    with pytest.raises(FileExistsError, match="it is a recording"):
        save(target)
    assert contents() == before


def test_a_link_to_a_file_that_is_not_there_yet_is_followed():
    Path("ahead.wav").symlink_to("old/new.wav")
    vs.denoise_file("in/a.wav", "ahead.wav")
    assert (Path("ahead.wav").is_symlink(), Path("old/new.wav").is_file()) == (True, True)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root may give a file away")
@pytest.mark.parametrize(
    ("arguments", "name"),
    [("enroll words.vox in/a.wav --label a", "words.vox"), ("denoise in/a.wav old/c.wav --force", "old/c.wav")],
)
def test_a_replaced_file_keeps_its_owner_and_group(arguments, name):
    os.chown(name, 1234, 5678)
    before = Path(name).read_bytes()
    voxspan(*arguments.split())
    assert Path(name).read_bytes() != before
    assert (Path(name).stat().st_uid, Path(name).stat().st_gid) == (1234, 5678)
