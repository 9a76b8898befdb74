enable_language(CXX)
find_package(PkgConfig REQUIRED)
pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)

set_source_files_properties(../backends/cpu/reduce.c PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
quiver_isa_library(portable8 8 16 -O1 -Wno-psabi)

if(QUIVER_HAVE_CUDA)
  include(gpu_model/gpu_model.cmake)
else()
  message(STATUS "Without nvcc, the tests of the CUDA backend are left out")
endif()

add_library(quiver_test_support STATIC
  support/events.c support/formulas.c support/generation.c support/lhe.c
  support/shell.c $<TARGET_OBJECTS:quiver_portable8> $<TARGET_OBJECTS:quiver_portable8_float>)
target_link_libraries(quiver_test_support PUBLIC quiver_apps PkgConfig::CRITERION)
# `.disabled = SANITIZED` marks a test whose time goes into statistics or into compiling device code,
# and whose host code other tests run as well.
target_compile_definitions(quiver_test_support PUBLIC SANITIZED=$<BOOL:${QUIVER_SANITIZE}>
  $<$<BOOL:${QUIVER_HAVE_OPENMP}>:QV_HAVE_OPENMP> $<$<BOOL:${QUIVER_HAVE_ZLIB}>:QV_HAVE_ZLIB>
  $<$<BOOL:${QUIVER_HAVE_CUDA}>:QV_HAVE_CUDA>
  "QV_DATA=\"${CMAKE_CURRENT_SOURCE_DIR}/data\"" "QV_PROGRAMS=\"${PROJECT_BINARY_DIR}\"")

set(QUIVER_TEST_CACHE "${CMAKE_CURRENT_BINARY_DIR}/cache" CACHE PATH
  "Where the tests keep compiled kernels and their listings")

# Runs test_PROGRAM as the test `name`, through any further words.
function(run_test name program)
  add_test(NAME ${name} COMMAND ${ARGN} $<TARGET_FILE:test_${program}> --jobs 1)
  # Tests run more threads than there are cores, where spinning would waste the time.
  set_tests_properties(${name} PROPERTIES ENVIRONMENT
    "OMP_WAIT_POLICY=passive;QUIVER_CACHE=${QUIVER_TEST_CACHE};GPU_MODEL_CODE=${QUIVER_TEST_CACHE}/listings")
endfunction()

function(quiver_test name)
  add_executable(test_${name} test_${name}.c)
  set_target_properties(test_${name} PROPERTIES LINKER_LANGUAGE C)
  target_link_libraries(test_${name} PRIVATE quiver_test_support)
  add_dependencies(test_${name} check gcheck generate)
  run_test(${name} ${name} ${ARGN})
endfunction()

foreach(name awkward_events cards command_line cuts drivers float gcheck generate laws lhe_files long
    long_generate madgraph_files momenta_files numerics planner processes reactions reference resume
    run_cards samples shortcuts spelling standard_model suite timing tuner unweighting waves)
  quiver_test(${name})
endforeach()

# The tests that loop over all backends take in CUDA too: on a GPU if there is one.
# The sanitizers see nothing of device code, so they get only the tests of the host's side.
if(QUIVER_HAVE_CUDA)
  set(on_any_gpu env QUIVER_TEST_CUDA=1 "${CMAKE_CURRENT_BINARY_DIR}/gpu-model" --unless-gpu)
  add_dependencies(quiver_test_support gpu_model)
  quiver_test(cuda ${on_any_gpu})
  target_link_libraries(test_cuda PRIVATE CUDA::toolkit)
endif()
if(QUIVER_HAVE_CUDA AND NOT QUIVER_SANITIZE)
  set(with_cuda ${on_any_gpu})
  quiver_test(gpu_model)
  quiver_test(gpu_values)
  foreach(name awkward_events cuts float laws reference shortcuts)
    run_test(${name}_with_cuda ${name} ${with_cuda})
    set_tests_properties(${name}_with_cuda PROPERTIES LABELS long)
  endforeach()
endif()
foreach(name channels phase_space reproducibility)
  quiver_test(${name} ${with_cuda})
endforeach()
target_sources(test_planner PRIVATE count_operations.cpp)
target_sources(test_shortcuts PRIVATE quadruple.c)
target_compile_options(test_shortcuts PRIVATE -O1)
target_link_libraries(test_planner PRIVATE stdc++)
target_compile_options(test_planner PRIVATE -O1)
target_compile_options(test_waves PRIVATE -O1) # it holds every kernel
add_library(slow_clock MODULE slow_clock.c)
target_link_libraries(slow_clock PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(quiver_test_support slow_clock)

find_package(Threads REQUIRED)
foreach(name library generator release) # these see only the shared library
  add_executable(test_${name} test_${name}.c support/lhe.c support/shell.c)
  target_compile_definitions(test_${name} PRIVATE
    $<TARGET_PROPERTY:quiver_test_support,INTERFACE_COMPILE_DEFINITIONS>)
  target_link_libraries(test_${name} PRIVATE
    quiver quiver_flags m Threads::Threads PkgConfig::CRITERION)
  add_dependencies(test_${name} check gcheck generate)
  run_test(${name} ${name})
endforeach()

if(QUIVER_HAVE_FORTRAN)
  add_executable(module_test module_test.f90)
  target_compile_options(module_test PRIVATE ${QUIVER_FORTRAN_OPTIONS})
  target_link_libraries(module_test PRIVATE quiver_fortran)
  quiver_test(fortran)
  add_dependencies(test_fortran fcheck module_test)
endif()
if(QUIVER_SANITIZE AND CMAKE_C_COMPILER_ID MATCHES Clang)
  include(fuzz/fuzz.cmake)
endif()
if(HWLOC_FOUND AND QUIVER_HWLOC)
  quiver_test(placement)
endif()
if(TARGET quiver-mpi)
  quiver_test(mpi)
  # It measures latencies, for which both ranks need a core.
  set_tests_properties(mpi PROPERTIES RUN_SERIAL ON)
endif()
set(QUIVER_HEP "" CACHE PATH "An environment as setup.sh makes it, with a PDF set and readers")
if(QUIVER_HEP)
  foreach(name hep production)
    quiver_test(${name})
    target_compile_definitions(test_${name} PRIVATE "QV_HEP=\"${QUIVER_HEP}\"")
  endforeach()
  target_compile_definitions(test_long_generate PRIVATE "QV_HEP=\"${QUIVER_HEP}\"")

  set(tests "${PROJECT_SOURCE_DIR}/python/tests")
  add_test(NAME python COMMAND "${QUIVER_HEP}/bin/python" -m pytest --quiet "${tests}")
  add_test(NAME pip_install COMMAND "${tests}/install.sh")
  set_tests_properties(python pip_install PROPERTIES ENVIRONMENT
    "PATH=${PROJECT_BINARY_DIR}:$ENV{PATH};PYTHONPATH=${PROJECT_BINARY_DIR}/python;LHAPDF_CONFIG=${LHAPDF_CONFIG};LHAPDF_DATA_PATH=${QUIVER_HEP}/sets;OMP_WAIT_POLICY=passive")
  set_tests_properties(pip_install PROPERTIES LABELS long)
endif()
set_tests_properties(long long_generate PROPERTIES LABELS long)
set_tests_properties(gcheck generate resume command_line PROPERTIES COST 100) # the longest go first

option(QUIVER_PORTABILITY_TESTS
  "Also compile the kernels as C++, and run on emulated CPUs (x86-64 hosts)" OFF)
if(QUIVER_PORTABILITY_TESTS)
  include(portability.cmake)
endif()
