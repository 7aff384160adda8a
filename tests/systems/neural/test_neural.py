"""The `bilstm` and `transformer` systems, with tiny models."""

import logging
import random
import subprocess
import sys
from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

import sharedtask as api  # noqa: E402
from sharedtask import load_task  # noqa: E402
from sharedtask.problems import SharedTaskError, UsageError  # noqa: E402
from sharedtask.system import Negation, Sentence  # noqa: E402
from sharedtask.systems.neural.bilstm import BiLstm  # noqa: E402
from sharedtask.systems.neural.decoding import Tagset  # noqa: E402
from sharedtask.systems.neural.marking import QUESTIONS, marked, switch_costs  # noqa: E402
from sharedtask.systems.neural.network import Network  # noqa: E402
from sharedtask.systems.neural.recurrent import Layout, RecurrentEncoder  # noqa: E402
from sharedtask.systems.neural.subwords import SubwordEncoder, windows  # noqa: E402
from sharedtask.systems.neural.tagger import cue_rich  # noqa: E402
from sharedtask.systems.neural.transformer import Transformer  # noqa: E402
from sharedtask.testing import check_system  # noqa: E402

TASKS = ["demo-ner", "demo-negation", "demo-ellipsis"]


@pytest.fixture(params=["bilstm", "transformer"])
def tiny(request, bert):
    """Makes a small system of either kind."""
    if request.param == "bilstm":
        return lambda **options: BiLstm(**{"hidden": 16, "learning_rate": 0.03, "dropout": 0.1, "batch": 300} | options)
    return lambda **options: Transformer(**{"model": bert, "frozen": 0, "learning_rate": 0.005, "batch": 150} | options)


def fitted(system, task="demo-ner"):
    system.fit(load_task(task).split("train"), load_task(task).split("dev"))
    return system


@pytest.mark.parametrize("task", TASKS)
def test_it_learns_every_kind_of_task(tiny, task):
    train, system = load_task(task).split("train"), tiny(epochs=12)
    system.fit(train, None)
    assert train.score(system.predict(train)) > 40


@pytest.mark.parametrize(("keep", "scorings"), [("best", 2), ("last", 0)])
def test_keeping_the_last_epoch_leaves_dev_untagged(keep, scorings, caplog):
    with caplog.at_level(logging.INFO, "sharedtask"):
        fitted(BiLstm(epochs=2, hidden=4, keep=keep))
    assert caplog.text.count(", dev ") == scorings


def test_both_keep_the_contract(bert):
    check_system("bilstm:epochs=1,hidden=8,layers=2", "demo-negation")
    check_system(f"transformer:epochs=1,model={bert}", "demo-ner")


def test_saved_models_predict_the_same_in_a_new_process(bert, write, tmp_path):
    vectors = write("vectors.txt", "el 1 0 2\nde 0 1 1\nMadrid 3 1 0\n")
    systems = {
        "bilstm": BiLstm(epochs=2, hidden=16, learning_rate=0.03, batch=300, vectors=str(vectors)),
        "transformer": Transformer(epochs=2, model=bert, frozen=0, learning_rate=0.01, batch=150),
    }
    test = load_task("demo-ellipsis").split("test", labelled=False)
    for name, system in systems.items():
        fitted(system, "demo-ellipsis").save(tmp_path / name)
    vectors.unlink()
    script = (
        "import pathlib, sharedtask\n"
        "from sharedtask.systems.neural import bilstm, transformer\n"
        "for name, system in ('bilstm', bilstm.BiLstm()), ('transformer', transformer.Transformer(model='gone')):\n"
        "    system.load(pathlib.Path(name))\n"
        "    print(system.predict(sharedtask.load_task('demo-ellipsis').split('test', labelled=False)))\n"
    )
    printed = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True, capture_output=True, text=True)
    assert printed.stdout.splitlines() == [str(system.predict(test)) for system in systems.values()]
    assert {path.suffix for path in tmp_path.rglob("*.*")} <= {".json", ".npy", ".safetensors"}


def test_training_resumes_from_the_work_folder(tiny, tmp_path, caplog):
    task = load_task("demo-ner")
    interrupted = task.split("dev")
    interrupted.score = Mock(side_effect=[-1.0, KeyboardInterrupt])
    with pytest.raises(KeyboardInterrupt):
        tiny(epochs=2, workdir=tmp_path).fit(task.split("train"), interrupted)
    with caplog.at_level(logging.INFO, "sharedtask"):
        resumed = fitted(tiny(epochs=2, workdir=tmp_path))
    assert any(message.startswith("resuming") for message in caplog.messages)
    assert resumed.predict(task.split("dev")) == fitted(tiny(epochs=2)).predict(task.split("dev"))


def test_the_penalty_on_opening_a_cue_is_chosen_on_dev_and_saved(tmp_path):
    task, counts = load_task("demo-negation"), []
    dev = task.split("dev")

    def cues(predictions):
        return sum(tag.startswith("B") for tags in predictions for tag in tags)

    dev.score = lambda predictions: counts.append(cues(predictions)) or -counts[-1]
    system, loaded = BiLstm(epochs=1, hidden=8, learning_rate=1e-4), BiLstm()
    system.fit(task.split("train"), dev)
    system.save(tmp_path)
    loaded.load(tmp_path)
    assert cues(loaded.predict(dev)) == min(counts) < counts[0]


def test_the_network_reads_dev_once_for_all_the_penalties(monkeypatch):
    task, read, scores = load_task("demo-negation"), [], Network.scores

    def counted(network, texts, sentences):
        read.extend(sentences)
        return scores(network, texts, sentences)

    monkeypatch.setattr(Network, "scores", counted)
    BiLstm(epochs=1, hidden=8, keep="last").fit(task.split("train"), task.split("dev"))
    assert len(read) == len(task.split("dev"))


def test_every_word_of_an_odd_input_gets_a_tag(tiny):
    sentences = [Sentence(["Madrid"] * 700), Sentence([]), Sentence(["\u200b", "_", "x" * 90, "ñ" * 90, "日本"])]
    tags = fitted(tiny(epochs=1)).predict(sentences)
    assert list(map(len, tags)) == [700, 0, 5]


def test_context_stops_at_the_end_of_a_document():
    system = fitted(BiLstm(epochs=1, hidden=4, context=4))
    sentences = [Sentence(["a", "b"], document=document) for document in "xxxyy"]
    assert [len(passage.sentences) for passage in system._passages(sentences)] == [2, 1, 2]


def test_padding_does_not_change_a_words_vector(bert):
    short, long = ["Ana", "vive", "aquí"], ["extraordinariamente"] * 9
    for encoder in SubwordEncoder.pretrained(bert, 0), RecurrentEncoder(Layout.of(short * 2, 4, 2, 0.5), None):
        alone, padded = (encoder.eval()(list(map(encoder.read, texts))) for texts in ([short], [long, short]))
        assert torch.allclose(alone, padded[-3:], atol=1e-5)


@pytest.mark.parametrize("size", [1, 4, 7, 30])
def test_windows_keep_every_position_once(size):
    for length in range(1, 70):
        found = windows(length, size)
        assert [position for _, kept in found for position in kept] == list(range(length))
        assert all(len(read) <= size and set(kept) <= set(read) for read, kept in found)


def test_frozen_layers_do_not_learn(bert):
    model = SubwordEncoder.pretrained(bert, 0.5).model
    learning = [any(w.requires_grad for w in part.parameters()) for part in (model.embeddings, *model.encoder.layer)]
    assert learning == [False, False, True]


def test_only_sentences_far_from_any_cue_are_left_out():
    cue, lookalike = Sentence(["No", "va"], ["B", "O"]), Sentence(["no", "solo"], ["O", "O"])
    plain = replace(lookalike, words=["sí", "va"])
    assert cue_rich([cue, lookalike, plain], 0, random.Random(1)) == [cue, lookalike]
    assert cue_rich([cue, lookalike, plain], 1, random.Random(1)) == [cue, lookalike, plain]


@pytest.mark.parametrize("options", [{"epochs": 0}, {"batch": -1}, {"learning_rate": 0}, {"cueless": 2}])
def test_impossible_options_are_refused(tiny, options):
    with pytest.raises(UsageError, match=next(iter(options))):
        tiny(**options)


def test_a_folder_without_a_model_is_explained(tmp_path):
    with pytest.raises(SharedTaskError, match="cannot be loaded"):
        fitted(Transformer(model=str(tmp_path)))
    with pytest.raises(SharedTaskError, match="damaged"):
        BiLstm().load(tmp_path)


@pytest.mark.parametrize("name", ["XLNet", "T5", "ViT"])
def test_other_architectures_learn_or_are_refused(name, bert, tmp_path):
    tokenizer = transformers.AutoTokenizer.from_pretrained(bert)
    sizes = {
        "XLNet": {"d_model": 16, "n_layer": 2, "n_head": 2, "d_inner": 16},
        "T5": {"d_model": 16, "num_layers": 2, "num_heads": 2, "d_ff": 16, "d_kv": 8},
        "ViT": {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16},
    }
    config = getattr(transformers, f"{name}Config")(vocab_size=len(tokenizer), **sizes[name])
    transformers.AutoModel.from_config(config).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    if name == "ViT":
        with pytest.raises(SharedTaskError, match="cannot be loaded"):
            fitted(Transformer(model=str(tmp_path)))
    else:
        check_system(f"transformer:epochs=1,model={tmp_path}", "demo-ner")


def test_it_learns_scopes_and_keeps_them_when_saved(tiny, sharedtask, write, tmp_path):
    rule, demo = api.train("demo-negation", "scope-rule", tmp_path / "rule"), load_task("demo-negation")
    scoped = write("scoped.txt", api.predict(rule, demo.files("train")[0]))
    splits = [part for split in ("train", "dev", "test") for part in (f"--{split}", scoped)]
    sharedtask("init", tmp_path / "task", "--scorer", "negation", "--set", "metric=full_f1", *splits)
    system, loaded = fitted(tiny(epochs=12), tmp_path / "task"), tiny()
    system.save(tmp_path / "saved")
    loaded.load(tmp_path / "saved")
    test = load_task(tmp_path / "task").split("test")
    assert test.score(system.predict(test)) > 20 and loaded.predict(test) == system.predict(test)


def test_a_doubtful_word_joins_the_scope_around_it():
    tagset = Tagset(QUESTIONS, ["O", "S", "SE"])
    transitions = -np.array([*switch_costs(tagset.tags), [0, 0, 0]])
    doubtful, sure = (np.array([[0, 9, 0], [odds, 0, 0], [0, 0, 9]]) for odds in (1, 9))
    assert tagset.best("abc", doubtful, transitions) == ["S", "S", "SE"]
    assert tagset.best("abc", sure, transitions) == ["S", "O", "SE"]


def test_the_scope_network_has_its_own_defaults_and_obeys_options(bert):
    questions = marked([Sentence(["no", "va"], ["O", "SE"], negations=[Negation({0: "no"})])], "es")
    usual, given = Transformer(model=bert, epochs=1), Transformer(model=bert, epochs=1, frozen=0.5, batch=9)
    for system in usual, given:
        system.fit(questions, None)
        assert system._network.transitions.tolist() == [[0, -1], [-1, 0], [0, 0]]
    lowest_layers = [system._network.encoder.model.encoder.layer[0] for system in (usual, given)]
    assert [layer.output.dense.weight.requires_grad for layer in lowest_layers] == [True, False]
    assert [system._settings(QUESTIONS).batch for system in (usual, given)] == [300, 9]
