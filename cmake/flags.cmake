# quiver_flags: what every C file of the project is compiled with.
add_library(quiver_flags INTERFACE)
target_include_directories(quiver_flags INTERFACE
  "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/include")
target_compile_definitions(quiver_flags INTERFACE _DEFAULT_SOURCE _DARWIN_C_SOURCE)

# Never -ffast-math: it would hide NaNs, and reorder the sums that make results reproducible.
set(options -ffp-contract=fast -fno-math-errno -fno-signed-zeros
  -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
  # An integer abs() of a real, or a real that silently becomes an integer, is a wrong result.
  -Werror=absolute-value -Werror=float-conversion)
# A parent project without a build type would otherwise get a library that is not optimised.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  list(APPEND options -O3)
endif()
if(QUIVER_WERROR)
  list(APPEND options -Werror)
endif()
if(QUIVER_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  list(APPEND options ${sanitizers} -fno-omit-frame-pointer -DQV_SANITIZE)
  target_link_options(quiver_flags INTERFACE ${sanitizers})
endif()
target_compile_options(quiver_flags INTERFACE "$<$<COMPILE_LANGUAGE:C>:${options}>")

# A part of the library. It exports only what quiver.h marks.
function(quiver_objects name)
  add_library(${name} OBJECT ${ARGN})
  target_link_libraries(${name} PRIVATE quiver_flags)
  set_target_properties(${name} PROPERTIES
    POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)
endfunction()

# Adds FOLDER/NAME.c to a target, for each further argument.
function(quiver_sources target folder)
  list(TRANSFORM ARGN REPLACE ".+" "${folder}/\\0.c")
  target_sources(${target} PRIVATE ${ARGN})
endfunction()
