"""`complete`, the function and the command, on tiny random models and on a real one."""

import re
import shutil

import pytest
import torch
import transformers
from tiny_models import bpe as bpe
from tiny_models import causal as causal
from tiny_models import has
from tiny_models import systems as systems

import cznlg


@pytest.fixture(scope="module")
def folder(causal, tmp_path_factory):
    folder = tmp_path_factory.mktemp("causal")
    for part in causal:
        part.save_pretrained(folder)
    return folder


@pytest.mark.parametrize(
    ("script", "line"),
    [
        (' said "a dog ran.', 'So said "a dog ran."'),
        (' a dog ran," he said.', "So a dog ran, he said."),
        (" a dog met Mr. T.", "So a dog met Mr. T."),
        (" a (dog ran,", "So a (dog ran.)"),
    ],
)
def test_a_line_has_its_quotes_closed_and_a_full_stop(causal, script, line):
    model, tokenizer = causal
    steps = iter(tokenizer.encode(script))

    def insist(module, inputs, logits):
        return logits.index_fill(2, torch.tensor([next(steps, 1)]), 200.0)

    with model.lm_head.register_forward_hook(insist):
        assert cznlg.complete(causal, "So", ["dog"], beams=1)[0].text == line


def test_the_command_prints_one_finished_line_that_starts_with_the_prompt(run, folder):
    command = [
        "complete",
        folder,
        "--prompt",
        "so\nThe cat ",
        "--mention",
        "dog",
        "--mention",
        "run",
    ]
    status, out, _ = run(*command)
    assert status == 0 and re.fullmatch(r"The cat\b.*[.!?]\W*\n", out)
    assert has("dog", out) and has("run", out)
    assert out.removeprefix("The cat").strip() == run(*command, "--no-echo")[1].strip()
    assert run(*command, "--seed", 1)[1] == run(*command, "--seed", 1)[1] != out


def test_a_chat_model_answers_the_prompt(causal, monkeypatch):
    monkeypatch.setattr(causal[1], "chat_template", "{{ messages[0].content }}<stop>")
    [line] = cznlg.complete(causal, "the cat sat", ["dog"])
    assert line.text == line.new and has("dog", line.text)
    assert cznlg.complete(causal, "the cat sat", ["dog"], chat=False)[0].text.startswith(
        "the cat sat"
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "at least one --mention"),
        (["--mention", "in the middle of", "--max-new-tokens", 2], "tokens are needed"),
        (["--mention", "dog", "--max-new-tokens", 500], "takes 160 tokens"),
        (["--mention", "dog", "--beams", 0], "beams must be"),
        (["--mention", "dog", "--temperature", "nan"], "temperature must be"),
        (["--mention", "dog", "--detector", "guess"], "Unknown detector"),
        (["--mention", "Karl\udcedn"], "not UTF-8"),
        (["--mention", "dog", "--chat"], "no chat template"),
        (["--mention", "dog", "--prompt", " "], "prompt is empty"),
    ],
)
def test_bad_usage_is_one_message_and_status_2(run, folder, options, message):
    status, out, err = run("complete", folder, "--prompt", "a", *options)
    assert (status, out) == (2, "") and message in err


def test_a_text_that_misses_its_words_is_an_empty_line_and_status_1(run, folder, tmp_path):
    hurried = shutil.copytree(folder, tmp_path / "hurried")
    transformers.GenerationConfig(max_time=1e-9).save_pretrained(hurried)
    status, out, err = run("complete", hurried, "--prompt", "a", "--mention", "in the middle of")
    assert (status, out) == (1, "\n") and "missing 'in the middle of'" in err


def test_a_folder_that_is_no_model_is_status_2(run, tmp_path):
    status, _, err = run("complete", tmp_path, "--prompt", "a", "--mention", "dog")
    assert status == 2 and "not a model folder" in err


def test_a_real_model_puts_a_phrase_inside_a_sentence_and_spells_czech(hub):
    from cznlg.completion.lines import load_model

    gpt2 = load_model("openai-community/gpt2")
    [line] = cznlg.complete(gpt2, "Last night my neighbour", ["in the middle of"], beams=1)
    assert re.fullmatch(r".*\w.* in the middle of .*\w[.!?]", line.new), line
    [line] = cznlg.complete(gpt2, "Bydlím v", ["Žižkov"], lang="cs", beams=1, max_new_tokens=20)
    assert "Žižkov" in line.new and "\ufffd" not in line.new
