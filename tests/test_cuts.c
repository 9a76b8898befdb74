// Cuts against angles and sums that are worked out here, and the divergences that they prevent.
#include "sampling/divergences.h"
#include "tests/support/events.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// Of the cut that the text names as prefix, the letters and suffix; 0 if it has none.
static double bound(const char *cuts, const char *prefix, char a, char b, const char *suffix) {
  char text[256], name[32];
  snprintf(text, sizeof text, ",%s", cuts);
  snprintf(name, sizeof name, ",%s%.2s%s=", prefix, (char[]){a, b}, suffix);
  return strstr(text, name) ? strtod(strstr(text, name) + strlen(name), NULL) : 0;
}

static bool is_within(double value, double least, double most) {
  return (least == 0 || value >= least) && (most == 0 || value <= most);
}

typedef struct {
  double mass, pt, ht;
} group;

static group sum_of(const double *momenta, qv_legs legs) {
  double sum[4] = {0}, ht = 0;
  for (; legs; legs &= legs - 1) {
    const double *p = momenta + (size_t)4 * (size_t)qv_first_leg(legs);
    ht += hypot(p[1], p[2]);
    for (int k = 0; k < 4; k++)
      sum[k] += p[k];
  }
  return (group){sqrt(fmax(minkowski(sum, sum), 0)), hypot(sum[1], sum[2]), ht};
}

static qv_legs legs_of(const char *roles, const char *letters) {
  qv_legs legs = 0;
  for (int k = 0; roles[k]; k++)
    legs |= strchr(letters, roles[k]) ? qv_leg(k) : 0;
  return legs;
}

static bool passes_sums(const qv_process *process, const double *momenta, const char *roles,
                        const char *cuts) {
  const qv_legs neutrinos = legs_of(roles, "n"), leptons = legs_of(roles, "lLn");
  bool pass =
      (!neutrinos || is_within(sum_of(momenta, neutrinos).pt, bound(cuts, "misset", 0, 0, ""),
                               bound(cuts, "misset", 0, 0, "max"))) &&
      is_within(sum_of(momenta, leptons).mass, bound(cuts, "mmnl", 0, 0, ""),
                bound(cuts, "mmnl", 0, 0, "max")) &&
      is_within(sum_of(momenta, legs_of(roles, "jJ")).ht, bound(cuts, "htj", 0, 0, "min"),
                bound(cuts, "htj", 0, 0, "max")) &&
      is_within(sum_of(momenta, legs_of(roles, "jJbB")).ht, bound(cuts, "iht", 0, 0, "min"),
                bound(cuts, "iht", 0, 0, "max"));
  for (int a = 0; a < process->leg_count; a++) {
    for (int b = 0; b < a; b++) {
      const qv_legs pair = qv_leg(a) | qv_leg(b);
      if (!(pair & ~leptons) &&
          (pair & neutrinos || process->particle[a]->id == -process->particle[b]->id))
        pass &= is_within(sum_of(momenta, pair).pt, bound(cuts, "ptll", 0, 0, "min"),
                          bound(cuts, "ptll", 0, 0, "max"));
    }
  }
  const qv_parameters usual = qv_default_parameters();
  for (const qv_part *part = process->parts + 1; part < process->parts + process->part_count;
       part++)
    pass &= is_within(fabs(sum_of(momenta, part->legs).mass - qv_mass(&usual, part->parent)), 0,
                      bound(cuts, "bwcutoff", 0, 0, "") * qv_width(&usual, part->parent));
  return pass;
}

// `roles` has a letter for each leg: j, b, l or a as in the names of the cuts, a capital for a
// decay product that only sums see, n for a neutrino, and a dot for one that is not cut.
static bool passes(const qv_process *process, const double *momenta, const char *roles,
                   const char *cuts) {
  double y[QV_MAX_LEGS] = {0}, phi[QV_MAX_LEGS] = {0};
  bool pass = passes_sums(process, momenta, roles, cuts);
  for (int a = 0; a < process->leg_count; a++) {
    const double *p = momenta + (size_t)4 * a;
    const char x = roles[a];
    y[a] = atanh(p[3] / p[0]);
    phi[a] = atan2(p[2], p[1]);
    pass &=
        is_within(hypot(p[1], p[2]), bound(cuts, "pt", x, 0, ""), bound(cuts, "pt", x, 0, "max")) &&
        is_within(fabs(y[a]), bound(cuts, "eta", x, 0, "min"), bound(cuts, "eta", x, 0, ""));
    for (int b = 0; b < a; b++) {
      const double distance = hypot(y[a] - y[b], remainder(phi[a] - phi[b], 2 * M_PI));
      const char z = roles[b];
      pass &= is_within(distance, bound(cuts, "dr", x, z, ""), bound(cuts, "dr", x, z, "max")) &&
              is_within(distance, bound(cuts, "dr", z, x, ""), bound(cuts, "dr", z, x, "max"));
      if (x == z && (x != 'l' || process->particle[a]->id == -process->particle[b]->id))
        pass &= is_within(sum_of(momenta, qv_leg(a) | qv_leg(b)).mass, bound(cuts, "mm", x, z, ""),
                          bound(cuts, "mm", x, z, "max"));
    }
  }
  return pass;
}

static void check_cuts(qv_engine *engine, double energy, const char *roles, const char *cuts) {
  const qv_plan *plan = engine->plan;
  qv_benchmark benchmark = benchmark_of(engine, energy, 1001, 1);
  sample all = keep_run(engine, benchmark);
  MUST(qv_make_phase_space(&plan->process, &plan->parameters, energy, false, cuts_of(cuts),
                           &benchmark.source.space, &error));
  sample cut = keep_run(engine, benchmark);
  uint64_t passed = 0;
  for (size_t e = 0; e < all.count; e++) {
    const bool pass = passes(&plan->process, all.momenta + e * all.width, roles, cuts);
    cr_assert(cut.weights[e] == (pass ? all.weights[e] : 0), "%s: event %zu", cuts, e);
    cr_assert(cut.values[e] == (pass ? all.values[e] : 0), "%s: event %zu", cuts, e);
    passed += pass;
  }
  cr_assert(cut.result.tally.passed == passed && passed > 0 && passed < all.count, "%s", cuts);
  free_sample(&all);
  free_sample(&cut);
}

Test(cuts, cuts_agree_with_angles_and_spare_the_tops) {
  const qv_process gluons = process_of("gg_ggg"), quarks = process_of("ud_ttud");
  named_setup setups[MOST_SETUPS];
  for (int k = list_setups(&quarks, true, setups); k--;) {
    qv_engine engine = open_setup(&quarks, NULL, &setups[k], (qv_plan_options){0});
    check_cuts(&engine, 1500, "....jj", "ptj=20,etaj=5,drjj=0.4");
    check_cuts(&engine, 1500, "....jj", "drjj=3.5");
    qv_engine_close(&engine);
    engine = open_setup(&gluons, NULL, &setups[k], (qv_plan_options){0});
    check_cuts(&engine, 1500, "..jjj", "ptj=150,etaj=1.2,drjj=1.5");
    qv_engine_close(&engine);
  }
}

Test(cuts, each_cut_on_leptons_and_masses) {
  const char *const cuts[] = {"mmjj=400", "ptl=150", "etal=1", "drll=2", "drjl=1", "mmll=400"};
  qv_engine engine = open_simd("uux_eegg", NULL);
  for (int k = 0; k < QV_COUNT(cuts); k++)
    check_cuts(&engine, 1500, "..lljj", cuts[k]);
  qv_engine_close(&engine);
}

Test(cuts, each_cut_on_photons_b_quarks_and_sums) {
  const struct {
    const char *name, *roles, *cuts[20];
  } cases[] = {
      {"u u~ > b b~ a a g",
       "..bbaaj",
       {"pta=100", "ptamax=300", "etaa=1", "etaamin=0.5", "draa=1,draamax=3", "draj=1,drajmax=3",
        "drab=1,drabmax=3.5", "mmaa=200,mmaamax=600", "ptb=100,ptbmax=400", "etab=2,etabmin=0.3",
        "drbb=1,drbbmax=3", "drbj=1,drbjmax=3.5", "mmbb=200,mmbbmax=600", "htjmin=100,htjmax=300",
        "ihtmin=500,ihtmax=800", "ptjmax=200", "etajmin=1"}},
      {"u u~ > e+ e- ve ve~ a",
       "..llnna",
       {"misset=200,missetmax=400", "mmnl=900,mmnlmax=1300", "ptllmin=100", "ptllmax=500",
        "dral=1,dralmax=3.5", "ptlmax=300", "etalmin=0.5", "drllmax=2", "mmllmax=400"}},
      {"u u~ > t t~ g, t > b e+ ve",
       "..BLn.j",
       {"bwcutoff=200", "ihtmin=400", "ptb=1e4,ptl=1e4,misset=100"}},
      {"u u~ > t t~ g, t > b e+ ve",
       "..bln.j",
       {"cut_decays=true,ptb=100,ptl=50", "cut_decays=T,drbl=1,drblmax=3,drjlmax=3"}}};
  for (int k = 0; k < QV_COUNT(cases); k++) {
    qv_engine engine = open_simd(cases[k].name, NULL);
    for (const char *const *cuts = cases[k].cuts; *cuts; cuts++)
      check_cuts(&engine, 1500, cases[k].roles, *cuts);
    qv_engine_close(&engine);
  }
}

// At 15 GeV, a tau's rapidity is far from its pseudorapidity.
Test(cuts, taus_are_cut_and_bosons_and_decay_products_are_not) {
  const struct {
    const char *name, *roles;
    double energy;
    const char *cuts;
  } cases[] = {{"u u~ > ta+ ta- a g", "..llaj", 15, "ptl=1,etal=1,drll=1,drjl=1,mmll=5"},
               {"e+ e- > e+ e- mu+ mu-", "..llll", 1500, "mmll=400"},
               {"u d~ > w+ h g", "....j", 1500, "ptj=300,ptl=300,drjj=2,drjl=2"},
               {"u u~ > z z g g, z > e+ e-", "......jj", 1500, "ptj=90,ptl=90,drjj=1,drjl=1"},
               {"u d~ > w+ e+ e- g, w+ > c s~", "....llj", 1500, "ptj=90,etal=2,drjj=1,mmll=200"}};
  for (int k = 0; k < QV_COUNT(cases); k++) {
    qv_engine engine = open_simd(cases[k].name, NULL);
    check_cuts(&engine, cases[k].energy, cases[k].roles, cases[k].cuts);
    qv_engine_close(&engine);
  }
}

Test(cuts, a_resonance_without_width_diverges_unless_it_is_cut_away) {
  qv_parameters stable = qv_default_parameters();
  stable.z_width = 0;
  qv_engine engine = open_simd("u u~ > e+ e- g", &stable);
  char lacks[QV_DIVERGENCE_TEXT];
  cr_expect(qv_find_divergence(engine.plan, cuts_of("ptj=20,mmll=80"), 1500, true, lacks));
  cr_expect(!qv_find_divergence(engine.plan, cuts_of("ptj=20,mmll=99"), 1500, true, lacks));
  qv_engine_close(&engine);
}

typedef struct {
  const char *name, *cuts, *missing;
} divergence;

static void check_divergences(const divergence *cases, int count) {
  for (int k = 0; k < count; k++) {
    qv_engine engine = open_simd(cases[k].name, NULL);
    const qv_cuts cuts = cuts_of(cases[k].cuts);
    char lacks[QV_DIVERGENCE_TEXT];
    cr_expect_str_eq(qv_find_divergence(engine.plan, cuts, 1500, true, lacks) ? lacks : "",
                     cases[k].missing, "%s with %s: %s", cases[k].name, cases[k].cuts, lacks);
    qv_engine_close(&engine);
  }
}

Test(cuts, divergences_are_named) {
  const divergence cases[] = {
      {"ee_mumu", "none", ""},
      {"gg_tt", "none", ""},
      {"gg_ttg", "etaj=5", "cuts on ptj"},
      {"gg_ttg", "PTJ = 1", ""},
      {"gg_ttgg", "ptj=20", "cuts on drjj"},
      {"gg_ttgg", "ptj=20,mmjj=10", ""},
      {"gg_ggg", "none", "cuts on ptj and drjj"},
      {"uux_ttuux", "ptj=5", "cuts on drjj"},
      {"ud_ttud", "ptj=5, etaj=-1", ""},
      {"g g > g g", "etaj=2", ""},
      {"g g > b b~ b b~", "none", ""},
      {"e+ e- > u u~", "none", ""},
      {"e+ e- > t t~ g", "none", "cuts on ptj"},
      {"e+ e- > u u~ g", "ptj=5", "cuts on drjj"},
      {"e- mu- > e- mu-", "none", "cuts on ptl"},
      {"e- u > e- u", "ptj=5", ""},
      {"ve d > e- u", "none", ""},
      {"uux_eegg", "ptj=20,drjj=0.4", "cuts on mmll"},
      {"uux_eegg", "madgraph", ""},
      {"udx_evgg", "ptj=20,drjj=0.4", ""},
      {"g b > g b", "ptj=20", ""},
      {"t b~ > e+ ve", "none", ""},
      {"g t > e+ ve b", "none", ""},
      {"g t > e+ ve b g", "madgraph", "stable beams: an incoming quark can decay"},
      {"b b~ > b b~", "madgraph", "cuts on ptb"},
      {"b b~ > b b~", "ptb=20", ""}};
  check_divergences(cases, QV_COUNT(cases));
}

Test(cuts, divergences_of_bosons_taus_and_decays) {
  const char *const products = "cuts on its decay products (cut_decays=true)";
  const char *const unstable = "stable beams: an incoming particle can decay";
  const divergence cases[] = {
      {"u u~ > a a", "none", "cuts on pta"},
      {"u u~ > a a", "madgraph", ""},
      {"u u~ > a g", "none", "cuts on ptj and pta"},
      {"u u~ > a g", "etaj=5", ""},
      {"u u~ > a a g", "madgraph", ""},
      {"u g > a u g", "ptj=9,pta=9,drjj=1", "cuts on draj"},
      {"e+ e- > mu+ mu- a", "pta=9", "cuts on ptl and mmll and dral"},
      {"u u~ > ve ve~ g", "misset=50", ""},
      {"u u~ > z g", "htjmin=50", ""},
      {"g g > t t~ a", "ptj=20", "cuts on pta"},
      {"ve ve~ > z h", "none", ""},
      {"a a > ta+ ta-", "none", ""},
      {"a a > e+ e-", "none", "cuts on ptl"},
      {"e+ e- > w+ w-", "none", ""},
      {"e+ e- > e+ e-", "none", "cuts on ptl"},
      {"e+ e- > e+ e-", "etal=2.5", ""},
      {"e+ e- > e- ve~ w+", "none", "cuts on ptl"},
      {"e+ e- > ve ve~ h", "none", ""},
      {"e+ e- > z mu+ mu-", "ptl=10", "cuts on mmll"},
      {"e+ e- > z ta+ ta-", "none", ""},
      {"u u~ > e+ ve mu- vm~", "none", ""},
      {"u d > u d h QCD=0", "none", ""},
      {"ta+ ta- > ta+ ta-", "etal=2.5", ""},
      {"ta+ ta- > ta+ ta-", "etal=8", "cuts on ptl"},
      {"w+ w+ > w+ w+", "madgraph", "a cut on its heavy particles, which Quiver lacks"},
      {"z e- > z e-", "madgraph", unstable},
      {"z z > e+ e-", "none", ""},
      {"e+ e- > ta+ mu- vm~ vt", "madgraph", "a width for its resonance"},
      {"g g > t t~, (t > b w+, w+ > e+ ve), t~ > b~ w-", "none", ""},
      {"e+ e- > t t~ g, t > b w+, t~ > b~ w-", "none", ""},
      {"u u~ > z g, z > e+ e-", "none", "cuts on ptj"},
      {"e+ e- > z h, z > u u~ g", "madgraph", products},
      {"e+ e- > z h, z > u u~ g", "madgraph,cut_decays=true", ""}};
  check_divergences(cases, QV_COUNT(cases));
}

// Partons collide at any energy, so a cut on eta bounds no momentum transfer.
Test(cuts, with_protons_eta_alone_leaves_a_divergence) {
  qv_engine engine = open_simd("u d > u d", NULL);
  char lacks[QV_DIVERGENCE_TEXT];
  cr_expect(!qv_find_divergence(engine.plan, cuts_of("etaj=2"), 13000, true, lacks));
  cr_expect(!qv_find_divergence(engine.plan, cuts_of("etaj=2,mmjj=50"), 13000, false, lacks));
  cr_assert(qv_find_divergence(engine.plan, cuts_of("etaj=2"), 13000, false, lacks));
  cr_expect_str_eq(lacks, "cuts on ptj");
  qv_engine_close(&engine);
}
