import subprocess
import sys

WATCH_THREADS = """
import sys, threading
from app.config.load import load_config
from app.wiring.preload import Preloaded

def start(thread):
    print(all(name in sys.modules for name in ("open3d", "onnxruntime", "sentencepiece")))
    sys.exit()

threading.Thread.start = start
Preloaded(load_config())
"""


def test_shared_libraries_are_imported_before_the_first_thread_starts():
    assert subprocess.run([sys.executable, "-c", WATCH_THREADS], capture_output=True, text=True).stdout == "True\n"
