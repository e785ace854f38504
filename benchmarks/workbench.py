"""Time the workbench in Chromium: its start, and each kind of click on a table of 1,000 rows.

python benchmarks/workbench.py        It needs npm, chromium and the Python package playwright.
"""

import shutil
import tempfile
import threading
import time
from collections import defaultdict
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median

import pandas as pd
import tables
from playwright.sync_api import sync_playwright
from timing import heading, row

from id3tree.teach.workbench.build import build_site

IDLE = "body[aria-busy=false]"
ROUNDS = 5
# From the event to the first frame after Python's answer is drawn.
TIMED = """async ([selector, value]) => {
  const element = document.querySelector(selector), start = performance.now();
  const idle = new Promise((done) => new MutationObserver((_, observer) => {
    if (document.body.getAttribute("aria-busy") === "false") { observer.disconnect(); done(); }
  }).observe(document.body, { attributes: true }));
  if (value === null) element.click();
  else { element.value = value; element.dispatchEvent(new Event("change")); }
  await idle;
  await new Promise(requestAnimationFrame);
  if (!document.getElementById("error").hidden) throw new Error(document.getElementById("error").textContent);
  return performance.now() - start;
}"""


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def clicks(page):
    """The times of each kind of click."""
    times = defaultdict(list)

    def do(name, selector, value=None):
        times[name].append(page.evaluate(TIMED, [selector, value]))

    numbers, y = tables.continuous(1000, 12)
    frame = pd.DataFrame(numbers[:, :4].round(2), columns=list("abcd")).join(tables.categorical(1000, 4, 4)[0])
    for at in range(ROUNDS):
        page.click("#paste")
        page.fill("#pasted", frame.assign(y=y).to_csv(index=False) + "\n" * at)  # so that each paste is a new table
        do("read the table", "#read")
    for at in range(ROUNDS):
        do("choose a node", "#node-0")
        do("choose a candidate", f"#trial-{at}")
    for at in range(ROUNDS):
        do("grow by hand", "#by-hand")
        do("choose a candidate", f"#trial-{at}")
        do("split", "#split")
        do("choose a node", "#node-1")
        do("make a leaf", "#mark-leaf")
        do("undo", "#undo")
        do("finish for me", "#finish")
    do("grow by hand", "#by-hand")
    do("finish for me", "#finish")
    for at in range(ROUNDS):
        page.click("#tab-table")
        do("edit a cell", f"#cell-{at}-0", str(at))
        page.click("#tab-settings")
        for algorithm in ("c45", "cart", "compact", "id3"):
            do(f"switch to {algorithm}", "#set-algorithm", algorithm)
    for pruning in ("pessimistic", "reduced_error", "early", "cost_complexity") * ROUNDS:
        do(f"prune: {pruning}", "#set-pruning", pruning)
    return times


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        build_site(site := Path(scratch))
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=site))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, start = browser.new_page(viewport={"width": 1280, "height": 720}, locale="en"), time.perf_counter()
        page.goto(f"http://127.0.0.1:{server.server_port}/")
        page.wait_for_selector(IDLE, timeout=180_000)
        megabytes = sum(file.stat().st_size for file in site.rglob("*") if file.is_file()) / 1e6
        print(f"The site is {megabytes:.1f} MB, and started in {time.perf_counter() - start:.1f} s")
        heading("In ms, on 1,000 rows x 8 features", "click", "median", "slowest")
        for name, times in clicks(page).items():
            row(name, median(times), max(times))
