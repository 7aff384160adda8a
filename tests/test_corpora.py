import hashlib
import threading
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

import sharedtask as api
from sharedtask import corpora
from sharedtask.task import Download


class Handler(SimpleHTTPRequestHandler):
    def copyfile(self, source, target):
        target.write(source.read(1000 if self.path.endswith("?cut") else -1))


@pytest.fixture
def mirror(shared):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=shared / "corpora")) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def conll_from(url, **checksums):
    task = api.load_task("conll2002-es")
    return replace(task, downloads=(Download(url, **checksums) if checksums else replace(task.downloads[0], url=url),))


def test_fetch_shows_the_licence_and_prepares_the_corpus(mirror, shared, caplog, monkeypatch):
    monkeypatch.setattr(corpora.log, "propagate", True)
    caplog.set_level("INFO", "sharedtask")
    corpora.fetch(conll_from(f"{mirror}/conll2002.zip"))
    assert "research only" in caplog.text
    assert api.score("conll2002-es", shared / "submissions/conll/esp-testb-crfpp.txt").score == pytest.approx(
        73.90, abs=0.005
    )


@pytest.mark.parametrize(
    ("path", "checksums", "reason"),
    [
        ("nothing.zip", {}, "answered 404"),
        ("conll2002.zip?cut", {}, "could not get"),
        ("conll2002.zip", {"sha256": hashlib.sha256().hexdigest()}, "checksum"),
        ("conll2002.zip", {"contents_sha256": "0"}, "checksum"),
    ],
)
def test_a_failed_download_names_the_other_way_and_leaves_nothing(path, checksums, reason, mirror, home):
    with pytest.raises(api.SharedTaskError, match=f"(?s){reason}.*uantwerpen.*data add conll2002-es"):
        corpora.fetch(conll_from(f"{mirror}/{path}", **checksums))
    assert not [*home.rglob("*.*")]


def test_an_interruption_leaves_the_corpus_as_it_was(shared, home, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    corpora.add("conll2002-es", shared / "corpora/conll2002.zip")
    before = {path: path.stat().st_mtime_ns for path in home.rglob("*.*")}
    monkeypatch.setattr(corpora.Gold, "load", interrupt)
    with pytest.raises(KeyboardInterrupt):
        corpora.add("conll2002-es", shared / "corpora/conll2002.zip")
    assert {path: path.stat().st_mtime_ns for path in home.rglob("*.*")} == before


def test_a_copy_with_other_labels_is_refused_unless_wanted(write, sharedtask, tmp_path):
    for name in "train", "testa", "testb":
        write(f"copy/esp.{name}", "Ana B-PER\nvino O\n")
    assert "--unverified" in sharedtask("data", "add", "conll2002-es", tmp_path / "copy").err
    assert "sharedtask data fetch conll2002-es" in sharedtask("score", "conll2002-es", tmp_path / "copy/esp.testb").err
    assert sharedtask("data", "add", "conll2002-es", tmp_path / "copy", "--unverified").status == 0
    assert not api.leaderboard("conll2002-es", [tmp_path / "copy/esp.testb"], trials=10).published
