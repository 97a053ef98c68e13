"""Downloads, from a server of the test's own on the loopback address."""

import gzip
import json
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import pytest

from symlink_cli import api
from symlink_cli.errors import SymlinkError
from symlink_cli.sources import arxiv

SOURCE = gzip.compress(rb"\documentclass{article}\begin{document}Let $m$ be the mass.\end{document}")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers["User-Agent"]))
        status, headers, body = self.server.answers.pop(0) if self.server.answers else (200, {}, SOURCE)
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        """Keep the test's output clean."""


class Clock:
    """Stands still, except while someone sleeps."""

    def __init__(self):
        self.now, self.sleeps = float(int(time.time())), []

    def time(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds
        self.sleeps.append(seconds)


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    monkeypatch.setattr(arxiv, "time", Clock())
    return arxiv.time


@pytest.fixture(autouse=True)
def server(tmp_path, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.answers = [], []
        monkeypatch.setenv("SYMLINK_ARXIV_URL", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("SYMLINK_CACHE_DIR", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.chdir(tmp_path)
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("arXiv:2006.11239", "2006.11239"),
        ("0704.0001v2", "0704.0001v2"),
        ("https://arxiv.org/abs/2006.11239v2?context=cs", "2006.11239v2"),
        ("arxiv.org/pdf/2006.11239.pdf", "2006.11239"),
        ("https://doi.org/10.48550/arXiv.2006.11239", "2006.11239"),
        ("hep-th/9711200", "hep-th/9711200"),
        ("math.GT/0309136", "math/0309136"),
        ("astro-ph0001001", "astro-ph/0001001"),
        ("papers/9711200", None),
        ("2006.11239.tex", None),
        ("2013.11239", None),
    ],
)
def test_ids_are_found_in_every_usual_form(text, expected):
    assert arxiv.find_id(text) == expected


def test_a_mistyped_id_makes_no_request(server):
    with pytest.raises(SymlinkError, match="not an arXiv id"):
        api.read("arXiv:2006.1")
    assert server.requests == []


def test_a_paper_is_downloaded_once_under_the_programs_name(server, command):
    for reference in ("hep-th/9711200", "arXiv:hep-th/9711200"):
        (entry,) = json.loads(command("glossary", reference, "-f", "json").stdout)["entries"]
        assert entry["symbol"] == "m"
    ((path, agent),) = server.requests
    assert path == "/e-print/hep-th/9711200"
    assert agent.startswith("symlink-cli/")


def test_a_file_wins_over_the_id_that_it_is_named_after(server):
    Path("2006.11239").write_text("Local text.")
    assert api.read("2006.11239").paragraphs[0].text == "Local text."
    assert server.requests == []


def test_requests_are_three_seconds_apart(clock):
    arxiv.fetch("2006.00001")
    arxiv.fetch("2006.00002")
    assert clock.sleeps == [0, 3]


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_honoured(server, clock, as_date):
    server.answers = [(503, {"Retry-After": formatdate(clock.now + 20, usegmt=True) if as_date else 20}, b"")]
    assert arxiv.fetch("2006.11239").read_bytes() == SOURCE
    assert clock.sleeps == [0, 20]


def test_a_long_wait_is_reported_and_binds_later_requests(server):
    server.answers = [(429, {"Retry-After": 600}, b"")]
    for name in ("2006.00001", "2006.00002"):
        with pytest.raises(SymlinkError, match="asks to wait 600 seconds"):
            arxiv.fetch(name)
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ([(404, {}, b"")], "has no paper 2006.11239"),
        ([(403, {}, b"")], "refused to send"),
        ([(200, {}, b"%PDF-1.5")], "PDF only"),
        ([(200, {}, b"<!DOCTYPE html><p>Log in")], "a web page"),
        ([(200, {"Content-Length": 9999}, SOURCE)], "cannot download"),
        ([(200, {"Content-Length": 10**10}, b"")], "larger than the limit"),
        ([(503, {}, b"")] * 4, "too busy"),
    ],
)
def test_a_failure_is_explained_and_not_cached(server, answers, message):
    server.answers = list(answers)
    with pytest.raises(SymlinkError, match=message):
        arxiv.fetch("2006.11239")
    assert arxiv.fetch("2006.11239").read_bytes() == SOURCE


def test_no_network_is_explained(server):
    server.shutdown()
    server.server_close()
    with pytest.raises(SymlinkError, match="Check the network connection"):
        arxiv.fetch("2006.11239")


def test_a_corpus_takes_a_list_of_ids(server):
    Path("ids.txt").write_text("2006.00001\narXiv:2006.00002\nhep-th/9711200\n")
    server.answers = [(404, {}, b""), (200, {}, b"%PDF-1.5")]
    summary = api.corpus("ids.txt", "out", workers=1, device="cpu")
    assert (summary.statuses["ok"], summary.causes) == (1, {"download": 1, "no LaTeX": 1})
