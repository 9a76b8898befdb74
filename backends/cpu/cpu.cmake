# The CPU backends: one object library for each instruction set, from the same sources.
set_source_files_properties(backends/cpu/reduce.c PROPERTIES COMPILE_OPTIONS -ffp-contract=off)

# gcc otherwise loads all operands of a kernel first, and then spills them.
set(QUIVER_WALK_OPTIONS "$<$<C_COMPILER_ID:GNU>:-fschedule-insns;-fsched-pressure>")
set_source_files_properties(backends/cpu/walk.c PROPERTIES COMPILE_OPTIONS "${QUIVER_WALK_OPTIONS}")

function(quiver_isa_library isa lanes float_lanes)
  set(sources evaluate.c mapper.c reduce.c walk.c worker.c)
  list(TRANSFORM sources PREPEND "${PROJECT_SOURCE_DIR}/backends/cpu/")
  quiver_objects(quiver_${isa} ${sources})
  target_compile_definitions(quiver_${isa} PRIVATE
    QV_ISA=${isa} QV_LANES=${lanes} QV_FLOAT_LANES=${float_lanes} QV_WALK=qv_walk_double)
  target_compile_options(quiver_${isa} PRIVATE ${ARGN})

  quiver_objects(quiver_${isa}_float "${PROJECT_SOURCE_DIR}/backends/cpu/walk.c")
  target_compile_definitions(quiver_${isa}_float PRIVATE
    QV_ISA=${isa} QV_LANES=${float_lanes} QV_FLOAT QV_WALK=qv_walk_float)
  # Its vectors of doubles are wider than the registers, but only inlined functions pass them.
  target_compile_options(quiver_${isa}_float PRIVATE ${ARGN} -Wno-psabi)
  set(QUIVER_PARTS ${QUIVER_PARTS} quiver_${isa} quiver_${isa}_float PARENT_SCOPE)
endfunction()

quiver_isa_library(none 1 1 -fno-tree-vectorize -fno-tree-slp-vectorize)
set(QUIVER_ISAS none)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  quiver_isa_library(sse4 2 4 -msse4.2)
  quiver_isa_library(avx2 4 8 -mavx2 -mfma -mtune=haswell)
  quiver_isa_library(avx512 8 16 -mavx512f -mavx512dq -mavx512vl -mfma -mtune=skylake-avx512
    -mprefer-vector-width=512)
  list(APPEND QUIVER_ISAS sse4 avx2 avx512)
  target_compile_definitions(quiver_core PRIVATE QV_HAVE_X86)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  quiver_isa_library(neon 2 4)
  list(APPEND QUIVER_ISAS neon)
  target_compile_definitions(quiver_core PRIVATE QV_HAVE_NEON)
endif()
target_sources(quiver_core PRIVATE backends/cpu/describe.c backends/cpu/dispatch.c)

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
