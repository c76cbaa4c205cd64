"""The examples in the Python guide run as they stand."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_guide(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    guide = (ROOT / "docs" / "python.md").read_text(encoding="utf-8").split("## Data beyond one machine")[0]
    names = {}
    for example in re.findall(r"```python\n(.*?)```", guide, re.DOTALL):
        exec(example, names)
    assert "vibration <= " in capsys.readouterr().out and "rule_classify" in names["source"]
