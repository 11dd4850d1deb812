"""Run all benchmarks, or the named ones, and rewrite their tables in docs/benchmarks.md."""

import os
import re
import sys
import tempfile
from importlib import import_module
from pathlib import Path

sys.path.insert(1, str(Path(__file__).parents[1]))
os.environ.setdefault("OMP_NUM_THREADS", "2")
PAGE = Path(__file__).parents[2] / "docs/benchmarks.md"
TABLE = r"<!-- ({}) -->\n.*?<!-- end -->"

for name in sys.argv[1:] or re.findall(TABLE.format(r"\w+\.\w+"), PAGE.read_text(), re.DOTALL):
    module, function = name.split(".")
    with tempfile.TemporaryDirectory() as folder:
        rows = list(getattr(import_module(f"bench_{module}"), function)(Path(folder)))
    table = import_module("measuring").markdown(rows)
    print(f"{name}\n{table}\n", flush=True)
    old = re.search(TABLE.format(name), PAGE.read_text(), re.DOTALL)[0]
    PAGE.write_text(PAGE.read_text().replace(old, f"<!-- {name} -->\n{table}\n<!-- end -->"))
