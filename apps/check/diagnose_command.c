// --diagnose: measures the node on every rank. Rank 0 prints its own findings, and the others'
// warnings.
#include "apps/check/commands.h"
#include "apps/check/findings.h"
#include "node/node.h"

#include <stdlib.h>
#include <time.h>

static const double BUSY_SECONDS = 0.2, PING_PONG_SECONDS = 0.05;
enum { LARGEST_MESSAGE = 1 << 21, ROUND_TRIPS = 8 };

static double thread_seconds(void) {
  struct timespec used;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  return (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
}

static bool keep_busy(void *context, int worker) {
  const double start = qv_now(), used = thread_seconds();
  while (qv_now() < start + BUSY_SECONDS)
    continue;
  ((double *)context)[worker] = (thread_seconds() - used) / (qv_now() - start);
  return false;
}

static qv_node_facts measure_node(const qv_session *session) {
  const qv_setup *setup = &session->engine.setup;
  qv_node_facts facts = {.clock = setup->clock, .placement = session->placement, .cpu_share = 1};
  qv_clock_source(facts.clock_source, sizeof facts.clock_source);
  qv_clock_open(QV_MONOTONIC_CLOCK, &facts.monotonic);
  facts.isa = setup->about.instruction_set;
  facts.best_isa = setup->about.best_instruction_set;
  facts.trouble = *session->trouble.message ? session->trouble.message : NULL;
  const int threads = session->placement.threads;
  double *shares = qv_must_allocate(session->ranks, (size_t)threads, sizeof *shares);
  qv_barrier(session->ranks);
  setup->team(setup, threads, keep_busy, shares);
  for (int k = 0; k < threads; k++)
    facts.cpu_share = fmin(facts.cpu_share, shares[k]);
  free(shares);
  return facts;
}

static void print_findings(const qv_ranks *ranks, const qv_node_facts *facts) {
  char text[4096] = "";
  FILE *out = ranks->rank ? fmemopen(text, sizeof text - 1, "w") : stdout;
  if (out)
    qv_write_findings(facts, (qv_findings){out, ranks->rank});
  if (out && ranks->rank)
    fclose(out);
  char *all = qv_gather(ranks, false, text, sizeof text);
  for (int rank = 1; ranks->rank == 0 && rank < ranks->size; rank++)
    fputs(all + (size_t)rank * sizeof text, stdout);
  free(all);
}

// The least one-way time, which other work on the node can only raise. An empty message ends the
// echo.
static double ping_pong(const qv_session *session, int peer, char *buffer, size_t bytes) {
  const qv_transport *mpi = session->ranks->mpi;
  const qv_clock *clock = &session->engine.setup.clock;
  double least = INFINITY;
  for (const double end = qv_clock_read(clock) + PING_PONG_SECONDS;
       qv_clock_read(clock) < end || isinf(least);) {
    const double start = qv_clock_read(clock);
    for (int trip = 0; trip < ROUND_TRIPS; trip++) {
      mpi->send(peer, buffer, bytes);
      mpi->receive(peer, buffer, bytes);
    }
    least = fmin(least, qv_clock_interval(clock, start, qv_clock_read(clock)) / (2 * ROUND_TRIPS));
  }
  return least * qv_clock_correction(clock);
}

static void print_latencies(const qv_session *session, const int peers[2], char *buffer) {
  printf("\nMPI ping-pong from rank 0, one way, in microseconds:\n%10s %14s %14s\n", "bytes",
         "in a node", "between nodes");
  double smallest = 0;
  for (size_t bytes = 8; bytes <= LARGEST_MESSAGE; bytes *= 8) {
    printf("%10zu", bytes);
    for (int k = 0; k < 2; k++) {
      const double seconds = peers[k] ? ping_pong(session, peers[k], buffer, bytes) : 0;
      if (k == 0 && bytes == 8)
        smallest = seconds;
      if (peers[k])
        printf(" %14.2f", 1e6 * seconds);
      else
        printf(" %14s", "-");
    }
    putchar('\n');
  }
  if (peers[0])
    qv_judge_latency(smallest, (qv_findings){stdout, 0});
}

// Rank 0 plays with the first other rank of its node, and with the first rank of another node.
static void measure_mpi(const qv_session *session) {
  const qv_ranks *ranks = session->ranks;
  int *neighbours = qv_gather(ranks, true, &ranks->rank, sizeof(int));
  int *leaders = qv_gather(ranks, false, &neighbours[0], sizeof(int));
  int peers[2] = {0, 0};
  for (int rank = ranks->size - 1; rank > 0; rank--)
    peers[leaders[rank] != 0] = rank;
  free(neighbours);
  free(leaders);

  char *buffer = qv_must_allocate(ranks, LARGEST_MESSAGE, 1);
  if (ranks->rank == 0) {
    print_latencies(session, peers, buffer);
    for (int k = 0; k < 2; k++)
      if (peers[k])
        ranks->mpi->send(peers[k], buffer, 0);
  } else if (ranks->rank == peers[0] || ranks->rank == peers[1]) {
    for (size_t bytes = 0; (bytes = ranks->mpi->receive(0, buffer, LARGEST_MESSAGE));)
      ranks->mpi->send(0, buffer, bytes);
  }
  free(buffer);
}

void qv_diagnose_command(const qv_session *session) {
  const qv_ranks *ranks = session->ranks;
  const qv_setup *setup = &session->engine.setup;
  const qv_node_facts facts = measure_node(session);
  char model[128];
  qv_cpu_model(model, sizeof model);
  if (ranks->rank == 0)
    printf("Node: %s%s%s; backend %s; %d of %d rank(s) are on it.\n", model,
           *setup->about.device ? " with " : "", setup->about.device, setup->backend->name,
           ranks->node_size, ranks->size);
  print_findings(ranks, &facts);
  if (ranks->mpi)
    measure_mpi(session);
}
