"""Run every benchmark, each in a process of its own: `python -m benchmarks`."""

import subprocess
import sys

NAMES = ("quality", "speed", "reading", "shares", "themes", "spikes", "compare", "forecast", "risk")

for name in NAMES:
    print(f"\n## {name}", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
