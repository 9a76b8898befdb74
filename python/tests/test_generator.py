import awkward
import hist
import numpy as np
import pylhe
import pytest
import vector
from conftest import DATA, ROOT, interrupt, python, shell

import quiver


def test_the_cross_section_is_that_of_the_fortran():
    value, error = quiver.Generator("g g > t t~", energy=1500).cross_section(accuracy=0.001)
    assert error < 0.001 * value and abs(value - 6.860366) < 3 * error


def test_events_are_those_of_generate():
    generator = quiver.Generator(["gg_tt", "g g > t t~ g @7"], cuts={"ptj": 100}, threads=2)
    generator.cross_section()
    events = generator.events(2500, seed=3)
    shell(
        "generate --process gg_tt --add-process 'g g > t t~ g @7' --cuts ptj=100 --events 2500 "
        "--seed 3 --output theirs.lhe"
    )
    assert generator.write("ours.lhe.gz", 2.5e3, seed=3) == events.cross_section
    assert shell("gzip -dc ours.lhe.gz | sed 1,4d") == shell("sed 1,4d theirs.lhe")
    for k, event in enumerate(pylhe.LHEFile.fromfile("theirs.lhe").events):
        rows = [[p.e, p.px, p.py, p.pz, p.id, p.spin, p.color1, p.color2] for p in event.particles]
        arrays = (events.momenta[k], events.pdg[k], events.helicities[k], events.colours[k])
        assert np.allclose(np.column_stack(arrays), (rows + [[0] * 8])[:5], 1e-12, 1e-12)
        info = event.eventinfo
        ours = [events.weights[k], events.scales[k], events.alpha_s[k], events.process_numbers[k]]
        assert np.allclose(ours, [info.weight, info.scale, info.aqcd, info.pid], 1e-7)
    assert k + 1 == len(events)
    parts = generator.cross_sections
    assert list(parts) == ["g g > t t~", "g g > t t~ g"]
    assert sum(part.value for part in parts.values()) == pytest.approx(events.weights.mean())


def test_results_fit_other_packages_without_a_copy():
    events = quiver.Generator("gg_tt").events(100, seed=1)
    tops = events.vectors.view(vector.MomentumNumpy4D)[:, 2]
    assert tops.mass == pytest.approx(173) and np.shares_memory(tops, events.momenta)
    records = awkward.from_numpy(events.momenta)
    assert np.shares_memory(awkward.to_numpy(records), events.momenta)
    assert awkward.all(awkward.from_numpy(events.vectors).E[:, 0] == 750)
    filled = hist.Hist.new.Reg(10, 0, 750).Weight().fill(tops.pt, weight=events.weights / 100)
    assert filled.sum().value == pytest.approx(events.cross_section.value)
    assert events.vectors.dtype.names == ("E", "px", "py", "pz")
    loaded = python("-c", "'import sys, quiver; print(*sys.modules)'").split()
    assert not {"awkward", "hist", "vector", "matplotlib", "pylhe"} & set(loaded)


def test_cards_and_protons():
    generator = quiver.Generator(
        cards=DATA / "cards", settings={"xqcut": 25, "use_syst": False, "nevents": 50}
    )
    assert "xqcut=25" in str(generator) and "u u~ > mu+ mu- g\n" in generator.subprocesses
    events = generator.events()
    jets = events.vectors[:, 4:][events.pdg[:, 4:] != 0]
    assert len(events) == 50 and np.hypot(jets["px"], jets["py"]).min() > 25
    with pytest.warns(UserWarning, match="no energy is given"):
        quiver.Generator("p p > z", pdf=247000)


def test_settings_change_parameters_and_repeats_get_a_warning():
    generator = quiver.Generator("gg_tt", settings={"MT": 200})
    top = generator.events(1).momenta[0, 2]
    assert top**2 @ [1, -1, -1, -1] == pytest.approx(200**2)
    with pytest.warns(UserWarning, match="same events"):
        assert (generator.events(1).momenta[0, 2] == top).all()


def test_a_grid_is_shared_with_generate():
    quiver.Generator("gg_tt").save_grid("grid")
    assert "adapting 0.00" in shell("generate --process gg_tt --grid grid --frozen")
    with pytest.raises(ValueError, match="made for 'energy 1500'"):
        quiver.Generator("gg_tt", energy=1000).load_grid("grid")


def test_failures_have_the_library_s_messages():
    generator = quiver.Generator("gg_tt")
    for kind, message, work in [
        (ValueError, "ptj", lambda: quiver.Generator("gg_ttg")),
        (ValueError, "ptx", lambda: quiver.Generator("gg_ttg", cuts={"ptx": 1})),
        (TypeError, "needs a process", quiver.Generator),
        (TypeError, "number of events", generator.events),
        (ValueError, "count", lambda: generator.events(-1)),
        (ValueError, "seed", lambda: generator.events(1, seed=0.5)),
        (ValueError, "accuracy", lambda: generator.cross_section(2)),
        (ValueError, "accuracy", lambda: generator.cross_section(0)),
        (OSError, "absent/a.lhe", lambda: generator.write("absent/a.lhe", 10**9)),
    ]:
        with pytest.raises(kind, match=message):
            work()


def test_ctrl_c_or_the_progress_function_stops_a_run():
    generator = quiver.Generator("gg_ttg", cuts="madgraph")
    interrupt(lambda: generator.cross_section(1e-5))
    assert len(generator.events(10)) == 10

    def give_up(step, share):
        if step == "adapting" and 0 < share < 1:
            raise LookupError

    with pytest.raises(LookupError):
        quiver.Generator("gg_ttg", cuts="madgraph", progress=give_up).cross_section(1e-5)


def number_of(output, label):
    return float(output.split(label)[1].split()[0].rstrip(","))


def test_the_z_peak_is_that_of_its_partial_width():
    """On the peak it is 12 pi (partial / total width)^2 / M^2, and the photon adds 12 pb."""
    output = python(ROOT / "python/examples/z_line_shape.py", "picture.svg")
    partial = 1.16639e-5 * 91.188**3 / (24 * 2**0.5 * np.pi) * (1 + (1 - 4 * 0.222246) ** 2)
    peak = 12 * np.pi * (partial / 2.441404 / 91.188) ** 2 * 0.3893794e9
    assert number_of(output, "Peak =") == pytest.approx(peak + 12, rel=0.006)
    assert number_of(output, " at ") == 91.25


def test_the_lepton_of_a_top_goes_against_the_w():
    output = python(ROOT / "python/examples/top_decay_angles.py", "picture.svg")
    left_handed = 2 / ((173 / 80.419) ** 2 + 2)
    assert number_of(output, "=") == pytest.approx(-left_handed / 2, abs=0.008)


def test_the_values_are_those_of_the_fortran():
    lines = python(ROOT / "python/examples/against_fortran.py", "picture.svg").splitlines()
    assert len(lines) == 5
    assert all(number_of(x, "median") < 1e-13 and number_of(x, "worst") < 1e-7 for x in lines)


def test_the_manual_s_examples_run():
    text = (ROOT / "docs/python.md").read_text()
    blocks = [block.split("```")[0] for block in text.split("```python\n")[1:]]
    names = {}
    exec("".join(blocks), names)
    assert len(names["values"]) == len(names["events"]) == 1000
