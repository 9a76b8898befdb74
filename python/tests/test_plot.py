import json
import re
import sys
from pathlib import Path

import pytest
from conftest import DATA, shell

from quiver.__main__ import main
from quiver.plot import samples

OLD = DATA / "release-0.2.0"


@pytest.fixture
def plot(monkeypatch, capsys):
    """Gives what the command prints, and the texts in its picture."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["quiver", "plot", *map(str, arguments), "-o", "a.svg"])
        main()
        return capsys.readouterr().out, re.findall(r">([^<>]+)</text>", Path("a.svg").read_text())

    return run


def test_shapes_agree_between_seeds_and_differ_between_cuts(plot):
    for seed, cut in enumerate([20, 20, 23]):
        shell(
            f"generate --process gg_ttg --cuts ptj={cut} --events 2000 --seed {seed} "
            f"--output {seed}.lhe.gz"
        )
    out, texts = plot("0.lhe.gz", "1.lhe.gz", "--test", "--labels", "$a_$", "<b>")
    assert {"top pT, GeV", "top pair mass, GeV", "jet rapidity"} <= set(texts)
    assert "mass of all final particles, GeV" not in texts and "lepton" not in out
    assert any(text.startswith("$a_$: 2000 events") for text in texts)
    with pytest.raises(SystemExit, match="differ"):
        plot("0.lhe.gz", "2.lhe.gz", "--test", "--shapes")
    shell("generate --events 50 --seed 1")
    for files in (["0.lhe.gz", "events.lhe"], ["events.lhe", "events.lhe", "--events", 30]):
        with pytest.raises(SystemExit, match="too little"):
            plot(*files, "--test")


def test_a_sample_has_its_cross_section_and_its_seven_scales(plot):
    report = shell(f"generate --cards {DATA}/cards --events 200 --seed 1 --set event_norm=unity")
    sample = samples.read(Path("events.lhe"), "", None)
    sigma = float(re.search(r"CrossSection = \( (\S+)", report)[1])
    weights = re.findall(r"<wgt id=.(\d+).> *(\S+?) *<", Path("events.lhe").read_text())
    means = [
        sum(float(w) for k, w in weights if int(k) == number) / 200
        for number in (1001, 1006, 1011, 1016, 1021, 1031, 1041)
    ]
    assert sample.weights.sum(0) / sigma == pytest.approx(means, rel=1e-5)
    masses = sample.columns["lepton pair mass, GeV"][1]
    assert masses.min() > 50 and abs(sorted(masses)[100] - 91) < 1
    out, texts = plot("events.lhe", "--events", 100)
    assert "100 events" in out and "(scales +" in out and "number of jets" in texts


def test_rates_of_every_kind_of_record(plot):
    shell("check --suite --min-time 0.01 --precision float --json-file suite.json")
    shell("generate --process gg_tt --events 10 --seed 1 --json-file events.json")
    files = ["suite.json", "events.json", OLD / "record.json", OLD / "results.json"]
    Path("cudacpp.json").write_text('[{"EvtsPerSec[MatrixElems] (3)": "1230.000 sec^-1"}]')
    _, texts = plot(*files, "cudacpp.json")
    assert sum(text.endswith("threads, float") for text in texts) == 1
    score = json.loads(Path("suite.json").read_text())["score"]
    assert {"geometric mean", f"{score:.3g}", "2.62e+05", "1.23e+03", "events a CPU second"} <= set(
        texts
    )


def test_sweeps_even_from_a_spreadsheet(plot):
    shell("check --tune --batch 64 --isa none --csv new.csv 1 64 1")
    Path("saved.csv").write_text((OLD / "sweep.csv").read_text().replace(",", "; "), "utf-8-sig")
    _, texts = plot("new.csv", OLD / "sweep.csv", "saved.csv")
    assert texts.count("matrix elements a second") == 3 and "isa none" in texts


def test_bad_files_are_named(plot):
    shell("generate --events 50 --seed 1 && head -c 20000 events.lhe > cut.lhe")
    shell(
        "generate --json-file none.json; echo '{\"quiver_record\": 2}' > new.json; echo a > a.txt"
    )
    Path("bad.gz").write_bytes(b"\x1f\x8b\x08" + bytes(7) + b"\xff" * 20)
    for files, message in [
        (["cut.lhe"], "cut.lhe after [1-9]"),
        (["bad.gz"], "cannot read bad.gz"),
        (["absent"], "cannot read absent"),
        (["events.lhe", OLD / "record.json"], "one kind of file"),
        (["none.json"], "none.json: that run made no events"),
        (["new.json"], "version 2"),
        (["a.txt"], "a.txt is no LHE file"),
    ]:
        with pytest.raises(SystemExit, match=message):
            plot(*files)
    assert not Path("a.svg").exists()
