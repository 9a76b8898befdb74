# libquiver, shared and static, from the object libraries in QUIVER_PARTS. QUIVER_LINKS are the
# system's libraries that they need, by name or path, so that a user's build has nothing to find.
quiver_objects(quiver_core
  cards/card.c
  cards/library_parameters.c
  core/colour.c
  core/flows.c
  core/forms.c
  core/helicities.c
  core/lines.c
  core/model.c
  core/parameters.c
  core/plan.c
  core/process.c
  core/reaction.c
  core/spelling.c
  core/status.c
  core/planner/arena.c
  core/planner/closing.c
  core/planner/colour_sum.c
  core/planner/current.c
  core/planner/graph.c
  core/planner/bosons.c core/planner/fermions.c core/planner/gluons.c
  core/planner/sums.c
  core/planner/schedule.c
  core/text/numbers.c
  core/text/text_file.c
  sampling/channels/adaptation.c
  sampling/channels/channels.c
  sampling/random/curand.c
  sampling/cuts.c
  sampling/divergences.c
  sampling/statistics/exact_sum.c
  sampling/phase_space.c
  sampling/statistics/spectrum.c
  sampling/random/stream.c
  sampling/statistics/tally.c
  backends/facts.c
  node/node.c
  backends/registry.c
  backends/setup.c
  run/benchmark.c
  run/bridge.c
  run/engine.c
  run/evaluate.c
  generator/integrand.c
  generator/integration.c
  run/library.c
  generator/completion.c
  run/sampler.c
  run/tune.c
  timing/clock.c
  timing/profile.c)
set_source_files_properties(sampling/statistics/tally.c PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
set_source_files_properties(core/status.c PROPERTIES
  COMPILE_DEFINITIONS "QV_VERSION=\"${PROJECT_VERSION}\"")
set(QUIVER_PARTS quiver_core)
set(QUIVER_LINKS)
include(backends/cpu/cpu.cmake)
include(backends/cuda/cuda.cmake)

if(QUIVER_ZLIB AND NOT CMAKE_CROSSCOMPILING)
  find_package(ZLIB QUIET)
  set(QUIVER_HAVE_ZLIB ${ZLIB_FOUND})
endif()
if(QUIVER_HAVE_ZLIB)
  target_sources(quiver_core PRIVATE core/text/input_zlib.c)
  target_link_libraries(quiver_core PRIVATE ZLIB::ZLIB)
  list(APPEND QUIVER_LINKS ${ZLIB_LIBRARIES})
else()
  target_sources(quiver_core PRIVATE core/text/input_plain.c)
endif()
list(APPEND QUIVER_LINKS m ${CMAKE_DL_LIBS})
# What the linker finds by itself goes by name, so that the package works on another system.
foreach(folder IN LISTS CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
  string(REGEX REPLACE "[+.]" "\\\\\\0" folder "${folder}")
  list(TRANSFORM QUIVER_LINKS REPLACE "^${folder}/lib([^/]+)[.](so|a)$" "\\1")
endforeach()

list(TRANSFORM QUIVER_PARTS REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_library(quiver SHARED ${objects})
add_library(quiver_static STATIC ${objects})
foreach(library quiver quiver_static)
  add_library(Quiver::${library} ALIAS ${library})
  set_target_properties(${library} PROPERTIES OUTPUT_NAME quiver LINKER_LANGUAGE C)
  target_include_directories(${library} INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
    "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
  target_link_libraries(${library} PRIVATE ${QUIVER_LINKS})
  target_link_options(${library} PUBLIC ${sanitizers})
endforeach()
# The interface only ever grows, so the soname stays.
set_target_properties(quiver PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
if(NOT APPLE)
  target_link_options(quiver PRIVATE LINKER:--exclude-libs,ALL)
endif()
