"""docs/faults.md cites tests that exist."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_every_fault_cites_tests_and_each_exists():
    page = (ROOT / "docs/faults.md").read_text()
    tables = re.findall(r"\| Tests \|\n[-|]+\n((?:\|.*\n)+)", page)
    cells = [row.split("|")[-2] for table in tables for row in table.splitlines()]
    cited = [one.strip(" `") for cell in cells for one in cell.split("<br>")]
    assert len(cited) == page.count("::") > 0
    for path, name in (one.split("::") for one in cited):
        assert re.search(rf"^(async )?def {name}\(", (ROOT / path).read_text(), re.MULTILINE), f"{path} has no {name}"
