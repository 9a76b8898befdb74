# The programs. They hold the static library, so an installed one needs nothing beside it.
add_library(quiver_apps STATIC node/load.c node/node.c)
quiver_sources(quiver_apps apps/cli about app command disturbance files placement progress ranks
  record signals)
quiver_sources(quiver_apps apps/check command_text diagnose_command event_output explain file_command
  findings json measure options profile_output record report sample_command session
  subprocesses suite_command suite_report table tune_command)
target_link_libraries(quiver_apps PUBLIC quiver_flags quiver_static)
include(cmake/node.cmake)
set_source_files_properties(apps/cli/about.c PROPERTIES
  COMPILE_DEFINITIONS "QV_COMPILER=\"${compiler}\"")

function(quiver_check_program name default_backend)
  add_executable(${name} apps/check/check.c)
  target_compile_definitions(${name} PRIVATE "QV_DEFAULT_BACKEND=${default_backend}")
  target_link_libraries(${name} PRIVATE quiver_apps)
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C)
endfunction()
quiver_check_program(check NULL)
quiver_check_program(gcheck "\"cuda\"")

add_executable(generate apps/generate/generate.c apps/generate/libraries.c apps/generate/options.c
  apps/generate/pack.c apps/generate/report.c)
target_compile_definitions(generate PRIVATE _GNU_SOURCE "QV_SOURCE_FOLDER=\"${PROJECT_SOURCE_DIR}\"")
target_link_libraries(generate PRIVATE quiver_apps)
set_target_properties(generate PROPERTIES LINKER_LANGUAGE C)
include(cmake/lhapdf.cmake)
set(QUIVER_PROGRAM_NAMES check gcheck generate)

if(QUIVER_HAVE_FORTRAN)
  add_executable(fcheck apps/fcheck/fcheck.f90 apps/fcheck/sampler.c)
  target_compile_options(fcheck PRIVATE ${QUIVER_FORTRAN_OPTIONS})
  target_include_directories(fcheck PRIVATE "${PROJECT_BINARY_DIR}/modules")
  target_link_libraries(fcheck PRIVATE quiver_module quiver_flags quiver_static)
  set_target_properties(fcheck PROPERTIES LINKER_LANGUAGE Fortran)
  list(APPEND QUIVER_PROGRAM_NAMES fcheck)
endif()

add_executable(call_sizes EXCLUDE_FROM_ALL bench/call_sizes.c)
target_link_libraries(call_sizes PRIVATE quiver_flags quiver)

# `peaks` builds peak-avx2 and its like, for bench/report.py.
add_custom_target(peaks)
foreach(isa IN LISTS QUIVER_ISAS)
  add_executable(peak-${isa} EXCLUDE_FROM_ALL bench/peak.c timing/clock.c)
  target_link_libraries(peak-${isa} PRIVATE quiver_flags m)
  target_compile_definitions(peak-${isa} PRIVATE $<TARGET_PROPERTY:quiver_${isa},COMPILE_DEFINITIONS>)
  target_compile_options(peak-${isa} PRIVATE $<TARGET_PROPERTY:quiver_${isa},COMPILE_OPTIONS>)
  add_dependencies(peaks peak-${isa})
endforeach()
