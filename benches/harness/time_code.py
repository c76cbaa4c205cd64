"""Times both modules on rows that are already in their own input types. The best round counts."""

import json
import time
from pathlib import Path

import peer
import rule

rows = json.loads(Path("rows.json").read_text())
ours = rule.classify if hasattr(rule, "classify") else rule.predict
contenders = [(ours, [rule.Features.from_row(row) for row in rows]), (peer.score, rows)]
best = [float("inf")] * 2
for _ in range(7):
    for at, (decide, inputs) in enumerate(contenders):
        start = time.perf_counter()
        for x in inputs:
            decide(x)
        best[at] = min(best[at], (time.perf_counter() - start) / len(rows) * 1e9)
print(*best)
