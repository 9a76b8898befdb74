"""read_events.py READER FILE: prints the number of events that a real reader gets, and their sum
of weights. Pythia showers and hadronises them, and lists its own errors."""

import sys


def with_pylhe(path):
    import pylhe

    return [event.eventinfo.weight for event in pylhe.LHEFile.fromfile(path).events]


def with_hepmc3(path):
    from pyHepMC3 import HepMC3

    reader, weights = HepMC3.ReaderLHEF(path), []
    while True:
        event = HepMC3.GenEvent()
        reader.read_event(event)
        if reader.failed() and not event.particles():
            return weights
        weights.append(event.weight())


def with_pythia(path):
    import pythia8

    pythia = pythia8.Pythia("", False)
    for setting in ["Beams:frameType = 4", f"Beams:LHEF = {path}", "Next:numberShowEvent = 0"]:
        pythia.readString(setting)
    assert pythia.init()
    weights = []
    while pythia.next():
        assert pythia.event.size() > 50
        weights.append(pythia.infoPython().weight())
    assert pythia.infoPython().atEndOfFile()
    pythia.stat()
    return weights


weights = globals()[f"with_{sys.argv[1]}"](sys.argv[2])
print(f"\nEvents = {len(weights)} {sum(weights)}")
