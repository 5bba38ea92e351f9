import hashlib
import io
import socket
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from support.commands import voxspan
from voxspan.experiments.digits.download import FSDD, Archive, _checked_recordings, fetch_fsdd

FILES = {f"{digit}_ann_{take}.wav": f"{digit}, {take}".encode() for digit in range(10) for take in range(2)}


def checksum(take):
    lines = (f"{hashlib.sha256(data).hexdigest()}  {name}\n" for name, data in FILES.items() if f"_{take}." in name)
    return hashlib.sha256("".join(lines).encode()).hexdigest()


ARCHIVE = Archive("", ["ann"], [checksum(0), checksum(1)])


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(f"set-1234/recordings/{name}", data)
    return content.getvalue()


@pytest.fixture
def server(in_a_folder_of_its_own, monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path == "/digits.zip":  # GitHub redirects too
                self.send_response(302)
                self.send_header("Location", "/moved")
                self.end_headers()
                return
            server.requests += 1
            self.send_response(200 if server.content else 404)
            if server.length:
                self.send_header("Content-Length", server.length)
            self.end_headers()
            self.wfile.write(server.content)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.length, server.content = 0, None, zipped({**FILES, "other.txt": b""})
        monkeypatch.setenv("VOXSPAN_FSDD_URL", f"http://127.0.0.1:{server.server_port}/digits.zip")
        monkeypatch.setenv("VOXSPAN_CACHE", "cache")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_it_downloads_once_and_again_only_if_the_cache_is_damaged(server):
    folder = fetch_fsdd(ARCHIVE)
    assert (fetch_fsdd(ARCHIVE), server.requests) == (folder, 1)
    (folder / "3_ann_1.wav").write_bytes(b"damaged")
    assert {path.name: path.read_bytes() for path in fetch_fsdd(ARCHIVE).iterdir()} == FILES
    assert server.requests == 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped({**FILES, "3_ann_1.wav": b"other"}), "take 1 have the wrong checksum"),
        (zipped({"0_ann_0.wav": b""}), "lacks 1_ann_0.wav"),
        (b"<html>Sign in to the hotel's network", "not an intact ZIP file"),
        (b"", "answered 404 Not Found"),
    ],
    ids=["checksum", "missing", "not zip", "404"],
)
def test_a_failed_download_names_its_cause_and_leaves_nothing(server, content, cause):
    server.content = content
    with pytest.raises(ConnectionError, match=cause):
        fetch_fsdd(ARCHIVE)
    assert list(Path("cache").iterdir()) == []


def test_a_download_that_breaks_off_says_so(server):
    server.length = len(server.content) + 1
    with pytest.raises(ConnectionError, match="broke off"):
        fetch_fsdd(ARCHIVE)
    assert list(Path("cache").iterdir()) == []


def test_the_command_names_an_unusable_cache_and_the_way_round_it(server):
    Path("cache").touch()
    (line,) = voxspan("experiment", "digits", status=1).stderr.splitlines()
    assert line.startswith("voxspan: cache: ")
    assert line.endswith("--data")


def test_no_damaged_byte_gets_past_the_checks_or_goes_unexplained(tmp_path):
    content, path = zipped(FILES), tmp_path / "archive.zip"
    for place in (*range(80), *range(len(content) - 100, len(content))):
        path.write_bytes(content[:place] + bytes([content[place] ^ 0x81]) + content[place + 1 :])
        try:
            outcome = _checked_recordings(path, ARCHIVE)
        except ValueError as error:
            outcome = str(error)
        assert outcome == FILES or "not an intact ZIP" in outcome or "archive lacks" in outcome


def test_the_command_names_a_refused_connection_and_the_way_round_it(server, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("VOXSPAN_FSDD_URL", f"http://127.0.0.1:{closed.getsockname()[1]}/digits.zip")
        (line,) = voxspan("experiment", "digits", status=1).stderr.splitlines()
    assert ": Connection refused; " in line
    assert line.endswith("--data")
    assert not Path("voxspan-results").exists()


def test_the_registry_has_a_checksum_for_each_of_25_takes():
    assert [len(bytes.fromhex(digest)) for digest in set(FSDD.checksums)] == [32] * 25
