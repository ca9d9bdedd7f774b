"""Two processes under torchrun, on loopback."""

import os
import subprocess
import sys

import pytest
import torch
from many_mrs import MODEL, hotel_mrs
from tiny_t5 import save_tiny

import cznlg

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="names Linux's loopback device")


def in_two_processes(*arguments):
    launcher = ["torch.distributed.run", "--nproc-per-node=2", "--local-addr=127.0.0.1"]
    meeting = ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0"]
    command = [sys.executable, "-m", *launcher, *meeting, "-m", "cznlg", *map(str, arguments)]
    done = subprocess.run(
        command, env=os.environ | {"GLOO_SOCKET_IFNAME": "lo"}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("kind", ["ensemble", "t5"])
def test_two_processes_train_the_model_that_one_does(tmp_path, kind):
    settings = {"share": 0.2, "fewest_steps": 6, "epochs": 2, "batch": 5}
    if kind == "t5":
        settings |= {"model": save_tiny(tmp_path / "base", "byt5"), "precision": "fp32"}
    else:
        settings |= {"members": 2, "width": 16, "recombined": 0, "composed": 0}
    alone = cznlg.train("sample", tmp_path / "one", progress=False, **settings)
    options = [f"--set={name}={value}" for name, value in settings.items()]
    in_two_processes("train", "--data", "sample", "--out", tmp_path / "two", *options)
    together = cznlg.load(tmp_path / "two")
    assert together.curves.keys() == alone.curves.keys()
    for name, costs in alone.curves.items():
        assert together.curves[name] == pytest.approx(costs, rel=1e-4)
    weights = together.network.state_dict(), alone.network.state_dict()
    torch.testing.assert_close(*weights, atol=1e-3, rtol=0)
    assert not list(tmp_path.glob("*partial*"))


def test_two_processes_generate_the_file_that_one_does(tmp_path, run):
    mrs = tmp_path / "mrs.txt"
    mrs.write_text("\n".join(hotel_mrs(2500)), "utf-8")
    command = ["generate", MODEL, "--input", mrs, "--seed=3", "--json"]
    assert run(*command, "--output", tmp_path / "one", "--workers=1")[0] == 0
    assert in_two_processes(*command, "--output", tmp_path / "two") == ""
    assert (tmp_path / "two").read_bytes() == (tmp_path / "one").read_bytes()
    assert not list(tmp_path.glob("*partial*"))
