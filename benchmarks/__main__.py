"""Run every benchmark, each in a process of its own: `python -m benchmarks`."""

import subprocess
import sys

NAMES = """quality speed inputs reading shares themes spikes compare forecast risk methods live
    spark scale"""

for name in NAMES.split():
    print(f"\n## {name}", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
