"""Scripted judges behind a real provider protocol. A script is a generator: it yields replies, and is sent answers."""

import re

import yaml

from orchestrator import locations
from tests.support.tasks import write, write_task

JUDGE = "openai:gpt-5.5"
SHOP = """<!doctype html><title>Shop</title><h1>Shop</h1><label>Quantity <input id=quantity></label>
<p role=status id=total>Total 0</p>"""
ORDER = "<button onclick=\"total.textContent = 'Total ' + {}\">Order</button>"
RIGHT = SHOP + ORDER.format("quantity.value * 5")
TOTAL = {"id": "total", "text": "Order shows the total, at 5 for each item.", "evidence": "interactive"}


def ordering(quantity, total):
    return [
        f"fill: {{label: Quantity, value: {quantity}}}",
        "click: {role: button, name: Order}",
        f"expect: {{role: status, contains: Total {total}}}",
    ]


def write_shop(folder, criteria=(TOTAL,), original=SHOP, files=None, **spec):
    files = {"app/index.html": original, **(files or {})}
    return write_task(folder, files, criteria, request="Add an Order button. Items cost 5 each.", **spec)


def write_judges(folder, conversation=None, **settings):
    """The bundled verifier, with a short wait for checks that fail."""
    bundled = locations.find("verifier", "judges")
    spec = yaml.safe_load((bundled / "verifier.yaml").read_text())
    spec["settings"]["browser"] |= {"wait_seconds": 1.5, "hang_seconds": 30}
    spec["settings"]["conversation"] |= conversation or {}
    spec["settings"] |= settings
    files = {path.name: path.read_text() for path in bundled.iterdir()}
    return write(folder, files | {"verifier.yaml": yaml.safe_dump(spec)})


def steps_in(text, verb=r"\w+"):
    return re.findall(rf"^(\S+:\d+) \w+ {verb}", text, re.MULTILINE)


def finding(verdict, *steps, about="behaviour", **more):
    claims = [{"says": "It is so.", "about": about, "steps": list(steps)}]
    return {"verdict": verdict, "reason": f"I {verdict} it.", "claims": claims, **more}


def evaluates(verdict, steps, **more):
    """Takes the steps, and hands in the same verdict on their last check for as long as it is asked."""

    def script(brief):
        said = yield "act", {"steps": steps}
        while True:
            yield "verdict", finding(verdict, steps_in(said, "(?!look)")[-1], **more)

    return script


def objects(verdict, steps, kind, quote=TOTAL["text"]):
    def script(brief):
        said = yield "act", {"steps": steps}
        while True:
            yield "object", finding(verdict, steps_in(said, "expect")[-1], kind=kind, quote=quote)

    return script


def always(reply):
    def script(brief):
        while True:
            yield reply

    return script


UPHOLDS = always(("uphold", {"reason": "I found nothing."}))
AGREES = always(("rule", {"agrees": True, "reason": "It tests the quote."}))


def role_of(asked):
    return re.search(r"You are the (\w+)", asked.system)[1]


class Scripts:
    def __init__(self):
        self.roles = {"adversary": UPHOLDS, "arbiter": AGREES}
        self._running = {}

    def __call__(self, asked):
        conversation = role_of(asked), asked.texts[0]
        if conversation not in self._running:
            self._running[conversation] = self.roles[role_of(asked)](asked.texts[0])
            return next(self._running[conversation])
        return self._running[conversation].send(asked.texts[-1])
