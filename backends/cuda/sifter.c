// Sifts trials on the GPU, in the stream and the buffers of the worker that has their matrix
// element. Only the sums and the survivors come back.
#include "backends/cuda/worker.h"

#include <stdlib.h>

typedef struct {
  qv_device gpu;
  qv_buffers buffers, pinned;
  qv_sifted *sifted; // these two are pinned
  qv_point *survivors;
  qv_sieve copy; // has the device's arrays
  qv_sieve_launch launch;
} cuda_sifter;

static qv_status open_sifter(const qv_setup *setup, const qv_sieve *largest, void **sifter,
                             qv_error *error) {
  cuda_sifter *s = *sifter = calloc(1, sizeof *s);
  if (!s)
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory for a CUDA worker");
  s->gpu = qv_device_of(setup);
  s->buffers = qv_device_buffers();
  s->pinned = qv_pinned_buffers();
  QV_VISIT(visit, &s->gpu);
  QV_TRY(qv_cuda_check(visit.result, "start the GPU", error));
  qv_buffers *memory = &s->buffers;
  const qv_channels *c = &largest->channels;
  const qv_density_table *table = &largest->table;
  const size_t batch = setup->batch_events,
               numbers = (size_t)table->counts[0] * table->counts[1] * QV_TABLE_WIDTH;
  s->copy.channels.nodes = qv_add_buffer(memory, c->node_count, sizeof *c->nodes);
  s->copy.channels.children = qv_add_buffer(memory, c->child_count, sizeof *c->children);
  s->copy.channels.clusters = qv_add_buffer(memory, c->cluster_count, sizeof *c->clusters);
  s->copy.channels.edges = qv_add_buffer(memory, c->edge_count, sizeof *c->edges);
  s->copy.table.rows = qv_add_buffer(memory, numbers, sizeof *table->rows);
  const qv_topologies *t = &largest->topologies;
  s->copy.topologies.sets = qv_add_buffer(memory, t->set_count, sizeof *t->sets);
  s->copy.topologies.members =
      qv_add_buffer(memory, (size_t)t->set_count * t->word_count, sizeof *t->members);
  s->copy.topologies.ids = qv_add_buffer(memory, (size_t)t->set_count * t->word_count, 64);
  s->copy.flavours = qv_add_buffer(memory, largest->flavour_count, sizeof *largest->flavours);
  s->launch.sieve = qv_add_buffer(memory, 1, sizeof *largest);
  s->launch.sifted = qv_add_buffer(memory, 1, sizeof(qv_sifted));
  s->launch.points = qv_add_buffer(memory, batch, sizeof(qv_point));
  s->launch.rapidities = qv_add_buffer(memory, batch, sizeof(double));
  s->launch.lucks = qv_add_buffer(memory, batch, sizeof(double));
  s->launch.volumes = qv_add_buffer(memory, batch, sizeof(double));
  s->launch.values = qv_add_buffer(memory, batch * qv_density_values(c), sizeof(double));
  s->sifted = qv_add_buffer(&s->pinned, 1, sizeof *s->sifted);
  s->survivors = qv_add_buffer(&s->pinned, batch, sizeof *s->survivors);
  QV_TRY(qv_check_buffers(memory, "device", error));
  QV_TRY(qv_check_buffers(&s->pinned, "pinned", error));
  return numbers ? qv_cuda_check(cudaMemcpy((void *)s->copy.table.rows, table->rows,
                                            numbers * sizeof *table->rows, cudaMemcpyHostToDevice),
                                 "copy the parton densities", error)
                 : QV_OK;
}

static void close_sifter(void *sifter) {
  cuda_sifter *s = sifter;
  const qv_device gpu = s->gpu;
  QV_VISIT(visit, &gpu);
  qv_free_buffers(&s->buffers);
  qv_free_buffers(&s->pinned);
  free(s);
}

// The source is pageable, so it has been read when this returns. Gives `to`.
static void *upload(qv_cuda_worker *w, const void *to, const void *from, size_t bytes) {
  if (bytes)
    qv_cuda_transfer(w, (void *)to, from, bytes, cudaMemcpyHostToDevice);
  return (void *)to;
}

static void upload_sieve(const cuda_sifter *s, qv_cuda_worker *w, qv_sieve sieve) {
  const qv_channels *room = &s->copy.channels;
  qv_channels *c = &sieve.channels;
  c->nodes = upload(w, room->nodes, c->nodes, c->node_count * sizeof *c->nodes);
  c->children = upload(w, room->children, c->children, c->child_count * sizeof *c->children);
  c->clusters = upload(w, room->clusters, c->clusters, c->cluster_count * sizeof *c->clusters);
  c->edges = upload(w, room->edges, c->edges, c->edge_count * sizeof *c->edges);
  qv_topologies *t = &sieve.topologies;
  const size_t words = (size_t)t->set_count * t->word_count;
  t->sets = upload(w, s->copy.topologies.sets, t->sets, t->set_count * sizeof *t->sets);
  t->members = upload(w, s->copy.topologies.members, t->members, words * sizeof *t->members);
  t->ids = upload(w, s->copy.topologies.ids, t->ids, 64 * words);
  sieve.flavours =
      upload(w, s->copy.flavours, sieve.flavours, sieve.flavour_count * sizeof *sieve.flavours);
  sieve.table.rows = s->copy.table.rows;
  upload(w, s->launch.sieve, &sieve, sizeof sieve);
  upload(w, s->launch.sifted, &(qv_sifted){0}, sizeof(qv_sifted));
}

static int by_trial(const void *left, const void *right) {
  const qv_point *a = left, *b = right;
  return (a->trial > b->trial) - (a->trial < b->trial);
}

static qv_status sift(void *sifter, qv_sifting *job, qv_error *error) {
  const cuda_sifter *s = sifter;
  QV_START_CALL(w, job->worker);
  upload_sieve(s, w, *job->sieve);
  qv_cuda_start_batch(w, job->trials.count, false);
  w->batch.sifting = s->launch;
  w->batch.sifting.trials = job->trials;
  w->batch.running_alpha_s = w->batch.sifting.alpha_s = w->device.alpha_s;
  qv_cuda_launch(w, qv_cuda_sampling.map, &w->batch, w->batch.count);
  qv_cuda_launch(w, qv_cuda_sampling.fold, &w->batch, w->batch.count);
  w->setup.calls->compact(w);
  qv_cuda_launch(w, qv_cuda_sampling.weigh, &w->batch, w->batch.count);
  qv_fetched fetched;
  QV_TRY(w->setup.calls->wait(w, &fetched, error));
  const double start = qv_now();
  w->setup.calls->evaluate(w);
  qv_cuda_launch(w, qv_cuda_sampling.sift, &w->batch, w->batch.count);
  qv_cuda_transfer(w, s->sifted, s->launch.sifted, sizeof job->sifted, cudaMemcpyDeviceToHost);
  QV_TRY(w->setup.calls->wait(w, &fetched, error));
  job->matrix_seconds += qv_now() - start;
  job->sifted = *s->sifted;
  if (job->sifted.survivors)
    qv_cuda_transfer(w, s->survivors, s->launch.points, job->sifted.survivors * sizeof(qv_point),
                     cudaMemcpyDeviceToHost);
  QV_TRY(w->setup.calls->wait(w, &fetched, error));
  memcpy(job->survivors, s->survivors, job->sifted.survivors * sizeof(qv_point));
  qsort(job->survivors, job->sifted.survivors, sizeof(qv_point), by_trial);
  return QV_OK;
}

const qv_sifter_calls qv_cuda_sifter = {open_sifter, close_sifter, sift};
