# The Fortran module. Inside another project it is built only if that one has enabled Fortran.
if(QUIVER_FORTRAN AND top_level AND NOT CMAKE_CROSSCOMPILING)
  if(NOT CMAKE_Fortran_COMPILER)
    unset(CMAKE_Fortran_COMPILER CACHE) # a search that failed before is tried again
  endif()
  include(CheckLanguage)
  check_language(Fortran)
  if(CMAKE_Fortran_COMPILER)
    enable_language(Fortran)
  endif()
endif()
if(NOT QUIVER_FORTRAN OR NOT CMAKE_Fortran_COMPILER_LOADED)
  return()
endif()
set(QUIVER_HAVE_FORTRAN ON)
set(QUIVER_FORTRAN_OPTIONS "$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-std=f2018;-Wall;-frecursive>"
  "$<$<AND:$<BOOL:${QUIVER_WERROR}>,$<COMPILE_LANG_AND_ID:Fortran,GNU>>:-Werror>")

quiver_objects(quiver_module include/quiver/quiver.f90)
target_compile_options(quiver_module PRIVATE ${QUIVER_FORTRAN_OPTIONS})
set_target_properties(quiver_module PROPERTIES
  Fortran_MODULE_DIRECTORY "${PROJECT_BINARY_DIR}/modules")

add_library(quiver_fortran STATIC $<TARGET_OBJECTS:quiver_module>)
add_library(Quiver::quiver_fortran ALIAS quiver_fortran)
target_link_libraries(quiver_fortran PUBLIC quiver)
target_include_directories(quiver_fortran INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/modules>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/quiver>")
