// The GPU model itself: it runs right kernels rightly, and stops at wrong ones.
#include "tests/support/shell.h"

#include <string.h>

TestSuite(gpu_model, .init = enter_scratch_folder, .fini = leave_scratch_folder);

Test(gpu_model, runs_right_kernels_and_stops_at_wrong_ones) {
  const struct {
    const char *kernel;
    int status;
    const char *text;
  } cases[] = {{"barrier", 0, "16 passes, 0 of them"},
               {"warp-barrier", 0, "right"},
               {"mixture", 0, "right"},
               {"reduce", 0, "right"},
               {"conflicts", 0, "64 passes, 60 of them from bank conflicts"},
               {"no-opt-in", 1, "invalid argument"},
               {"no-barrier", 99, "shared memory"},
               {"no-warp-barrier", 99, "race: another thread wrote"},
               {"no-second-barrier", 99, "race: another thread read"},
               {"past-global", 99, "self_test.cu\", line"},
               {"past-shared", 99, "shared memory out of bounds"},
               {"unwritten", 99, "unwritten shared memory"},
               {"unknown-instruction", 99, "unknown instruction"},
               {"unknown-function", 99, "cudaGraphCreate is not modelled"}};
  for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
    for (int h100 = 0; h100 < 2; h100++) {
      const outcome *result = run("gpu-model --gpu %s --stats model_self_test %s 2>&1",
                                  h100 ? "h100" : "a100", cases[k].kernel);
      cr_expect(result->status == cases[k].status && strstr(result->out, cases[k].text),
                "%s: status %d, %s", cases[k].kernel, result->status, result->out);
    }
  }
}
