#include "node/binding.h"

bool qv_open_binding(bool may_bind, int most_threads, qv_binding **binding) {
  (void)may_bind, (void)most_threads;
  *binding = NULL;
  return true;
}

void qv_close_binding(qv_binding *binding) {
  (void)binding;
}

int qv_take_share(qv_binding *binding, qv_neighbours neighbours) {
  (void)binding, (void)neighbours;
  return 0;
}

void qv_bind_thread(qv_binding *binding, int thread, int threads, const char *bus_id) {
  (void)binding, (void)thread, (void)threads, (void)bus_id;
}

void qv_read_placement(const qv_binding *binding, qv_neighbours neighbours,
                       qv_placement *placement) {
  (void)binding, (void)neighbours, (void)placement;
}
