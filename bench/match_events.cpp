// match_events FILE JETS: showers a matched sample of a Z boson with up to JETS jets in Pythia,
// and prints a line for each event that the matching keeps: its weight, the Z's pT, the anti-kT
// jets above 30 GeV, and the first three jet resolutions in GeV. The last line has the events read,
// and the matching scale that Pythia took from the file.
#include <Pythia8/Pythia.h>
#include <Pythia8Plugins/JetMatching.h>

#include <cstdio>

namespace {

// The leptons are left out of the jets.
void print_event(Pythia8::Pythia &pythia, std::vector<double> resolutions) {
  Pythia8::Vec4 boson;
  for (int k = 0; k < pythia.event.size(); k++) {
    Pythia8::Particle &particle = pythia.event[k];
    if (particle.isFinal() && particle.isLepton()) {
      boson += particle.p();
      particle.statusNeg();
    }
  }
  Pythia8::SlowJet jets(-1, 0.4, 30, 5);
  jets.analyze(pythia.event);
  resolutions.resize(3);
  std::printf("event %g %g %d %g %g %g\n", pythia.info.weight(), boson.pT(), jets.sizeJet(),
              resolutions[0], resolutions[1], resolutions[2]);
}

int shower(char **argv) {
  Pythia8::Pythia pythia("", false);
  for (const char *setting :
       {"Beams:frameType = 4", "JetMatching:merge = on", "JetMatching:scheme = 1",
        "JetMatching:setMad = on", "JetMatching:coneRadius = 1", "JetMatching:etaJetMax = 5",
        "PartonLevel:MPI = off", "HadronLevel:all = off", "TimeShower:QEDshowerByL = off",
        "Print:quiet = on"})
    pythia.readString(setting);
  pythia.settings.word("Beams:LHEF", argv[1]);
  pythia.readString(std::string("JetMatching:nJetMax = ") + argv[2]);
  const auto matching = std::make_shared<Pythia8::JetMatchingMadgraph>();
  pythia.setUserHooksPtr(matching);
  if (!pythia.init())
    return 1;
  while (!pythia.info.atEndOfFile())
    if (pythia.next())
      print_event(pythia, matching->getDJR());
  std::printf("read %ld %g\n", pythia.info.nTried(), pythia.settings.parm("JetMatching:qCut"));
  return 0;
}

} // namespace

int main(int argc, char **argv) try {
  return argc == 3 ? shower(argv) : 2;
} catch (const std::exception &) {
  return 1;
}
