"""The workbench's engine, used without a browser."""

import base64
import json
import random

from id3tree.teach.workbench.engine import Engine


class User:
    """Sends requests as the page does, and keeps the latest view. A node is named by its number in the picture."""

    def __init__(self, work=None):
        self.engine, self.view = Engine(), {}
        self("restore", work=work or {})

    def __call__(self, action, node=None, **request):
        if node is not None:
            request["route"] = self.view["picture"]["nodes"][str(node)]["route"]
        answer = json.loads(self.engine.answer(json.dumps({"action": action, **request})))
        if "scores" in answer:
            self.view |= answer
        return answer

    def open(self, content, lang="en", **options):
        content = content.encode() if isinstance(content, str) else content
        source = {"name": "t.csv", "base64": base64.b64encode(content).decode()}
        return self("open", source=source, layout={}, options=options, lang=lang)

    def pick(self, example):
        return self("open", source={"example": example}, layout={}, options={})

    def edit(self, row, column, text):
        return self("edit", kind="cell", row=row, column=column, text=text)

    def titles(self):
        return [node.get("title", "?") for node in self.view["picture"]["nodes"].values()]

    def unfit(self):
        return {at: node["unfit"] for at, node in self.view["picture"]["nodes"].items() if node["unfit"]}

    def edges(self):
        return self.view["picture"]["nodes"]["0"]["edges"]

    def file(self, name):
        return self("download", name=name)["file"]["text"]


def messy(n=80, seed=0):
    rng = random.Random(seed)
    lines = ["id,size,colour,when,outcome"]
    for row in range(n):
        size, colour, day = rng.randrange(20), rng.choice(["red", "green", "blue", ""]), rng.randrange(1, 29)
        outcome = "yes" if (size > 9) ^ (colour == "red") ^ (day > 22) ^ (rng.random() < 0.1) else "no"
        lines.append(f"r{row},{'' if rng.random() < 0.1 else size / 2},{colour},2024-03-{day:02},{outcome}")
    return "\n".join(lines)
