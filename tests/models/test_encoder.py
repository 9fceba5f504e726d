import os
import subprocess
import sys


def test_the_runtime_keeps_no_telemetry(tmp_path):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("ORT")}
    environment |= {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    explain = [sys.executable, "-m", "hubbub", "explain", "I love it"]
    subprocess.run(explain, env=environment, check=True, capture_output=True)
    assert not list(tmp_path.rglob("*onnxruntime*"))
