import copy
import ctypes
import pickle
import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from conftest import DATA, ROOT, interrupt, shell

import quiver
from quiver import _library


def reference(name):
    table = np.loadtxt(DATA / name)
    return table[:24, :-2].reshape(24, -1, 4), table[:24, -2], table[:24, -1]


def test_the_structs_are_those_of_the_headers():
    lines = []
    for name, kind in vars(_library).items():
        if isinstance(kind, type) and hasattr(kind, "_fields_"):
            struct = "qv" + re.sub("([A-Z])", r"_\1", name).lower()
            for field, member in kind._fields_:
                lines.append(f"offsetof({struct}, {field}) == {getattr(kind, field).offset}")
                lines.append(f"sizeof((({struct} *)0)->{field}) == {ctypes.sizeof(member)}")
            if not issubclass(kind, _library.Sized):
                lines.append(f"sizeof({struct}) == {ctypes.sizeof(kind)}")
    assert len(lines) > 100
    with open("check.c", "w") as file:
        file.write("#include <quiver/generator.h>\n")
        file.writelines(f'_Static_assert({line}, "{line}");\n' for line in lines)
    shell(f"cc -fsyntax-only -I {ROOT}/include check.c")


def test_parameters_come_from_the_model_the_card_and_the_caller():
    momenta, alpha_s, truth = reference("gg_ttg.card2.txt")
    from_card = quiver.MatrixElement("gg_ttg", param_card=DATA / "card2.dat")
    assert from_card(momenta, alpha_s) == pytest.approx(truth, rel=1e-9)
    momenta, _, truth = reference("gg_ttg.txt")
    usual = {"top_mass": 173, "top_width": 1.4915, "alpha_s": 0.118}
    changed = quiver.MatrixElement("gg_ttg", param_card=DATA / "card2.dat", parameters=usual)
    assert changed(momenta) == pytest.approx(truth, rel=1e-9)
    assert changed(momenta, 0.236) == pytest.approx(8 * truth, rel=1e-9)

    momenta, alpha_s, truth = reference("sm/usx_evg.txt")
    mixed = quiver.MatrixElement(
        "u s~ > e+ ve g", model="sm-ckm", param_card=DATA / "param_card.dat"
    )
    assert mixed(momenta, alpha_s) == pytest.approx(truth, rel=1e-9)
    momenta, alpha_s, truth = reference("sm/bg_eebg.txt")
    light = quiver.MatrixElement(
        "b g > e+ e- b g", model="SM-no_b_mass", param_card=DATA / "param_card.dat"
    )
    assert light(momenta, alpha_s) == pytest.approx(truth, rel=1e-9)


def test_any_form_of_an_array_gives_the_same_values():
    momenta, alpha_s, truth = reference("gg_tt.txt")
    element = quiver.MatrixElement("g g > t t~")
    momenta = momenta.copy()
    values = element(momenta)
    assert values == pytest.approx(truth, rel=1e-9)
    frozen, wide = momenta.copy(), np.zeros((24, 4, 8))
    frozen.flags.writeable, wide[..., ::2] = False, momenta
    unaligned = np.frombuffer(b"x" + momenta.tobytes(), offset=1).reshape(momenta.shape)
    forms = [np.asfortranarray(momenta), momenta.astype(">f8"), momenta.tolist(), wide[..., ::2]]
    for form in [*forms, frozen, unaligned]:
        assert (element(form) == values).all()
    assert (element(momenta[::-3], alpha_s[::-3]) == values[::-3]).all()
    assert (element(momenta.reshape(2, 12, 4, 4), alpha_s.reshape(2, 12)).ravel() == values).all()
    assert element(momenta[3]).shape == () and element(momenta[3]) == values[3]
    assert element(momenta[:0]).shape == (0,)
    assert element(momenta.astype(np.float32)) == pytest.approx(truth, rel=1e-4)
    assert (element(np.tile(momenta, (300, 1, 1))) == np.tile(values, 300)).all()


@pytest.mark.parametrize("options", [{"backend": "scalar"}, {"threads": 2}, {"precision": "float"}])
def test_options_reach_the_backend(options):
    momenta, alpha_s, truth = reference("gg_ttg.txt")
    deviation = abs(quiver.MatrixElement("gg_ttg", **options)(momenta, alpha_s) / truth - 1).max()
    assert 1e-9 < deviation < 1e-3 if "precision" in options else deviation < 1e-9


def test_details_add_up():
    momenta, alpha_s, truth = reference("gg_tt.txt")
    element = quiver.MatrixElement("gg_tt")
    details = element.details(np.tile(momenta, (9, 1, 1)), np.tile(alpha_s, 9))
    assert details.helicity_values.sum(1) == pytest.approx(np.tile(truth, 9), rel=1e-9)
    assert details.flow_weights.shape == (216, 2) and (details.flow_weights > 0).all()
    assert len({tuple(row) for row in element.helicities}) == 16
    assert element.flows.shape == (2, 4, 2) and not element.flows[:, 2, 1].any()
    assert element.pdg.tolist() == [21, 21, 6, -6]


def test_failures_have_the_library_s_messages():
    momenta, _, truth = reference("gg_tt.txt")
    element = quiver.MatrixElement("gg_tt")
    for kind, message, work in [
        (ValueError, "charge", lambda: quiver.MatrixElement("g g > t t")),
        (ValueError, "model: ", lambda: quiver.MatrixElement("gg_tt", model="mssm")),
        (ValueError, "top_mass", lambda: quiver.MatrixElement("gg_tt", parameters={"mt": 1})),
        (ValueError, "threads", lambda: quiver.MatrixElement("gg_tt", threads=2**32 + 1)),
        (ValueError, "null", lambda: quiver.MatrixElement("gg_tt\0g")),
        (OSError, "absent.dat", lambda: quiver.MatrixElement("gg_tt", param_card="absent.dat")),
        (ValueError, r"\(events, 4, 4\)", lambda: element(momenta[:, :3])),
        (ValueError, r"\(events, 4, 4\)", lambda: element(momenta.reshape(24, 16))),
        (ValueError, "alpha_s has the shape", lambda: element(momenta, [0.1, 0.2])),
        (ValueError, "event 1: ", lambda: element(momenta, 1.2)),
        (TypeError, "complex", lambda: element(momenta + 0j)),
    ]:
        with pytest.raises(kind, match=message):
            work()
    many = np.tile(momenta, (10, 1, 1))
    many[100] = np.nan
    with pytest.raises(quiver.NotFiniteError, match="events 65 to 240.*at event 37") as caught:
        element(many)
    assert caught.value.values[-24:] == pytest.approx(truth, rel=1e-9)


def test_threads_may_share_an_object():
    momenta, _, truth = reference("gg_ttg.txt")
    element = quiver.MatrixElement("gg_ttg")
    parts = [np.repeat(momenta[k : k + 1], 60, 0) for k in range(24)] * 20
    with ThreadPoolExecutor(4) as pool:
        values = np.array(list(pool.map(element, parts)))
    assert values / np.tile(truth, 20)[:, None] == pytest.approx(1, rel=1e-9)


def test_a_copy_outlives_its_original():
    momenta, alpha_s, truth = reference("gg_ttg.card2.txt")
    for duplicate in (copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))):
        element = duplicate(quiver.MatrixElement("gg_ttg", param_card=DATA / "card2.dat"))
        generator = duplicate(quiver.Generator("gg_tt", energy=500))
        assert element(momenta, alpha_s) == pytest.approx(truth, rel=1e-9)
        assert generator.events(1).momenta[0, 0, 0] == 250


def test_ctrl_c_stops_a_long_call():
    momenta, _, truth = reference("gg_ttggg.txt")
    shares = []
    element = quiver.MatrixElement("gg_ttggg", progress=lambda step, share: shares.append(share))
    many = np.tile(momenta, (20000, 1, 1))
    interrupt(lambda: element(many))
    assert max(shares, default=0) < 1
    assert element(momenta) == pytest.approx(truth, rel=1e-9) and shares[-1] == 1
