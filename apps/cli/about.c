#include "apps/cli/about.h"

#include "cards/job.h"
#include "sampling/random/curand.h"

const char qv_compiler[] = QV_COMPILER;

static void print_choices(const qv_backend *backend, const qv_settings *settings,
                          const char *indent) {
  qv_facts choices = {0};
  backend->describe(&(qv_subject){.settings = settings}, QV_ABOUT_CHOICES, &choices);
  for (int k = 0; k < choices.count; k++)
    printf("  %-11s %s%s\n", choices.all[k].label, indent, choices.all[k].text);
}

static void print_backend(const qv_job *job, const qv_backend *backend) {
  printf("  %-11s ", backend->name);
  if (!backend->configure) {
    printf("not in this build, which was made without %s\n", backend->needs);
    return;
  }
  printf("%s%s", backend->summary,
         strcmp(backend->name, job->settings.backend) == 0 ? " (default)" : "");
  const qv_settings settings = {.backend = backend->name};
  qv_setup setup;
  qv_process process;
  qv_error error;
  const bool runs = qv_find_process(qv_processes->name, NULL, &process, &error) == QV_OK &&
                    qv_configure(&process, &settings, &setup, &error) == QV_OK;
  printf("%s%s\n", runs ? "" : ": cannot run here. ", runs ? "" : error.message);
  if (runs && backend->uses_device)
    print_choices(backend, &settings, "  ");
}

static void print_list(const qv_job *job) {
  printf("Processes (--process):\n");
  for (const qv_named_process *process = qv_processes; process->name; process++)
    printf("  %-11s %s\n", process->name, process->spelling);

  printf("Or any tree-level process of the Standard Model, in MadGraph's spelling:\n"
         "- particles   g a z w+ w- h, d u s c b t, e- mu- ta- ve vm vt, and their antiparticles\n"
         "- orders      u u~ > d d~ QED=2, or QCD=0, QED==2, QED>0; without any, the lowest\n"
         "- filters     b b~ > ta+ ta- / h, u u~ > e+ e- $$ z, u u~ > z > e+ e-\n"
         "- decays      g g > t t~, (t > b w+, w+ > e+ ve), t~ > b~ w-\n"
         "- limits      %d particles in the production or in one decay, and %d in all\n"
         "generate also takes the labels p p~ j l+ l- vl vl~, and @N to number a process.\n",
         QV_MAX_PART_LEGS, QV_MAX_LEGS);
  printf("Backends (--backend):\n");
  for (int k = 0; qv_backends[k]; k++)
    print_backend(job, qv_backends[k]);

  printf("Instruction sets (--isa):\n");
  print_choices(qv_default_backend(), &job->settings, "");

  qv_curand *curand = NULL;
  qv_error error;
  printf("Random numbers:\n  --philox    runs here (default)\n  --common    runs here\n"
         "  --curhst    %s\n",
         qv_curand_open(NULL, &curand, &error) == QV_OK ? "runs here" : error.message);
  qv_curand_close(curand);
}

void qv_inform(const qv_app *app, const qv_command *command) {
  if (command->version)
    printf("Quiver %s [%s]\n", qv_version(), qv_compiler);
  if (command->help)
    app->print_help(command);
  if (command->list)
    print_list(command->job);
}
