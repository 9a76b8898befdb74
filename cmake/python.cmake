# The Python package is python/quiver with the shared library inside it.
if(NOT QUIVER_PROGRAMS)
  return()
endif()

# What `pip install` takes. The programs find their modules in lib/quiver of the environment.
if(SKBUILD)
  set(in_wheel COMPONENT wheel EXCLUDE_FROM_ALL)
  install(FILES $<TARGET_FILE:quiver> DESTINATION quiver RENAME libquiver.so ${in_wheel})
  foreach(name IN LISTS QUIVER_PROGRAM_NAMES)
    install(PROGRAMS $<TARGET_FILE:${name}> DESTINATION "${SKBUILD_SCRIPTS_DIR}"
      RENAME quiver-${name} ${in_wheel})
  endforeach()
  foreach(module quiver-lhapdf quiver-mpi)
    if(TARGET ${module})
      install(TARGETS ${module} DESTINATION "${SKBUILD_DATA_DIR}/lib/quiver" ${in_wheel})
    endif()
  endforeach()
  if(TARGET quiver-lhapdf)
    install(TARGETS quiver-lhapdf DESTINATION quiver ${in_wheel})
  endif()
  return()
endif()

# The same package of links, for PYTHONPATH=build/python.
file(GLOB sources CONFIGURE_DEPENDS python/quiver/*)
set(package "${PROJECT_BINARY_DIR}/python/quiver")
file(REMOVE_RECURSE "${package}")
file(MAKE_DIRECTORY "${package}")
foreach(file IN LISTS sources ITEMS "${PROJECT_BINARY_DIR}/quiver-lhapdf.so")
  get_filename_component(name "${file}" NAME)
  file(CREATE_LINK "${file}" "${package}/${name}" SYMBOLIC RESULT ignored)
endforeach()
file(CREATE_LINK "${PROJECT_BINARY_DIR}/libquiver${CMAKE_SHARED_LIBRARY_SUFFIX}"
  "${package}/libquiver.so" SYMBOLIC RESULT ignored)
