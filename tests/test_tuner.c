// --tune, on the CPU and on the GPU model. Nothing here depends on which setting is fastest.
#include "tests/support/shell.h"

#include <string.h>

TestSuite(tuner, .init = enter_scratch_folder, .fini = leave_scratch_folder);

// Runs Python with the sweep's CSV as `rows`, its fastest as `best`, and the last line as
// `command`.
static void check_sweep(const char *assertions) {
  output_of("python3 -c \"import csv; rows = list(csv.DictReader(open('sweep.csv'))); "
            "ok = [r for r in rows if r['status'] == 'ok']; "
            "best = max(ok, key=lambda r: float(r['matrix_elements_per_second'])); "
            "command = open('out').readlines()[-1]; values = lambda key: {r[key] for r in rows}; "
            "assert all(float(r['deviation']) < 1e-9 for r in ok); %s\"",
            assertions);
}

Test(tuner, cpu_sweep_ends_with_a_command_that_runs) {
  output_of(
      "check --tune --backend simd --process uux_ttg --cuts ptj=30 --energy 700.1 --alphas 0.13 "
      "--seed 5 --common --csv sweep.csv 4 64 3 > out");
  check_sweep(
      "assert len(ok) == len(rows) == 12 * len(values('isa')); "
      "assert values('layout') == {'aos', 'soa', 'aosoa'} and len(values('batch')) == 4; "
      "assert '--layout {layout} --isa {isa} --batch {batch} -p 4 64 3'.format(**best) in command");
  output_of("tail -n 1 out | sh | grep MatrixElemValue > tuned");
  output_of("check --process uux_ttg --cuts ptj=30 --energy 700.1 --alphas 0.13 --seed 5 --common "
            "-p 4 64 3 | grep MatrixElemValue | cmp - tuned");
  cr_expect_str_eq(output_of("ls"), "out\nsweep.csv\ntuned\n", "nothing is stored for later runs");
}

Test(tuner, what_is_given_is_held_fixed) {
  output_of("check --tune --backend scalar --layout soa --csv sweep.csv 1 64 1 > out");
  check_sweep(
      "assert len(rows) == 4 and values('layout') == {'soa'} and values('isa') == {'none'}");
}

#ifdef QV_HAVE_CUDA
Test(tuner, gpu_sweep) {
  output_of("gpu-model gcheck --tune --process uux_tt --csv sweep.csv 4 64 1 > out");
  check_sweep(
      "assert values('mapping') == {'thread', 'block'} and len(values('layout')) == 3; "
      "assert len(values('maxregcount')) == 5 and len(values('threads')) == 6; "
      "assert len({int(r['blocks']) * int(r['threads']) for r in rows}) >= 3; "
      "assert {r['cap_binds'] for r in ok if r['maxregcount'] == '64'} == {'yes'}; "
      "assert {r['cap_binds'] for r in ok if r['maxregcount'] == '255'} == {'no'}; "
      "assert all(int(r['registers']) * int(r['threads']) <= 65536 for r in ok); "
      "assert all(r in ok for r in rows if int(r['maxregcount']) * int(r['threads']) <= 65536); "
      "assert '--backend cuda --layout {layout} --mapping {mapping} --maxregcount {maxregcount} "
      "'.format(**best) in command; "
      "assert '-p {blocks} {threads} 1'.format(**best) in command");
  const char *out = output_of("cat out");
  expect_text(out, "regs stack shared occupancy");
  expect_text(out, "\nblock   168* ");
  expect_text(out, "\nblock    64  ");
  expect_text(out, "skipped: a block of 1024 threads cannot be launched");
  expect_text(output_of("tail -n 1 out | gpu-model sh"), "SIGMA_SM_UUX_TTX_CUDA");
}

Test(tuner, the_gpu_sweep_covers_the_choices_of_waves, .disabled = SANITIZED) {
  output_of("gpu-model gcheck --tune --process uux_tt --tile 1 --maxregcount 100 --layout aos "
            "--csv sweep.csv 1 64 1 > out");
  check_sweep("assert values('block_events') >= {'1', '2', '4', '8', '16', '32'}; "
              "assert values('tile') == {'1'} and values('maxregcount') == {'100'}");
  output_of("gpu-model gcheck --tune --process uux_tt --block-events 8 --maxregcount 100 --layout "
            "aos --csv sweep.csv 1 64 1 > out");
  check_sweep("assert values('block_events') == {'8'} and values('tile') >= {'1', '2', '4'}; "
              "assert '--block-events 8 ' in command");
}

Test(tuner, wrong_values_fail_and_never_win) {
  expect_refusal("GPU_MODEL_FAULT=wrong-with-64-threads gpu-model gcheck --tune --mapping thread "
                 "--maxregcount 255 --layout soa "
                 "--csv sweep.csv 4 64 1 > out",
                 "settings gave wrong values");
  check_sweep("assert {r['threads'] for r in rows if r['status'] == 'wrong'} == {'64'}; "
              "assert ' 64 1' not in command");
  expect_text(output_of("cat out"), "WRONG: its values are off by 1.0e-06");
}
#endif

Test(tuner, an_interrupt_gives_the_best_so_far) {
  const outcome *stopped = run("check --tune > out & until [ -s out ]; do sleep 0.01; done; "
                               "kill -INT $!; wait $!");
  cr_expect(stopped->status == 130);
  expect_text(output_of("tail -n 2 out"), "Fastest so far (PARTIAL)");
}
