"""The toolkit paper through a real run, and the models of its cipher and files."""

import json
from pathlib import Path

import pytest
from support import abebench, expect_model_refuses, needs, smoke_run, vectors

from abebench.schemes import get_scheme
from abebench.util.errors import InputError
from abebench.util.notation import parse_size

run = smoke_run("bsw")


def first_row(run, name):
    cells = run.cells(name)
    return {cell["metric"]: cell for cell in reversed(cells)}


@pytest.mark.skipif(Path("/dev/nvidiactl").exists(), reason="there is a GPU")
@pytest.mark.full
def test_without_a_gpu_its_cells_say_so(run):
    row = first_row(run, "table2")
    assert (row["cpu"]["published"], row["cpu"]["status"]) == ("94.49", "measured")
    for name in ("gpu", "speedup", "time.encrypt_kernels"):
        assert row[name]["status"] == "not measured" and "no CUDA device" in row[name]["note"]


@needs("openssl")
@pytest.mark.full
def test_the_commands_are_timed_beside_openssl(run):
    assert {cell["status"] for cell in first_row(run, "commands").values()} == {"measured"}


@pytest.mark.full
def test_the_split_is_drawn(run):
    assert "cipher and MAC" in (run.folder / "results/smoke/figures/bsw/figure6.svg").read_text()


def test_the_phases_are_parts_of_the_whole():
    ops = json.loads(abebench("measure", "cpabe-file", "bytes=1MB", "--json").stdout)["ops"]
    for op in ("encrypt", "decrypt"):
        parts = [ops[name]["samples_ns"][0] for name in ops if name.startswith(f"{op}_")]
        assert len(parts) == 4 and sum(parts) <= ops[op]["samples_ns"][0]


@pytest.mark.parametrize(
    ("scheme", "given", "field"),
    [
        ("aes-ctr", {"bytes": 17}, "ciphertext"),
        ("aes-ctr", {"backend": "portable"}, "ciphertext"),
        ("aes-ctr", {"cipher": "software-cbc"}, "ciphertext"),
        *(("cpabe-file", {"bytes": size}, "file") for size in (0, 65536, 65537)),
    ],
)
def test_the_model_agrees_and_catches_a_planted_fault(driver, scheme, given, field):
    lines = vectors(driver, scheme, **given)
    get_scheme(scheme).model(iter(lines))
    ending = lines[2][field][-16:]
    expect_model_refuses(scheme, lines, (1, field), field, lambda text: text[:-16] + ending)


def test_sizes_read_as_meant():
    for text in ("1572864", "1.5MB", "1,5 MiB", "1536k", "3*2^19 B", "0x180000", "1,572,864"):
        assert parse_size(text) == 3 * 2**19
    for text in ("MB", "1,024 MB", "1 TB", "1.5"):
        with pytest.raises(InputError):
            parse_size(text)
