"""Timing calls, and printing the times as a Markdown table."""

import time

import numpy as np


def best_ms(*calls, budget=0.4):
    """The least time of each call. They take turns, so that a busy moment slows them all alike."""
    best, spent = [np.inf] * len(calls), [0.0] * len(calls)
    for turn in range(2000):
        due = [at for at, seconds in enumerate(spent) if seconds < budget or (turn < 3 and seconds < 3)]
        for at in due:
            start = time.perf_counter()
            calls[at]()
            seconds = time.perf_counter() - start
            best[at], spent[at] = min(best[at], seconds), spent[at] + seconds
    return [1000 * seconds for seconds in best]


def row(*cells):
    texts = [cell if isinstance(cell, str) else f"{cell:,.{0 if cell >= 100 else 2}f}" for cell in cells]
    print(f"| {texts[0]:<28} |" + "".join(f" {text:>10} |" for text in texts[1:]), flush=True)


def heading(title, *cells):
    print(f"\n{title}\n")
    row(*cells)
    row("---", *["---:"] * (len(cells) - 1))
