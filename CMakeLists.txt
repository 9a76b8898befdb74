cmake_minimum_required(VERSION 3.18)
project(Quiver VERSION 0.1.0 LANGUAGES C)

option(QUIVER_OPENMP "Build the OpenMP backend if the compiler has OpenMP" ON)
option(QUIVER_CUDA "Build the CUDA backend if nvcc is found" ON)
option(QUIVER_HWLOC "Bind threads with hwloc if it is found" ON)
option(QUIVER_MPI "Build the MPI module if MPI is found" ON)
option(QUIVER_WERROR "Treat warnings as errors" OFF)
option(QUIVER_SANITIZE "Build with ASan and UBSan" OFF)
option(QUIVER_TESTS "Build the tests, which need Criterion" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
include(cmake/flags.cmake)

add_library(quiver_internal STATIC
  core/colour.c
  core/helicities.c
  core/lines.c
  core/model.c
  core/plan.c
  core/process.c
  core/status.c
  core/planner/arena.c
  core/planner/closing.c
  core/planner/colour_sum.c
  core/planner/current.c
  core/planner/graph.c
  core/planner/recursion.c
  core/planner/schedule.c
  sampling/curand.c
  sampling/exact_sum.c
  sampling/phase_space.c
  sampling/stream.c
  sampling/tally.c
  backends/node.c
  backends/registry.c
  run/benchmark.c
  run/engine.c
  run/sampler.c
  run/tune.c
  timing/clock.c
  timing/profile.c)
target_link_libraries(quiver_internal PUBLIC quiver_flags m ${CMAKE_DL_LIBS})
set_source_files_properties(sampling/tally.c PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
include(backends/cpu/cpu.cmake)
include(backends/cuda/cuda.cmake)

add_library(quiver_apps STATIC
  apps/about.c
  apps/command_text.c
  apps/diagnose_command.c
  apps/event_output.c
  apps/file_command.c
  apps/findings.c
  apps/flags.c
  apps/json.c
  apps/json_text.c
  apps/kinematics.c
  apps/measure.c
  apps/momenta_file.c
  apps/numbers.c
  apps/options.c
  apps/output_file.c
  apps/placement.c
  apps/profile_output.c
  apps/progress.c
  apps/ranks.c
  apps/record.c
  apps/report.c
  apps/sample_command.c
  apps/signals.c
  apps/table.c
  apps/tune_command.c)
target_link_libraries(quiver_apps PUBLIC quiver_internal)
include(cmake/node.cmake)
string(REPLACE "GNU" "gcc" compiler "${CMAKE_C_COMPILER_ID}")
string(TOLOWER "${compiler} ${CMAKE_C_COMPILER_VERSION}" compiler)
set_source_files_properties(apps/about.c PROPERTIES COMPILE_DEFINITIONS
  "QV_VERSION=\"${PROJECT_VERSION}\";QV_COMPILER=\"${compiler}\"")

function(quiver_check_program name default_backend)
  add_executable(${name} "${PROJECT_SOURCE_DIR}/apps/check.c" ${ARGN})
  target_compile_definitions(${name} PRIVATE "QV_DEFAULT_BACKEND=${default_backend}")
  target_link_libraries(${name} PRIVATE quiver_apps)
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C)
endfunction()
quiver_check_program(check NULL)
quiver_check_program(gcheck "\"cuda\"")

if(QUIVER_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

list(JOIN QUIVER_ISAS " " isas)
message(STATUS "Quiver ${PROJECT_VERSION}, ${CMAKE_BUILD_TYPE} build with ${compiler}")
message(STATUS "  Instruction sets: ${isas}")
if(QUIVER_HAVE_OPENMP)
  message(STATUS "  OpenMP:           on; the default backend is openmp")
else()
  message(STATUS "  OpenMP:           off; the default backend is simd, on one thread")
endif()
if(QUIVER_HAVE_CUDA)
  message(STATUS "  CUDA:             ${CMAKE_CUDA_COMPILER_VERSION}, for ${CMAKE_CUDA_ARCHITECTURES}")
else()
  message(STATUS "  CUDA:             off; gcheck will only say so")
endif()
message(STATUS "  hwloc:            ${QUIVER_HWLOC_SUMMARY}")
message(STATUS "  MPI:              ${QUIVER_MPI_SUMMARY}")
message(STATUS "  Tests:            ${QUIVER_TESTS}")
