"""Machines that differ from ours: no locks, no Linux, another container program, a bad nvcc."""

import errno
import os
import subprocess
import sys
import time
import tomllib
from pathlib import Path

import pytest
from support import write

from abebench import cli
from abebench.cli import doctor
from abebench.formats.layout import RunFiles
from abebench.impls import build, native
from abebench.impls.registry import RECIPES
from abebench.impls.sources import PEERS, Recipe, run, sources
from abebench.measuring.launch import container, provenance
from abebench.util.errors import InputError, JobError
from abebench.util.files import write_atomically
from abebench.workflow import run_state
from abebench.workflow.run_state import lock_run


@pytest.fixture
def compiler(tmp_path, monkeypatch):
    """Stands for CMake. It fails on the options that it holds."""
    refused = {"-DABEBENCH_CUDA=ON"}

    def compile_(folder, options):
        write(folder / "build.log", f"error: unsupported GNU version, with {options}")
        if refused & {"any", *options}:
            raise JobError("cmake failed")
        return str(write(folder / "driver", ""))

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ABEBENCH_BUILD_DIR", str(tmp_path / "build"))
    monkeypatch.setattr(native, "_compile", compile_)
    monkeypatch.setattr(native, "cuda_options", lambda: ["-DABEBENCH_CUDA=ON"])
    return refused


def test_a_failed_cuda_build_leaves_the_rest_and_can_be_tried_again(compiler, tmp_path):
    driver, files = build.get_driver("abebench"), RunFiles("r")
    assert driver.command and "unsupported GNU version" in driver.cuda_failure
    assert "cuda.log" in driver.cuda_failure
    assert "-DABEBENCH_CUDA=ON" in (tmp_path / "build/abebench/cuda.log").read_text()
    described = {"backends": ["avx2", "neon"], "pairing_backends": [], "no_device": "none"}
    assert "unsupported GNU version" in doctor._backends(described)[0].text

    write_atomically(files.driver("abebench"), driver.model_dump_json())
    compiler.clear()
    assert build.get_driver("abebench") == driver
    assert run_state.is_built(files, "abebench")
    assert build.get_driver("abebench", retry_cuda=True).cuda_failure is None
    assert not run_state.is_built(files, "abebench")


def test_a_build_that_fails_without_cuda_too_is_an_error(compiler):
    compiler.add("any")
    with pytest.raises(JobError, match="abebench could not be built"):
        build.get_driver("abebench")


def test_a_finished_build_is_used_without_writing(compiler, tmp_path):
    driver = build.get_driver("abebench")
    (tmp_path / "build/abebench/lock").unlink()
    assert build.get_driver("abebench") == driver
    assert not (tmp_path / "build/abebench/lock").exists()


@pytest.mark.parametrize("code", [errno.ENOSYS, errno.ENOLCK])
def test_a_file_system_without_locks_builds_and_runs(compiler, monkeypatch, code):
    def refuse(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr("fcntl.lockf", refuse)
    with lock_run(RunFiles("r")):
        assert build.get_driver("abebench").command


def test_a_colleagues_lock_is_only_read_and_still_holds(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("os.access", lambda path, _: Path(path).name != ".lock")
    script = "from abebench.workflow.run_state import *; a = lock_run(RunFiles('r')); input('\\n')"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-uc", script], **pipes) as holder:
        holder.stdout.readline()
        with pytest.raises(InputError, match="already in progress"):
            lock_run(RunFiles("r"))
        holder.communicate(b"\n")
    with lock_run(RunFiles("r")) as held:
        assert not held.writable()


@pytest.mark.parametrize(("command", "status"), [("run", 1), ("doctor", 1), ("list", 0)])
def test_another_system_is_told_at_once(tmp_path, monkeypatch, capsys, command, status):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("platform.system", lambda: "Darwin")
    monkeypatch.setattr("sys.argv", ["abebench", command])
    with pytest.raises(SystemExit) as ending:
        cli.main()
    assert ending.value.code == status and not any(tmp_path.iterdir())
    assert ("need Linux" in capsys.readouterr().err) == bool(status)


def test_the_gpu_of_wsl_is_found(monkeypatch):
    monkeypatch.delenv("ABEBENCH_CUDA", raising=False)
    monkeypatch.setattr(native, "find_nvcc", lambda: "nvcc")
    monkeypatch.setattr(Path, "exists", lambda path: path == Path("/dev/dxg"))
    assert "-DABEBENCH_CUDA=ON" in native.cuda_options()


def test_the_users_nvcc_comes_before_the_wheels(tmp_path, monkeypatch):
    wheel = tmp_path / "nvidia/cu13/bin/nvcc"
    wheel.parent.mkdir(parents=True)
    for program in (wheel, tmp_path / "nvcc", tmp_path / "nvcc-12"):
        write(program, "").chmod(0o755)
    monkeypatch.setattr("sysconfig.get_path", lambda _: str(tmp_path))
    monkeypatch.delenv("CUDACXX", raising=False)
    monkeypatch.setenv("PATH", "")
    assert native.find_nvcc() == str(wheel)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert native.find_nvcc() == str(tmp_path / "nvcc")
    monkeypatch.setenv("CUDACXX", "nvcc-12")
    assert native.find_nvcc() == str(tmp_path / "nvcc-12")


@pytest.mark.parametrize("program", ["apptainer", "singularity"])
def test_each_container_program_gets_the_variables_that_it_reads(tmp_path, monkeypatch, program):
    write(tmp_path / program, "").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("SLURM_JOB_ID", "7")
    started = container.variables(tmp_path, [Path("/a b,c/driver.py")])
    assert started[f"{program.upper()}ENV_SLURM_JOB_ID"] == "7"
    assert 'type=bind,"src=/a b,c","dst=/a b,c"\n' in started[f"{program.upper()}_MOUNT"]
    monkeypatch.setenv(f"{program.upper()}_CONTAINER", "image")
    assert provenance._container()["container"] == "image"


def test_openfhe_names_the_python_and_the_glibc_that_it_needs(tmp_path):
    with pytest.raises(JobError, match=r"needs Python 3\.10, and glibc 2\.34 or newer; false fail"):
        RECIPES["openfhe"].build(tmp_path, "false")


def test_a_qemu_without_plug_ins_is_refused_with_the_cause(tmp_path):
    qemu = write(tmp_path / "qemu", '#!/bin/sh\n[ "$1" = --version ] && echo version 7.2.0')
    qemu.chmod(0o755)
    with pytest.raises(JobError, match="a QEMU that loads plug-ins"):
        native.Target("armv7", "", "", (str(qemu),))._counter_options(tmp_path)


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A peer whose build is `make` copying one source. With it comes a list of things to do as
    a build ends."""
    source = write(tmp_path / "source.txt", "first")
    write(tmp_path / "Makefile", f"out/copy: {source}\n\tmkdir -p out; cp $< $@")
    afterwards = []

    def make(folder, _):
        run(folder, ["make", "-C", folder, "-f", tmp_path / "Makefile"])
        if afterwards:
            afterwards.pop()()
        return [str(folder / "out/copy")]

    monkeypatch.setenv("ABEBENCH_BUILD_DIR", str(tmp_path / "build"))
    monkeypatch.setitem(RECIPES, "copy", Recipe(lambda: "make", "make", make))
    monkeypatch.setattr(build, "sources", lambda _: [source])
    return source, afterwards


def built_text():
    return Path(build.get_driver("copy").command[0]).read_text()


def test_an_edit_is_built_even_with_an_old_timestamp(project, tmp_path):
    source, _ = project
    assert built_text() == "first"
    kept = write(tmp_path / "build/copy/out/another object", "")
    later = time.time() + 1
    os.utime(write(source, "second"), (later, later))
    assert built_text() == "second" and kept.exists()
    os.utime(write(source, "restored"), (0, 0))
    assert built_text() == "restored"


def test_an_edit_during_a_build_is_built_too(project):
    source, afterwards = project
    afterwards.append(lambda: os.utime(write(source, "second"), (0, 0)))
    assert built_text() == "second" and build.built("copy")


def test_the_files_of_a_killed_build_are_not_trusted(project, tmp_path):
    def kill():
        write(tmp_path / "build/copy/out/copy", "half")
        raise KeyboardInterrupt

    project[1].append(kill)
    with pytest.raises(KeyboardInterrupt):
        built_text()
    assert built_text() == "first"


@pytest.mark.parametrize("peer", [main.parents[1].name for main in PEERS.glob("*/src/main.rs")])
def test_a_rust_peer_is_built_from_locked_versions(peer):
    lock = PEERS / peer / "Cargo.lock"
    assert lock in sources(peer)
    packages = tomllib.loads(lock.read_text())["package"]
    assert all("checksum" in each or each["name"].startswith("abebench-") for each in packages)
