"""read_events.py READER FILE: prints the number of events that a real reader gets, their sum of
weights, and the number of an event's further weights. Pythia showers and hadronises them, and lists
its own errors."""

import sys


def with_pylhe(path):
    import pylhe

    return [(e.eventinfo.weight, len(e.weights)) for e in pylhe.LHEFile.fromfile(path).events]


def with_hepmc3(path):
    from pyHepMC3 import HepMC3

    reader, weights = HepMC3.ReaderLHEF(path), []
    while True:
        event = HepMC3.GenEvent()
        reader.read_event(event)
        if reader.failed() and not event.particles():
            return weights
        weights.append((event.weight(), len(event.weights()) - 1))


def with_pythia(path):
    import pythia8

    pythia = pythia8.Pythia("", False)
    for setting in ["Beams:frameType = 4", f"Beams:LHEF = {path}", "Next:numberShowEvent = 0"]:
        pythia.readString(setting)
    assert pythia.init()
    weights = []
    while pythia.next():
        assert pythia.event.size() > 50
        info = pythia.infoPython()
        weights.append((info.weight(), info.getWeightsDetailedSize()))
    assert pythia.infoPython().atEndOfFile()
    pythia.stat()
    return weights


found = globals()[f"with_{sys.argv[1]}"](sys.argv[2])
print(f"\nVariations = {max((count for _, count in found), default=0)}")
print(f"Events = {len(found)} {sum(weight for weight, _ in found)}")
