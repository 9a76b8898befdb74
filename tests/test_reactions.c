// The expansion of p and j into subprocesses.
#include "generator/integrand.h"
#include "tests/support/events.h"

#include <stdlib.h>

// Counted by hand. With two jets: gg to gg or 4 pairs; 16 gq; 8 q q~ to gg or 4 pairs; and the 56
// other ordered pairs of quarks, which keep their flavours.
Test(reactions, subprocesses_are_counted_once) {
  const struct {
    const char *spelling;
    int subprocesses, processes;
  } cases[] = {{"gg_ttgg", 1, 1},       {"p p > t t~", 9, 2},
               {"P J > t t~ p", 25, 4}, {"p p > t t~ j j", 5 + 16 + 40 + 56, 12},
               {"p p > e+ e-", 8, 2},   {"p p > e+ ve", 4, 1},
               {"e+ e- > j j", 4, 2},   {"p g > t t~ j", 9, 3}};
  for (int k = 0; k < QV_COUNT(cases); k++) {
    qv_reaction reaction;
    MUST(qv_find_reaction(cases[k].spelling, NULL, &reaction, &error));
    cr_expect(reaction.subprocess_count == cases[k].subprocesses &&
                  reaction.process_count == cases[k].processes,
              "%s: %d, %d", cases[k].spelling, reaction.subprocess_count, reaction.process_count);
    qv_free_reaction(&reaction);
  }
}

Test(reactions, a_shared_plan_gives_the_value_of_each_subprocess) {
  const char *spellings[] = {"p p > t t~ j j", "p p > e+ e- j j", "p p > j mu- vm~ j", "p p > j j",
                             "p p > c j j"};
  for (int k = 0; k < QV_COUNT(spellings); k++) {
    qv_reaction reaction;
    MUST(qv_find_reaction(spellings[k], NULL, &reaction, &error));
    for (const qv_subprocess *s = reaction.subprocesses;
         s < reaction.subprocesses + reaction.subprocess_count; s++) {
      qv_engine shared = open_simd(reaction.processes[s->process].spelling, NULL);
      const int legs = qv_particle_count(&shared);
      const qv_particle *particles[QV_MAX_LEGS];
      for (int leg = 0; leg < legs; leg++)
        particles[leg] = qv_particle_of(s->ids[leg]);
      qv_process process;
      MUST(qv_make_process(particles, legs, NULL, &process, &error));
      qv_engine own = open_simd(process.spelling, NULL);
      sample events = draw_events(&own, 900, 1);
      qv_point point;
      double momenta[EVENT_WIDTH];
      memcpy(point.momenta, events.momenta, events.width * sizeof(double));
      qv_orient(&point, legs, s->swapped, momenta);
      cr_expect(deviation(value_of(&shared, momenta), events.values[0]) < 1e-10, "%s",
                process.spelling);
      cr_expect((process.needed & ~reaction.processes->needed) == 0);
      free_sample(&events);
      qv_engine_close(&own);
      qv_engine_close(&shared);
    }
    qv_free_reaction(&reaction);
  }
}
