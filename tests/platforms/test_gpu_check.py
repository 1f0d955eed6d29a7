"""`abebench gpu-check`, rehearsed with the shim for a GPU and with mocks of NVIDIA's tools."""

import io
import os
import shutil
import subprocess
import tarfile

import pytest
from builds import build_tests
from support import abebench, read_csv, write

from abebench.bundles import gpu_check
from abebench.bundles.archive import as_folder
from abebench.bundles.reading import Bundle
from abebench.impls.native import cuda_options, find_nvcc
from abebench.util.host import has_gpu

without_gpu = pytest.mark.skipif(has_gpu(), reason="is about a machine with no GPU")
needs_nvcc = pytest.mark.skipif(not cuda_options(), reason="needs nvcc: make test CUDA=1")
SANITIZERS = ("memcheck", "racecheck", "initcheck", "synccheck")


def with_tools(folder, tools):
    """An environment with none of our Python, and with these shell scripts as programs."""
    (folder / "bin").mkdir()
    for name, script in tools.items():
        write(folder / "bin" / name, f"#!/bin/sh\n{script}\n").chmod(0o755)
    return {"PATH": f"{folder / 'bin'}:/usr/bin:/bin", "CUDA_HOME": str(folder)}


def run_script(bundle, tools, **limits):
    environment = with_tools(bundle.parent, tools) | limits
    return subprocess.run(
        ["sh", bundle / "run.sh"], env=environment, capture_output=True, text=True
    )


def steps(text):
    return dict(line.split(": ", 1) for line in text.splitlines() if ": " in line)


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("check") / "the bundle"
    same_build = os.environ | {"ABEBENCH_CUDA": "1" if cuda_options() else "0"}
    abebench("gpu-check", "--bundle", folder, "--preset", "smoke", env=same_build)
    return folder


@pytest.fixture
def bundle(written, tmp_path):
    return shutil.copytree(written, tmp_path / "the bundle")


@pytest.fixture(scope="module")
def shim():
    return build_tests("abebench", target="abebench-driver-shim") / "abebench-driver-shim"


@pytest.fixture(scope="module")
def rehearsed(written, shim, tmp_path_factory):
    """On a node where the bundle's driver does not run, so that the script builds another."""
    bundle = shutil.copytree(written, tmp_path_factory.mktemp("node") / "the bundle")
    (bundle / "abebench-driver").unlink(missing_ok=True)
    tools = {
        "nvidia-smi": "echo 9.0",
        "nvcc": "",
        "cmake": f"mkdir -p build; echo $CUDAARCHS >archs; cp '{shim}' build/abebench-driver",
        "compute-sanitizer": 'echo "$*"; cat checks/device-small.txt',
        "ncu": 'echo "$*" | tee checks/gate.ncu-rep',
    }
    result = run_script(bundle, tools)
    assert result.returncode == 0, result.stdout + result.stderr
    return bundle


@without_gpu
def test_with_no_device_it_says_so_and_writes_nothing(tmp_path):
    assert "no CUDA device" in abebench("gpu-check", cwd=tmp_path, status=1).stderr
    assert not any(tmp_path.iterdir())


def test_the_full_check_has_the_largest_circuit():
    points = gpu_check.plan_check("full").groups["gpu-check"]["kpabe"].points
    assert [point.params["attributes"] for point in points] == [16, 128, 1024]


@pytest.mark.full
@without_gpu
def test_the_bundle_is_small_and_fails_with_no_device(bundle):
    assert sum(file.stat().st_size for file in bundle.rglob("*")) < 40 * 10**6
    assert (bundle / "abebench-driver").exists() == bool(cuda_options())
    result = run_script(bundle, {})
    assert result.returncode == 1 and "no CUDA device" in result.stderr


@pytest.mark.full
def test_a_bundle_with_no_driver_says_what_the_node_needs(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("abebench.impls.native.find_nvcc", lambda: None)
    gpu_check.write_check_bundle(gpu_check.plan_check("smoke"), tmp_path)
    said = capsys.readouterr().err
    assert "has no driver" in said and "nvcc" in said and "libssl-dev" in said


@needs_nvcc
@pytest.mark.full
def test_the_bundle_has_all_that_its_build_script_needs(bundle, tmp_path):
    """CMake, make and the linker are real. Our sources are only preprocessed, to save minutes."""
    write(tmp_path / "stub.cpp", "__attribute__((weak)) int main() {}")
    subprocess.run(["c++", "-c", "stub.cpp"], cwd=tmp_path, check=True)
    launcher = f"""
        case "$*" in *CMakeFiles/abebench*) ;; *) exec "$@" ;; esac
        for word; do [ "$last" = -o ] && object=$word; last=$word; done
        case $1 in *nvcc) ;; *) "$@" -E || exit ;; esac
        cp '{tmp_path}/stub.o' "$object"
    """
    environment = with_tools(tmp_path, {"nvidia-smi": "echo 9.0", "launcher": launcher})
    environment |= {f"CMAKE_{each}_COMPILER_LAUNCHER": "launcher" for each in ("CXX", "CUDA")}
    (bundle / "abebench-driver").unlink()
    script = ["sh", bundle / "build.sh"]
    subprocess.run(script, env=environment | {"CUDACXX": find_nvcc()}, check=True)
    subprocess.run([bundle / "abebench-driver"], check=True)
    read = "".join(file.read_text() for file in bundle.glob("build/**/*.o.d"))
    for header in ("hwy/highway.h", "nlohmann/json.hpp"):
        assert f"bundle/headers/include/{header}" in read and f"/usr/include/{header}" not in read
    assert "sm_90" in (bundle / "build/CMakeFiles/abebench_cuda.dir/flags.make").read_text()


@needs_nvcc
@without_gpu
@pytest.mark.full
def test_the_driver_runs_where_the_nodes_glibc_cannot_start_it(bundle):
    driver = bundle / "abebench-driver"
    driver.write_bytes(driver.read_bytes().replace(b"/ld-linux", b"/ld-older", 1))
    assert "no CUDA device" in run_script(bundle, {}).stderr
    job = b'{"schema":1,"task":"describe"}'
    result = subprocess.run([driver], input=job, env={"LD_DEBUG": "libs"}, capture_output=True)
    assert b'"backends"' in result.stdout
    assert bytes(bundle / "glibc/libc.so.6") in result.stderr


@pytest.mark.full
def test_a_rehearsal_passes_every_step_and_gives_no_times(rehearsed, tmp_path):
    archive = rehearsed / gpu_check.ARCHIVE
    assert archive.stat().st_size < 16 * 10**6 and (rehearsed / "archs").read_text() == "90\n"
    said = steps(abebench("import", archive, "--run", "gpu", "--dir", tmp_path).stdout)
    same = [f"same-bytes-{scheme}" for scheme in ("aes-ctr", "cpabe-file", "kpabe", "ntt")]
    assert {said[step] for step in ("device-small", *same, *SANITIZERS)} == {"passed"}
    assert "emulated" in said["device"] and said["times"] == "all points ran"
    (logs,) = tmp_path.glob("results/gpu/checks/*")
    assert "--tool racecheck --error-exitcode" in (logs / "racecheck.txt").read_text()
    assert "--clock-control none" in (logs / "profile.txt").read_text()
    cells = read_csv(tmp_path / "paper-tables/gpu/gpu-check/schemes.csv")
    assert [(cell["status"], cell["note"]) for cell in cells] == [
        ("not measured", "an emulated run gives no times")
    ] * 3


@pytest.mark.full
def test_faults_are_told_from_tools_that_could_not_run(rehearsed, shim, tmp_path):
    """The GPU's first digest is spoilt, and each sanitizer ends in another way."""
    bundle = shutil.copytree(rehearsed, tmp_path / "the bundle")
    driver = f"""
        #!/bin/sh
        job=$(cat)
        case "$job" in *check-device*) exec cat '{rehearsed}/checks/device-small.txt' ;; esac
        printf '%s\\n' "$job" | '{shim}' | sed '1s/"digest":"/&0/'
    """
    write(bundle / "abebench-driver", driver)
    sanitizer = """
        case $2 in
          memcheck) cat checks/device-small.txt; exit 99 ;;
          racecheck) exit 124 ;;
          initcheck) echo 'Device not supported'; exit 99 ;;
        esac
    """
    assert run_script(bundle, {"compute-sanitizer": sanitizer}).returncode == 1
    result = abebench("import", bundle / gpu_check.ARCHIVE, "--dir", tmp_path, status=1)
    said = steps(result.stdout)
    starts = [said[step][:7] for step in ("same-bytes-ntt", "times", *SANITIZERS, "profile")]
    assert starts == ["FAILED;", "not run", "FAILED;", "not fin", "not run", "FAILED;", "not run"]
    assert "same-bytes-ntt, memcheck, synccheck; see" in result.stderr


@pytest.mark.full
def test_the_check_runs_in_place_and_leaves_an_archive(shim, tmp_path, monkeypatch):
    for name, value in with_tools(tmp_path, {}).items():
        monkeypatch.setenv(name, value)
    archive = gpu_check.check_here(gpu_check.plan_check("smoke"), shim, tmp_path / "here")
    with tarfile.open(archive) as tar:
        said = steps(tar.extractfile("checks/summary.txt").read().decode())
    assert said["times"] == "all points ran"
    assert said["memcheck"] == "not run, as there is no compute-sanitizer"


@pytest.mark.full
def test_a_cut_archive_is_refused(rehearsed, tmp_path):
    whole = (rehearsed / gpu_check.ARCHIVE).read_bytes()
    cut = tmp_path / "cut.tar.gz"
    cut.write_bytes(whole[: len(whole) // 2])
    assert "copy it again" in abebench("import", cut, "--dir", tmp_path, status=2).stderr
    assert list(tmp_path.iterdir()) == [cut]


@pytest.mark.parametrize(
    ("name", "count", "message"),
    [("../outside", 1, "a.tar is no bundle"), ("checks/log", 10_001, "more than the limit")],
)
def test_an_archive_of_other_things_is_refused(tmp_path, name, count, message):
    (tmp_path / "scratch").mkdir()
    with tarfile.open(tmp_path / "a.tar", "w") as tar:
        for _ in range(count):
            tar.addfile(tarfile.TarInfo(name), io.BytesIO())
    environment = os.environ | {"TMPDIR": str(tmp_path / "scratch")}
    result = abebench("import", "a.tar", cwd=tmp_path, env=environment, status=2)
    assert message in result.stderr and not any((tmp_path / "scratch").iterdir())


def mock_node(
    folder,
    device="ok",
    digest="same",
    times="ok",
    sanitizer="cat checks/device-small.txt",
    **limits,
):
    """Runs the script with a driver that only says what it is told to. Returns the steps."""
    gpu_check._write_steps(gpu_check.plan_check("smoke"), folder / "bundle")
    driver = f"""
        #!/bin/sh
        while read -r job; do
          case "$job" in
            *describe*) echo '{{"device":"mock"}}' ;;
            *check-device*) echo '{{"status":"{device}"}}' ;;
            *'"cuda"'*'"digest"'*) echo '{{"digest":"{digest}"}}' ;;
            *'"digest"'*) echo '{{"digest":"same"}}' ;;
            *) echo '{{"status":"'{times}'"}}' ;;
          esac
        done
    """
    write(folder / "bundle/abebench-driver", driver)
    result = run_script(folder / "bundle", {"compute-sanitizer": sanitizer}, **limits)
    return result.returncode, steps(result.stdout)


@pytest.mark.parametrize(
    ("fault", "step"),
    [
        ({}, None),
        ({"device": "failed"}, "device-small"),
        ({"digest": "other"}, "same-bytes-ntt"),
        ({"times": "skipped"}, "times"),
        ({"sanitizer": "cat checks/device-small.txt; exit 99"}, "racecheck"),
        ({"sanitizer": "true"}, "memcheck"),
    ],
)
def test_each_step_can_fail(tmp_path, fault, step):
    status, said = mock_node(tmp_path, **fault)
    with as_folder(tmp_path / "bundle" / gpu_check.ARCHIVE) as folder:
        faults = Bundle(folder).faults()
        assert any(folder.glob("jobs/*.round-0000.jsonl"))
    if step:
        assert status == 1 and said[step].startswith("FAILED") and step in faults
    else:
        assert (status, faults, said["memcheck"]) == (0, [], "passed")


def test_the_times_have_a_limit_and_come_after_the_sanitizers(tmp_path):
    status, said = mock_node(tmp_path, times="$(sleep 600)", TIMES_S="1")
    assert status == 1 and "not finished in 1 seconds" in said["times"]
    assert list(said)[-6:] == [*SANITIZERS, "times", "profile"]


def test_a_check_that_was_cut_short_has_not_passed(tmp_path):
    gpu_check._write_steps(gpu_check.plan_check("smoke"), tmp_path / "bundle")
    (tmp_path / "bundle/checks").mkdir()
    write(tmp_path / "bundle/checks/summary.txt", "device: mock\ndevice-small: passed\n")
    write(tmp_path / "bundle/checks/device-small.txt", "in /scratch/alice/check/abebench-driver")
    result = abebench("import", tmp_path / "bundle", "--dir", tmp_path, status=1)
    assert "the steps that it did not reach" in result.stderr
    (log,) = tmp_path.glob("results/*/checks/*/device-small.txt")
    assert log.read_text() == "in .../abebench-driver"
