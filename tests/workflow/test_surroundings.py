"""A run in surroundings that are not as they should be."""

import os
import shlex
import signal
import subprocess
import time

import pytest
from support import ABEBENCH, abebench, read_csv, write

pytestmark = [pytest.mark.usefixtures("driver"), pytest.mark.full]

CONFIG = """
    settings: {rounds: 1, budget_s: 0}
    tables: [{name: t, sweep: {scheme: ntt, n: [16, 32]}, columns: time.forward}]
"""
RUN = ["run", "--preset=smoke", "--config=own.yaml"]


def test_a_run_from_the_future_is_extended_with_no_home(tmp_path):
    write(tmp_path / "own.yaml", CONFIG)
    env = {key: value for key, value in os.environ.items() if not key.startswith(("XDG_", "MPL"))}
    env["HOME"] = str(tmp_path / "own.yaml")  # Not even root can write beneath a file.
    said = abebench(*RUN, cwd=tmp_path, env=env).stderr
    assert "Traceback" not in said and "atplotlib" not in said

    later = time.time() + 5 * 3600
    for path in tmp_path.rglob("*"):
        os.utime(path, (later, later))
    write(tmp_path / "own.yaml", CONFIG.replace("32", "32, 64"))
    assert "2 of 3 points" in abebench(*RUN, cwd=tmp_path, env=env).stderr
    assert len(read_csv(tmp_path / "paper-tables/smoke/own/t.csv")) == 3


def test_ctrl_c_gives_one_line_and_leaves_no_scratch_file(tmp_path):
    config = """
        settings: {rounds: 20, budget_s: 5}
        tables: [{name: t, sweep: {scheme: cpabe-file}}]
    """
    write(tmp_path / "own.yaml", config)
    (scratch := tmp_path / "scratch").mkdir()
    measuring = tmp_path / "results/smoke/logs/measure/_all/tables.log"
    with subprocess.Popen(
        [*ABEBENCH, *RUN],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(scratch)},
        start_new_session=True,
        stderr=subprocess.PIPE,
        text=True,
    ) as run:
        while not (measuring.exists() and any(names for _, _, names in os.walk(scratch))):
            assert run.poll() is None
            time.sleep(0.05)
        os.killpg(run.pid, signal.SIGINT)  # As the terminal does.
        said = [line for line in run.stderr if " left: " not in line]
    assert (run.returncode, said) == (130, ["interrupted: the same command goes on from here\n"])
    assert not list(scratch.iterdir())


@pytest.mark.parametrize("kilobytes", [4, 48, 200])
def test_a_full_disk_is_named_in_one_line(tmp_path, kilobytes):
    """The run takes about 400 kB, so these fill up at its start, early on, and near its end."""
    write(tmp_path / "own.yaml", CONFIG)
    (tmp_path / "small").mkdir()
    mounting = f"mount -t tmpfs -o size={kilobytes}k tmpfs small"
    apart = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    if subprocess.run([*apart, mounting], cwd=tmp_path).returncode != 0:
        pytest.skip("needs a mount namespace")
    script = f"{mounting} && {shlex.join([*ABEBENCH, *RUN, '--dir=small'])}"
    done = subprocess.run([*apart, script], cwd=tmp_path, capture_output=True, text=True)
    (line,) = [line for line in done.stderr.splitlines() if " left: " not in line]
    assert done.returncode != 0 and line.startswith("error: ") and "no space" in line.lower()
