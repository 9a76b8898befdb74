// All of Quiver's MPI calls. This is a module that apps/cli/ranks.c loads only under a launcher, so
// that other runs neither wait for MPI's libraries nor need them.
#include "apps/cli/ranks.h"

#include <mpi.h>

static MPI_Comm node;

// Only the main thread calls MPI.
static void start(int *rank, int *size, int *node_rank, int *node_size) {
  int provided = 0;
  MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, rank);
  MPI_Comm_size(MPI_COMM_WORLD, size);
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, *rank, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, node_rank);
  MPI_Comm_size(node, node_size);
}

static void finish(void) {
  MPI_Comm_free(&node);
  MPI_Finalize();
}

static void abort_all(void) {
  MPI_Abort(MPI_COMM_WORLD, 1);
}

static void gather_all(bool on_node, const void *mine, size_t bytes, void *all) {
  MPI_Allgather(mine, (int)bytes, MPI_BYTE, all, (int)bytes, MPI_BYTE,
                on_node ? node : MPI_COMM_WORLD);
}

static void add(void *unused, int64_t *numbers, size_t count) {
  (void)unused;
  MPI_Allreduce(MPI_IN_PLACE, numbers, (int)count, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
}

static void send_bytes(int rank, const void *data, size_t bytes) {
  MPI_Send(data, (int)bytes, MPI_BYTE, rank, 0, MPI_COMM_WORLD);
}

static size_t receive_bytes(int rank, void *data, size_t room) {
  MPI_Status status;
  int bytes = 0;
  MPI_Recv(data, (int)room, MPI_BYTE, rank, 0, MPI_COMM_WORLD, &status);
  MPI_Get_count(&status, MPI_BYTE, &bytes);
  return (size_t)bytes;
}

const qv_transport qv_mpi = {start, finish, abort_all, gather_all, add, send_bytes, receive_bytes};
