# The programs. They hold the static library, so an installed one needs nothing beside it.
add_library(quiver_apps STATIC
  apps/cli/about.c
  apps/cli/card_options.c
  apps/check/command_text.c
  apps/check/diagnose_command.c
  events/escapes.c
  apps/check/event_output.c
  apps/check/explain.c
  apps/check/file_command.c
  apps/check/findings.c
  apps/cli/flags.c
  apps/check/json.c
  apps/check/measure.c
  node/modules.c
  apps/cli/option_values.c
  apps/cli/options.c
  events/output_file.c
  apps/cli/placement.c
  apps/check/profile_output.c
  apps/cli/progress.c
  apps/cli/ranks.c
  apps/check/record.c
  apps/check/report.c
  apps/check/sample_command.c
  apps/cli/signals.c
  apps/check/stage_names.c
  apps/check/table.c
  apps/check/tune_command.c
  events/columns.c
  events/event_file.c
  events/fields.c
  events/kinematics.c
  events/lhe_input.c
  events/particle_rows.c
  run/rounding.c
  apps/check/subprocesses.c)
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

add_library(quiver_generate STATIC
  generator/checkpoint.c
  generator/grid_file.c
  generator/fingerprint.c
  apps/generate/lhe.c
  apps/generate/produce.c
  apps/generate/summary.c
  apps/generate/write_events.c)
target_link_libraries(quiver_generate PUBLIC quiver_apps)
if(QUIVER_HAVE_ZLIB)
  target_sources(quiver_generate PRIVATE events/packer_zlib.c)
  target_link_libraries(quiver_generate PRIVATE ZLIB::ZLIB)
else()
  target_sources(quiver_generate PRIVATE events/no_packer.c)
endif()
add_executable(generate apps/generate/generate.c)
target_link_libraries(generate PRIVATE quiver_generate)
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
