"""The catalogue: installed corpora, the mirror, and downloads from a loopback server."""

import hashlib
import io
import tarfile
import threading
import zipfile
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd
import pytest

from textcls_core import TextClsError, load_corpus
from textcls_core.data import sources
from textcls_core.data.catalogue import CATALOGUE, Download
from textcls_core.data.corpus import is_available
from textcls_core.data.multi_label import unpack

HOTELS = ("label,review\n" + "".join(f"{n % 2},第{n}条评论\n" for n in range(50)) + "1,第0条评论\n0,\n").encode()


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture
def publish(tmp_path, monkeypatch, home):
    """Points a catalogue entry at files on a loopback server."""
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()

    def point(name, *contents):
        downloads = []
        for number, content in enumerate(contents):
            (tmp_path / f"file{number}").write_bytes(content)
            checksum = CATALOGUE[name].downloads[number].sha256 and hashlib.sha256(content).hexdigest()
            downloads.append(Download(f"http://127.0.0.1:{server.server_port}/file{number}", checksum))
        monkeypatch.setitem(CATALOGUE, name, replace(CATALOGUE[name], downloads=tuple(downloads)))
        return server

    yield point
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize(("name", "sizes"), [("zh-reviews", [12145, 1741, 3477]), ("en-reviews", [17469, 2455, 4980])])
def test_installed_corpora(corpus, name, sizes):
    found = corpus(name)
    assert [len(found.train), len(found.validation), len(found.test)] == sizes
    assert list(found.train.columns) == ["text", "label"] and set(found.test.label) == {"negative", "positive"}


@pytest.mark.parametrize("name", ["toy-order", "en-reviews"])
def test_changing_what_was_loaded_changes_no_later_load(name):
    corpus = load_corpus(name)
    first_text = corpus.rows.loc[0, "text"]
    train = corpus.train
    train.loc[:, "text"] = "changed"
    assert "changed" not in set(corpus.train["text"])
    corpus.rows.loc[0, "text"] = "changed"
    assert load_corpus(name).rows.loc[0, "text"] == first_text


def test_a_download_reports_and_is_kept(publish, tmp_path):
    publish("hotel-reviews", HOTELS)
    seen = []
    assert not is_available("hotel-reviews")
    assert len(load_corpus("hotel-reviews", report=seen.append).rows) == 49  # less the text with two labels
    assert max(one.fraction for one in seen) == 1
    (tmp_path / "file0").unlink()
    assert is_available("hotel-reviews") and len(load_corpus("hotel-reviews").rows) == 49


@pytest.mark.parametrize(("fault", "cause"), [("corrupt", "checksum"), ("missing", "404"), ("down", "not be reached")])
def test_a_failed_download_says_what_to_do_and_keeps_nothing(publish, tmp_path, fault, cause):
    server = publish("hotel-reviews", HOTELS)
    if fault == "corrupt":
        (tmp_path / "file0").write_bytes(HOTELS[:-9])
    elif fault == "missing":
        (tmp_path / "file0").unlink()
    else:
        server.shutdown()
        server.server_close()
    with pytest.raises(TextClsError, match=f"{cause}.*TEXTCLS_CORPORA"):
        load_corpus("hotel-reviews")
    assert not is_available("hotel-reviews")


def tar_of(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def test_archives(publish, monkeypatch):
    publish("imdb", tar_of({"aclImdb/test/neg/1_2.txt": b"Dull.", "aclImdb/train/unsup/0_0.txt": b"Hm."}))
    assert load_corpus("imdb").test.values.tolist() == [["Dull.", "negative"]]
    publish("20newsgroups", tar_of({"20news-bydate-test/sci.space/61": b"Caf\xe9 orbit\n"}))
    assert load_corpus("20newsgroups").test.values.tolist() == [["Café orbit", "sci.space"]]
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("top/chapter-3/data/news/C000014/10.txt", "主队获胜".encode("gb18030"))
    publish("sogou-news", packed.getvalue())
    with pytest.raises(TextClsError, match="1 articles, not 17,910"):
        load_corpus("sogou-news")
    monkeypatch.setattr(sources, "SOGOU_FILES", 1)
    assert load_corpus("sogou-news").rows[["text", "label"]].values.tolist() == [["主队获胜", "体育"]]


def test_the_emotions_files_are_quoted_tables(tmp_path):
    (names := tmp_path / "labels.txt").write_text("anger\njoy\n")
    (table := tmp_path / "rows.tsv").write_text('"She said ""no"". "\t1,0\tid1\nNA\t1\tid2\n')
    rows = sources.emotions([names, table, table, table])
    assert rows.text.tolist() == ['She said "no".', "NA"] * 3
    assert [set(unpack(label)) for label in rows.label[:2]] == [{"anger", "joy"}, {"joy"}]


def test_the_mirror_comes_first_and_a_bad_one_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("TEXTCLS_CORPORA", str(tmp_path))
    pd.DataFrame({"text": ["a"], "label": [1], "split": ["test"]}).to_parquet(tmp_path / "r8.parquet")
    assert load_corpus("r8").test.values.tolist() == [["a", "1"]]
    (tmp_path / "r8.parquet").write_bytes(b"cut")
    with pytest.raises(TextClsError, match=r"r8\.parquet is not a Parquet"):
        load_corpus("r8")


@pytest.mark.parametrize("name", CATALOGUE)
def test_the_catalogue_describes_the_real_corpora(mirror, name):
    rows = load_corpus(name).rows
    labels = rows.label.map(unpack).explode()
    assert (len(rows), labels.nunique()) == (CATALOGUE[name].texts, CATALOGUE[name].classes)
