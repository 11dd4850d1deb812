"""The cluster profiles on a real one-node SLURM, which these tests start. They need root."""

import gzip
import os
import re
import stat
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

from running import ROOT, all_tables, execute, run

pytestmark = pytest.mark.integration
# This cluster has no accounting database.
SLURM = [
    "--profile",
    ROOT / "config/profiles/slurm",
    "--slurm-status-command",
    "squeue",
    "--slurm-no-account",
]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.3)


@pytest.fixture(scope="module", autouse=True)
def cluster():
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        folder.chmod(0o755)
        (folder / "spool").mkdir()
        (folder / "munge.key").write_bytes(os.urandom(1024))
        (folder / "munge.key").chmod(0o600)
        for k in (0, 1):
            os.mknod(folder / f"gpu{k}", stat.S_IFCHR | 0o666, os.makedev(1, 3))
        # Job steps drop SLURM_CONF, so the files go in the usual place; a site's own are safe.
        template = Path(__file__).with_name("slurm.conf").read_text()
        for name, text in {"slurm": template, "gres": "Name=gpu File={folder}/gpu[0-1]\n"}.items():
            with (path := Path(f"/etc/slurm/{name}.conf")).open("x") as file:
                stack.callback(path.unlink)
                file.write(text.format(folder=folder))

        def start(*words):
            daemon = stack.enter_context(subprocess.Popen(words))
            stack.callback(daemon.terminate)

        files = [f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "pid", "seed")]
        start("munged", "--foreground", f"--socket={folder}/munge.sock", *files)
        wait_until((folder / "munge.sock").exists)
        start("slurmctld", "-D", "-c")
        start("slurmd", "-D", "-N", "localhost")
        wait_until(lambda: subprocess.getoutput("sinfo -h -o %t") == "idle")
        yield
        execute(["scancel", "--user=root"], folder)


def jobs(folder):
    """The fields of every job that was submitted from a folder."""
    lines = execute(["scontrol", "--oneliner", "show", "job"], folder).splitlines()
    found = [dict(re.findall(r"(\S+?)=(\S*)", line)) for line in lines]
    return [job for job in found if job.get("WorkDir") == str(folder)]


def test_the_slurm_profile_gives_the_tables_of_a_local_run(study, tmp_path):
    printed = run(
        tmp_path, study[1], *SLURM, "--set-scatter", "network=2", "training=2", cores=None
    )
    assert all_tables(tmp_path / "results") == all_tables(study[0] / "results")
    assert len(list(tmp_path.glob("results/study/network/posterior/blocks/*"))) == 2
    submitted = jobs(tmp_path)
    assert {job["JobState"] for job in submitted} <= {"COMPLETED", "COMPLETING"}
    with_gpu = sorted(
        job["Comment"].split("_wildcards")[0]
        for job in submitted
        if "gpu" in job.get("TresPerJob", "")
    )
    assert with_gpu == ["rule_repeat_training", "rule_train_autoencoder"]
    assert all(job["TimeLimit"] < "01:00:00" for job in submitted)
    assert len(submitted) <= 22  # far fewer than its jobs, as short ones are grouped
    assert "was given a GPU, but TensorFlow cannot use it" in printed


def test_a_job_killed_for_memory_is_retried_with_more(tmp_path):
    # This compresses so well that its size is no guide to the memory that it takes.
    rows = (f"g{gene}" + "\t0\t1" * 300 + "\n" for gene in range(70_000))
    header = "gene\t" + "\t".join(f"s{k}" for k in range(600)) + "\n"
    (tmp_path / "m.tsv.gz").write_bytes(gzip.compress((header + "".join(rows)).encode()))
    config = {"datasets": {"a": {"matrix": "m.tsv.gz", "values": "counts"}}}
    run(tmp_path, config, "results/a/input/matrix.h5ad", *SLURM, cores=None)
    first, *_, last = sorted(jobs(tmp_path), key=lambda job: int(job["JobId"]))
    assert first["JobState"] != "COMPLETED"
    assert int(last["MinMemoryNode"].rstrip("M")) > int(first["MinMemoryNode"].rstrip("M"))


def test_the_generic_profile_runs_through_sbatch(study, tmp_path):
    profile = ROOT / "config/profiles/cluster"
    sbatch = re.search(r"# +(sbatch .*)\n# +(.*)", (profile / "config.yaml").read_text()).expand(
        r"\1 \2"
    )
    targets = ["results/study/pca/rank.json", "results/study/autoencoder/comparison.tsv"]
    run(
        tmp_path,
        study[1],
        *targets,
        "--profile",
        profile,
        "--cluster-generic-submit-cmd",
        sbatch,
        cores=None,
    )
    assert all_tables(tmp_path / "results").items() <= all_tables(study[0] / "results").items()
    assert sum("gpu" in job.get("TresPerJob", "") for job in jobs(tmp_path)) == 1
