# The CPU backends: one object library for each instruction set, from the same sources.
set_source_files_properties(backends/cpu/reduce.c PROPERTIES COMPILE_OPTIONS -ffp-contract=off)

# gcc otherwise loads all operands of a kernel first and then spills them, and does not interleave
# the long chains of Rambo.
set(QUIVER_WALK_OPTIONS "$<$<C_COMPILER_ID:GNU>:-fschedule-insns;-fsched-pressure>")
set_source_files_properties(backends/cpu/walk.c backends/cpu/worker.c PROPERTIES COMPILE_OPTIONS
  "${QUIVER_WALK_OPTIONS}")

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  # Clearing the registers' upper halves after each stage costs a light process a tenth of its time.
  # evaluate.c does it once for a batch.
  set_property(SOURCE backends/cpu/evaluate.c backends/cpu/unrolled.c backends/cpu/walk.c
    APPEND PROPERTY COMPILE_OPTIONS -mno-vzeroupper)
endif()

function(quiver_isa_library isa lanes float_lanes)
  set(sources evaluate.c reduce.c sifter.c unrolled.c walk.c worker.c)
  list(TRANSFORM sources PREPEND "${PROJECT_SOURCE_DIR}/backends/cpu/")
  quiver_objects(quiver_${isa} ${sources})
  target_compile_definitions(quiver_${isa} PRIVATE
    QV_ISA=${isa} QV_LANES=${lanes} QV_FLOAT_LANES=${float_lanes} QV_WALK=qv_walk_double
    QV_UNROLLED=qv_unrolled_double)
  target_compile_options(quiver_${isa} PRIVATE ${ARGN})

  quiver_objects(quiver_${isa}_float "${PROJECT_SOURCE_DIR}/backends/cpu/walk.c"
    "${PROJECT_SOURCE_DIR}/backends/cpu/unrolled.c")
  target_compile_definitions(quiver_${isa}_float PRIVATE
    QV_ISA=${isa} QV_LANES=${float_lanes} QV_FLOAT QV_WALK=qv_walk_float QV_UNROLLED=qv_unrolled_float)
  # Its vectors of doubles are wider than the registers, but only inlined functions pass them.
  target_compile_options(quiver_${isa}_float PRIVATE ${ARGN} -Wno-psabi)
  set(QUIVER_PARTS ${QUIVER_PARTS} quiver_${isa} quiver_${isa}_float PARENT_SCOPE)
endfunction()

# Each set's lanes in double and in float, and its compiler options.
set(isa_none 1 1 -fno-tree-vectorize -fno-tree-slp-vectorize)
set(isa_sse4 2 4 -msse4.2)
set(isa_avx2 4 8 -mavx2 -mfma -mtune=haswell)
set(isa_avx512 8 16 -mavx512f -mavx512dq -mavx512vl -mfma -mtune=skylake-avx512
  -mprefer-vector-width=512)
set(isa_neon 2 4)
set(possible none)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  list(APPEND possible sse4 avx2 avx512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  list(APPEND possible neon)
endif()
set(QUIVER_INSTRUCTION_SETS "${possible}" CACHE STRING "The instruction sets to build, beside scalar code")
set(QUIVER_ISAS none ${QUIVER_INSTRUCTION_SETS})
list(REMOVE_DUPLICATES QUIVER_ISAS)
foreach(isa IN LISTS QUIVER_ISAS)
  if(NOT isa IN_LIST possible)
    message(FATAL_ERROR "QUIVER_INSTRUCTION_SETS has '${isa}', but the choices are: ${possible}")
  endif()
  quiver_isa_library(${isa} ${isa_${isa}})
  target_compile_definitions(quiver_core PRIVATE QV_WITH_${isa})
endforeach()
target_sources(quiver_core PRIVATE
  backends/cpu/describe.c backends/cpu/dispatch.c backends/cpu/one_thread.c)

if(QUIVER_OPENMP)
  find_package(OpenMP QUIET COMPONENTS C)
  set(QUIVER_HAVE_OPENMP ${OpenMP_C_FOUND})
endif()
if(QUIVER_HAVE_OPENMP)
  quiver_objects(quiver_openmp backends/cpu/openmp.c)
  target_link_libraries(quiver_openmp PRIVATE OpenMP::OpenMP_C)
  list(APPEND QUIVER_PARTS quiver_openmp)
  list(APPEND QUIVER_LINKS ${OpenMP_C_LIBRARIES})
else()
  target_sources(quiver_core PRIVATE backends/cpu/no_openmp.c)
endif()
