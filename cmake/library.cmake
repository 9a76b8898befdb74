# libquiver, shared and static, from the object libraries in QUIVER_PARTS. QUIVER_LINKS are the
# system's libraries that they need, by name or path, so that a user's build has nothing to find.
quiver_objects(quiver_core)
quiver_sources(quiver_core core chains colour diagrams flows forms helicities lines model parameters plan
  names process reaction single_process spelling spelling_text status symmetry vertices)
quiver_sources(quiver_core core/planner arena bosons closing colour_blocks colour_sum current details
  fermions fusion gluons graph pieces rows schedule sums trees words)
quiver_sources(quiver_core core/planner bcj boson_line cone jumps mhv open_line shortcuts top_line unrolling)
quiver_sources(quiver_core core/text numbers text_file values)
quiver_sources(quiver_core sampling cuts divergences phase_space channels/adaptation channels/bounds
  channels/channels channels/variables
  scales/topologies random/curand random/stream statistics/exact_sum statistics/spectrum statistics/tally)
quiver_sources(quiver_core backends facts registry setup)
quiver_sources(quiver_core cards card card_values command_cards cuts_text job library_parameters
  run_card settling)
quiver_sources(quiver_core events columns digits escapes event_file event_process fields kinematics
  lhe_input lhe_output output_file particle_rows)
quiver_sources(quiver_core run benchmark bridge crew engine evaluate library rounding sampler tune)
quiver_sources(quiver_core generator adapting checkpoint collision completion decay_channels
  decay_kinematics decayer delivery density_table description drawing evaluator event_header
  fingerprint grid_file job merging migration opening pdf production record round sample team
  variations writing)
quiver_sources(quiver_core node modules)
quiver_sources(quiver_core timing clock profile)
file(RELATIVE_PATH folder "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}/quiver")
set_source_files_properties(node/modules.c PROPERTIES
  COMPILE_DEFINITIONS "_GNU_SOURCE;QV_MODULE_FOLDER=\"${folder}\"")
set_source_files_properties(events/packing_zlib.c PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)
set_source_files_properties(sampling/statistics/tally.c PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
set_source_files_properties(core/status.c PROPERTIES
  COMPILE_DEFINITIONS "QV_VERSION=\"${PROJECT_VERSION}\"")
set(QUIVER_PARTS quiver_core)
set(QUIVER_LINKS)
include(backends/cpu/cpu.cmake)
include(backends/cuda/cuda.cmake)

if(QUIVER_ZLIB AND NOT CMAKE_CROSSCOMPILING)
  find_package(ZLIB 1.2.9 QUIET) # for gzfwrite
  set(QUIVER_HAVE_ZLIB ${ZLIB_FOUND})
endif()
if(QUIVER_HAVE_ZLIB)
  target_sources(quiver_core PRIVATE core/text/input_zlib.c events/packing_zlib.c)
  target_link_libraries(quiver_core PRIVATE ZLIB::ZLIB)
  list(APPEND QUIVER_LINKS ${ZLIB_LIBRARIES})
else()
  target_sources(quiver_core PRIVATE core/text/input_plain.c events/no_packing.c)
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
