"""Install farman as a user would, in a fresh environment for each extra, and run it from outside the checkout.

python tests/release/installed.py [base] [git] [onnx] [serve] [ros] [cluster] [neural]
"""

import json
import socket
import subprocess
import sys
import time
import venv
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener

ROOT = Path(__file__).resolve().parents[2]
CORPUS = ROOT / "src/farman/robot/corpora/es"
NEURAL_MODEL = next((ROOT / "tests/neural/fixture").glob("*.farman"))


def run(folder, program, *arguments, status=0):
    ended = subprocess.run([folder / "env/bin" / program, *arguments], cwd=folder, capture_output=True, text=True)
    assert ended.returncode == status, ended.stderr
    return ended.stderr if status else ended.stdout


def check_base(folder):
    run(folder, "farman", "train", CORPUS / "train.csv", "--language", "es", "-o", "m.farman")
    assert json.loads(run(folder, "farman", "parse", "m.farman", "avanza dos metros", "--json"))["intent"] == "forward"
    run(folder, "farman", "evaluate", "m.farman", CORPUS / "test.csv", "--report", "report.html")
    run(folder, "farman", "convert", CORPUS / "test.csv", "-o", "rows.xlsx")
    run(folder, "farman", "train", "rows.xlsx", "--model", "svm", "-o", "svm.farman")
    assert json.loads(run(folder, "farman", "drive", "robot-nah", "xinehnemi", "--json", "--plot", "p.png"))["steps"]
    assert "pip install '.[serve]'" in run(folder, "farman", "serve", "robot-es", status=2)
    assert "pip install '.[onnx]'" in run(folder, "farman", "parse", NEURAL_MODEL, "hola", status=2)
    assert "torch" not in run(folder, "pip", "list")


def check_onnx(folder):
    assert json.loads(run(folder, "farman", "parse", NEURAL_MODEL, "hola", "--json"))["ranking"]
    assert "torch" not in run(folder, "pip", "list")


def check_neural(folder):
    run(folder, "farman", "train", CORPUS / "test.csv", "--model", "bilstm-crf", "--epochs", "1", "-o", "m.farman")
    assert json.loads(run(folder, "farman", "parse", "m.farman", "gira", "--json"))["ranking"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def check_serve(folder):
    port = free_port()
    with subprocess.Popen([folder / "env/bin/farman", "serve", "robot-es", "--port", str(port)], cwd=folder) as server:
        try:
            for _ in range(100):
                try:
                    assert b"<canvas" in build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/").read()
                    return
                except URLError:
                    time.sleep(0.2)
            raise AssertionError("the server did not start")
        finally:
            server.terminate()


def check_ros(folder):
    error = run(folder, "farman", "drive", "robot-es", "gira", "--ros", f"ws://127.0.0.1:{free_port()}", status=2)
    assert "ws://127.0.0.1" in error and "pip install" not in error


def check_cluster(folder):
    run(folder, "python", "-c", "import distributed, farman.analysis.experiment.runner")


def main(names):
    with TemporaryDirectory() as scratch:
        subprocess.run([sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", scratch, ROOT], check=True)
        (wheel,) = Path(scratch).glob("*.whl")
        for name in names:
            folder = Path(scratch, name)
            venv.create(folder / "env", with_pip=True)
            wanted = {"base": wheel, "git": f"git+{ROOT.as_uri()}"}.get(name, f"{wheel}[{name}]")
            run(folder, "pip", "install", "--no-compile", "--constraint", ROOT / "constraints.txt", wanted)
            globals()[f"check_{'base' if name == 'git' else name}"](folder)
            print(f"{name}: installs and works")


if __name__ == "__main__":
    main(sys.argv[1:])
