import hashlib
import io
import socket
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from cznlg.corpora import load_corpus, named_corpora
from cznlg.corpora.download import fetch, fetch_zip
from cznlg.errors import InputError

DATA = b"mr,text\ngoodbye(),Ahoj\n"
TERMS = {"licence": "CC BY 4.0", "ways_out": "Try another way."}


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def zipped(*names):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name in names:
            archive.writestr(name, DATA)
    return data.getvalue()


ZIP = zipped("inner/file", "commongen.train.jsonl", "commongen.dev.jsonl")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        body = ZIP if self.path.endswith(".zip") else DATA
        self.send_response(404 if "absent" in self.path else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:5] if "cut" in self.path else body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CZNLG_CACHE", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return tmp_path


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_file_is_downloaded_once_with_its_licence_and_progress_shown(server, cache, capsys):
    for _ in range(2):
        path = fetch(f"{server.url}/file", sha256(DATA), "corpus/file", **TERMS)
    assert (path, path.read_bytes(), server.asked) == (cache / "corpus/file", DATA, ["/file"])
    out, err = capsys.readouterr()
    assert not out
    assert err.count("CC BY 4.0") == 1
    assert "100%" in err


def test_a_damaged_file_in_the_cache_is_replaced(server, cache):
    (cache / "file").write_bytes(b"damaged")
    assert fetch(f"{server.url}/file", sha256(DATA), "file", **TERMS).read_bytes() == DATA


def test_an_archive_is_unpacked_once(server, cache):
    for _ in range(2):
        folder = fetch_zip(f"{server.url}/a.zip", sha256(ZIP), "model", **TERMS)
    assert (folder / "inner/file").read_bytes() == DATA
    assert (list(cache.iterdir()), server.asked) == ([folder], ["/a.zip"])


@pytest.mark.parametrize("download", [fetch, fetch_zip])
@pytest.mark.parametrize(
    ("path", "cause"), [("other", "checksum"), ("cut.zip", "broke off"), ("absent", "404")]
)
def test_a_broken_download_leaves_nothing_in_the_cache(server, cache, download, path, cause):
    with pytest.raises(InputError, match=f"{cause}.*Try another way"):
        download(f"{server.url}/{path}", sha256(ZIP), "model", **TERMS)
    assert not list(cache.iterdir())


def test_a_cache_that_cannot_be_written_is_named(server, cache, monkeypatch):
    (cache / "file").touch()
    monkeypatch.setenv("CZNLG_CACHE", str(cache / "file"))
    with pytest.raises(InputError, match=r"cannot write to .*CZNLG_CACHE"):
        fetch(f"{server.url}/file", sha256(DATA), "file", **TERMS)


def move(monkeypatch, name, **changes):
    monkeypatch.setitem(named_corpora(), name, replace(named_corpora()[name], **changes))


def test_a_named_corpus_is_downloaded_on_first_use(server, monkeypatch):
    checksums = dict.fromkeys(named_corpora()["cs-restaurant"].sha256, sha256(DATA))
    move(monkeypatch, "cs-restaurant", url=server.url, sha256=checksums)
    move(monkeypatch, "commongen", url=f"{server.url}/a.zip", archive_sha256=sha256(ZIP))
    for name in ("cs-restaurant", "commongen") * 2:
        assert load_corpus(name).dev[0].text == "Ahoj"
    assert server.asked == [
        "/train.csv",
        "/devel.csv",
        "/test.csv",
        "/surface_forms.json",
        "/a.zip",
    ]


def test_offline_the_message_names_the_ways_out(monkeypatch):
    with socket.socket() as closed:  # bound, so that no one else has the port, but not listening
        closed.bind(("127.0.0.1", 0))
        move(monkeypatch, "e2e", url=f"http://127.0.0.1:{closed.getsockname()[1]}")
        with pytest.raises(InputError, match=r"cannot be reached.*CZNLG_DATA.*--data sample"):
            load_corpus("e2e")
