# The module for `generate --pdf`, if lhapdf-config is found.
if(QUIVER_LHAPDF AND NOT CMAKE_CROSSCOMPILING)
  find_program(LHAPDF_CONFIG lhapdf-config)
  if(LHAPDF_CONFIG)
    include(CheckLanguage)
    check_language(CXX)
  endif()
endif()
if(NOT QUIVER_LHAPDF OR NOT LHAPDF_CONFIG OR NOT CMAKE_CXX_COMPILER)
  return()
endif()
enable_language(CXX)
foreach(fact cppflags libdir version)
  execute_process(COMMAND "${LHAPDF_CONFIG}" --${fact}
    OUTPUT_VARIABLE LHAPDF_${fact} OUTPUT_STRIP_TRAILING_WHITESPACE)
endforeach()
string(REGEX REPLACE "(^| +)-I" ";" folders "${LHAPDF_cppflags}") # 6.5.6 refuses its own --incdir
add_library(quiver-lhapdf MODULE generator/lhapdf.cpp)
target_include_directories(quiver-lhapdf SYSTEM PRIVATE ${folders})
target_compile_options(quiver-lhapdf PRIVATE -Wall -Wextra $<$<BOOL:${QUIVER_WERROR}>:-Werror>)
target_link_directories(quiver-lhapdf PRIVATE "${LHAPDF_libdir}")
target_link_libraries(quiver-lhapdf PRIVATE quiver_flags LHAPDF)
# That folder may also hold the C++ library that LHAPDF needs.
set_target_properties(quiver-lhapdf PROPERTIES PREFIX "" CXX_STANDARD 17
  BUILD_RPATH "${LHAPDF_libdir}" INSTALL_RPATH "${LHAPDF_libdir}")
add_dependencies(generate quiver-lhapdf)
install(TARGETS quiver-lhapdf DESTINATION "${CMAKE_INSTALL_LIBDIR}/quiver")
