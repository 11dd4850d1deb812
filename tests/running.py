"""Running the workflow as a user does."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import yaml

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared" / "data"


def shared_dataset(name):
    """A config block of the real data, with absolute paths."""
    block = yaml.safe_load((SHARED / "datasets.yaml").read_text())["datasets"][name]
    return {
        key: str(ROOT / value) if str(value).startswith("../") else value
        for key, value in block.items()
    }


def command(folder, config, *arguments, root=ROOT, cores=2):
    """The command for a config, which is saved in the folder. Without one, the examples run."""
    words = [sys.executable, "-m", "snakemake", "-s", root / "Snakefile", *arguments]
    if config is not None:
        (folder / "mine.yaml").write_text(yaml.safe_dump(config, allow_unicode=True), "utf-8")
        words += ["--configfile", "mine.yaml"]
    return list(map(str, [*words, "--directory", folder, *(["--cores", cores] if cores else [])]))


def execute(words, folder, *, succeeds=True, env=None, timeout=1500):
    """What the command printed."""
    done = subprocess.run(
        list(map(str, words)),
        cwd=folder,
        env=os.environ | (env or {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=timeout,
    )
    assert (done.returncode == 0) == succeeds, done.stdout[-6000:]
    return done.stdout


def run(folder, config, *arguments, succeeds=True, root=ROOT, cores=2, env=None):
    words = command(folder, config, *arguments, root=root, cores=cores)
    return execute(words, folder, succeeds=succeeds, env=env)


def copy_workflow(folder):
    """For a test that edits it."""
    shutil.copy2(ROOT / "Snakefile", folder)
    for name in ("config", "envs", "resources", "rules", "scripts"):
        shutil.copytree(ROOT / name, folder / name)


def table(path, index=None):
    return pd.read_csv(path, sep="\t", index_col=index, keep_default_na=False, na_values=[""])


def all_tables(folder):
    """Every result table's text, by path."""
    paths = (path for path in folder.rglob("*.tsv") if "benchmarks" not in path.parts)
    return {str(path.relative_to(folder)): path.read_text("utf-8") for path in paths}


@contextmanager
def frozen_in(rule, folder, config, *arguments):
    """A run that stands still in a rule, and is then killed outright and unlocked."""
    words = command(folder, config, *arguments, "--rerun-incomplete")
    for log in folder.glob(f"results/*/logs/{rule}*"):
        log.unlink()
    with subprocess.Popen(words, cwd=folder, start_new_session=True) as process:
        try:
            while not any(folder.glob(f"results/*/logs/{rule}*")):
                assert process.poll() is None
                time.sleep(0.01)
            os.killpg(process.pid, signal.SIGSTOP)
            yield
        finally:
            os.killpg(process.pid, signal.SIGKILL)
    run(folder, config, "--unlock")
