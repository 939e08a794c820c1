"""The page as headless Chromium shows it, served from loopback beside a probe that measures it."""

import csv
import html
import json
import os
import re
import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

import xlsenti

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="chromium is not on PATH")

FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
    *["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0),
]
MARKUP = '</span><script>document.title="ran"</script><img src="/image" onerror="alert(1)"> kargo berbat'
TURKISH = "Işığı güzel ama şarj hızlı bitiyor, İÇİ ÇÖĞÜŞ"
PROBE = """<!DOCTYPE html><meta charset="utf-8"><link rel="icon" href="data:,"><pre></pre>
<iframe src="report.html" width="1280"></iframe><iframe src="report.html" width="340"></iframe>
<script>
onload = () => {
  const seen = [...document.querySelectorAll("iframe")].map(({contentDocument: page, contentWindow: view}) => {
    const all = selector => [...page.querySelectorAll(selector)];
    const style = (selector, part) => view.getComputedStyle(page.querySelector(selector), part);
    all("details").forEach(details => details.open = true);
    const script = page.createElement("script");
    script.textContent = "document.title = 'ran'";
    page.head.append(script);
    script.remove();
    return {
      title: page.title,
      text: page.body.innerText,
      active: all("script, img, link, iframe, [src], [onerror], [href]:not([href^='#'])").length,
      overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
      lefts: all("#topics h3").map(heading => heading.getBoundingClientRect().left),
      complaints: all("#negative-topics .name").map(name => name.textContent),
      rising: all("#rising .name").map(name => name.textContent),
      pinned: all(".heat tr > :first-child").map(cell => view.getComputedStyle(cell).position),
      bands: all("#trend polygon").map(band => band.getBoundingClientRect().height > 0),
      signs: ["positive", "negative"].map(name => style("mark." + name, "::after").content),
      lines: ["positive", "negative"].map(name => style("mark." + name).textDecorationStyle),
      fills: ["positive", "negative", "neutral"].map(name => style(".key ." + name).backgroundImage.split("(")[0]),
    };
  });
  document.querySelector("pre").textContent = JSON.stringify(seen);
};
</script>"""


@pytest.fixture(scope="module")
def visit(tmp_path_factory):
    """What the probe saw in the wide and the narrow frame, and the paths that were requested."""
    folder = tmp_path_factory.mktemp("site")
    rows = [(MARKUP, "positive", MARKUP), (TURKISH, "negative", "Iğdır"), ("Kumaş harika " + "a" * 300, "positive", "")]
    rows += [("masa", "neutral", "b" * 300), *((f"Kurye çok kaba {n}", "", "") for n in range(20))]
    dated = [(*row, "2025-12-31") for row in rows]
    dated += [(f"Kumaşı güzel {n}", "", "", f"2025-{n % 12 + 1:02}-01") for n in range(120)]
    with (folder / "in.csv").open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([("text", "label", "<i>il</i>", "tarih"), *dated])
    categories = {"<u>teslimat</u>": "kargo, kurye", "c" * 300: "şarj"}
    xlsenti.report(folder / "in.csv", folder / "report.html", by="3", categories=categories, report_lang="tr")
    (folder / "probe.html").write_text(PROBE, encoding="utf-8")
    requested = set()

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            requested.add(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/probe.html"
        command = [CHROMIUM, *FLAGS, f"--user-data-dir={folder / 'profile'}", "--dump-dom", address]
        try:
            dump = subprocess.run(command, capture_output=True, check=True, timeout=120).stdout.decode()
        finally:
            server.shutdown()
    return *json.loads(html.unescape(re.search("<pre>(.*?)</pre>", dump, re.DOTALL)[1])), requested


def test_it_loads_nothing(visit):
    wide, _, requested = visit
    assert requested == {"/probe.html", "/report.html"}
    assert wide["active"] == 0


def test_markup_stays_text_and_no_script_can_run(visit):
    wide, *_ = visit
    assert MARKUP in wide["text"]
    assert "<i>il</i>" in wide["text"]
    assert "<u>teslimat</u>" in wide["text"]
    assert wide["title"] == "Duygu analizi raporu: in.csv"


def test_turkish_letters_are_right(visit):
    wide, *_ = visit
    assert all(words in wide["text"] for words in (TURKISH, "Iğdır", "Şikâyetler", "Karışıklık tablosu"))
    assert "şarj" in wide["complaints"]


def test_colour_is_not_the_only_signal(visit):
    wide, *_ = visit
    assert [len(set(wide[signal])) for signal in ("signs", "lines", "fills")] == [2, 2, 3]


def test_it_fits_wide_and_narrow(visit):
    wide, narrow, _ = visit
    assert (wide["overflow"], narrow["overflow"]) == (0, 0)
    assert (len(set(wide["lefts"])), len(set(narrow["lefts"]))) == (2, 1)


def test_the_heat_maps_corner_stays_with_its_names(visit):
    assert set(visit[1]["pinned"]) == {"sticky"}


def test_the_trend_has_its_intervals_and_its_rising_topic(visit):
    for seen in visit[:2]:
        assert (seen["bands"], seen["rising"]) == ([True, True], ["kurye"])
