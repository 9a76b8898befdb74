# The programs. They hold the static library, so an installed one needs nothing beside it.
add_library(quiver_apps STATIC
  apps/about.c
  apps/card_options.c
  apps/command_text.c
  apps/diagnose_command.c
  apps/escapes.c
  apps/event_output.c
  apps/explain.c
  apps/file_command.c
  apps/findings.c
  apps/flags.c
  apps/json.c
  apps/measure.c
  apps/modules.c
  apps/option_values.c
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
  apps/stage_names.c
  apps/table.c
  apps/tune_command.c
  apps/events/columns.c
  apps/events/event_file.c
  apps/events/kinematics.c
  apps/events/lhe_events.c
  apps/events/particle_rows.c
  apps/events/rounding.c
  apps/events/subprocesses.c)
target_link_libraries(quiver_apps PUBLIC quiver_flags quiver_static)
include(cmake/node.cmake)
set_source_files_properties(apps/about.c PROPERTIES
  COMPILE_DEFINITIONS "QV_COMPILER=\"${compiler}\"")

function(quiver_check_program name default_backend)
  add_executable(${name} apps/check.c)
  target_compile_definitions(${name} PRIVATE "QV_DEFAULT_BACKEND=${default_backend}")
  target_link_libraries(${name} PRIVATE quiver_apps)
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C)
endfunction()
quiver_check_program(check NULL)
quiver_check_program(gcheck "\"cuda\"")

add_library(quiver_generate STATIC
  apps/generate/checkpoint.c
  apps/generate/grid_file.c
  apps/generate/job.c
  apps/generate/lhe.c
  apps/generate/produce.c
  apps/generate/summary.c
  apps/generate/write_events.c)
target_link_libraries(quiver_generate PUBLIC quiver_apps)
if(QUIVER_HAVE_ZLIB)
  target_sources(quiver_generate PRIVATE apps/generate/packer_zlib.c)
  target_link_libraries(quiver_generate PRIVATE ZLIB::ZLIB)
else()
  target_sources(quiver_generate PRIVATE apps/generate/no_packer.c)
endif()
add_executable(generate apps/generate/generate.c)
target_link_libraries(generate PRIVATE quiver_generate)
set_target_properties(generate PROPERTIES LINKER_LANGUAGE C)
include(cmake/lhapdf.cmake)
set(QUIVER_PROGRAM_NAMES check gcheck generate)

if(QUIVER_HAVE_FORTRAN)
  add_executable(fcheck apps/fortran/fcheck.f90 apps/fortran/sampler.c)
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
