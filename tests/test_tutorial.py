"""Runs the commands of docs/tutorial.md, with a smaller network and a free port."""

import json
import os
import re
import shlex
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

PAGE = (Path(__file__).parents[1] / "docs" / "tutorial.md").read_text("utf-8")
STEPS = [
    step.splitlines()
    for block in re.findall(r"```console\n(.*?)```", PAGE, re.DOTALL)
    for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]
]
SMALL = ["--preset", "fast", "--set", "width=64"]
# Wordings differ between networks, but each of these is in the page's answer and must be in ours.
ANSWERS = [
    ("z Třebíče", "do Karlových Varů", "ve 12:40"),
    ("Bezdrev", "zpoždění 1 minutu", "nemá wifi"),
    ("ze Zlína", "do Kladna", "5 přestupů"),
    ("z Opavy", "do Mariánských Lázní", "nenašla"),
]


def start(stack, arguments):
    arguments[-1] = "0"
    command = [sys.executable, "-m", "cznlg", *arguments]
    environment = os.environ | {"PYTHONUTF8": "1"}
    server = stack.enter_context(
        subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8", env=environment)
    )
    stack.callback(server.kill)
    return next(found[0] for line in server.stderr if (found := re.search(r"http://[\d.:]+", line)))


def test_the_tutorial_goes_from_a_spreadsheet_to_answers_over_http(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    answers = []
    with ExitStack() as stack:
        for command, *shown in STEPS:
            program, *arguments = shlex.split(command)
            if arguments[0] == "serve":
                address = start(stack, arguments)
            elif program == "curl":
                _, url, _, body = arguments
                url = url.replace("127.0.0.1:8000", address)
                reply = json.load(build_opener(ProxyHandler({})).open(url, body.encode()))
                assert reply["ok"]
                answers.append((reply["text"], shown[0]))
            else:
                if arguments[0] == "train":
                    arguments += SMALL + ["--set", "epochs=1"] * ("--overwrite" in arguments)
                status, out, err = run(*arguments)
                assert status == (arguments[0] == "check-slots"), err
                if arguments[0] == "generate":
                    answers.append((out, shown[0]))
                else:
                    assert not [line for line in shown if line.rstrip(". ") not in out + err]
    sheet = (tmp_path / "vlaky.csv").read_text("utf-8")
    for phrases, (text, shown) in zip(ANSWERS, answers, strict=True):
        assert all(phrase.lower() in text.lower() and phrase in shown for phrase in phrases), text
        assert phrases[0] not in sheet
