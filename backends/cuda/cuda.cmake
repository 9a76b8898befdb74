# The CUDA backend. Its runtime is linked statically and loads the driver only when used, so every
# program starts on a machine without CUDA.

# Waves are planned without CUDA, so every build can test them.
set(sources banks.c bundles.c schedule.c shapes.c steps.c stream.c waves.c)
list(TRANSFORM sources PREPEND backends/cuda/waves/)
target_sources(quiver_core PRIVATE ${sources})

if(QUIVER_CUDA AND NOT CMAKE_CROSSCOMPILING)
  # NVIDIA's installer leaves nvcc off the PATH. A search that failed before is tried again.
  if(NOT CMAKE_CUDA_COMPILER)
    unset(CMAKE_CUDA_COMPILER CACHE)
    set(ENV{PATH} "$ENV{PATH}:/usr/local/cuda/bin")
    if(DEFINED ENV{CUDA_HOME})
      set(ENV{PATH} "$ENV{CUDA_HOME}/bin:$ENV{PATH}")
    endif()
  endif()
  include(CheckLanguage)
  check_language(CUDA)
endif()
if(NOT QUIVER_CUDA OR NOT CMAKE_CUDA_COMPILER)
  target_sources(quiver_core PRIVATE backends/cuda/no_cuda.c)
  return()
endif()

# Without a choice from the user: A100, H100 and the GPUs present, and PTX for later ones.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES "$ENV{CUDAARCHS}") # which CMake itself does only from 3.20 on
elseif(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  execute_process(COMMAND "${CMAKE_CUDA_COMPILER}" --list-gpu-code OUTPUT_VARIABLE supported)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
    OUTPUT_VARIABLE present ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]\n" present "${present}")
  string(REGEX REPLACE "[.\n]" "" present "${present}")
  set(wanted 80 90 ${present})
  list(REMOVE_DUPLICATES wanted)
  foreach(architecture IN LISTS wanted)
    if(supported MATCHES "sm_${architecture}\n")
      list(APPEND chosen ${architecture})
    else()
      message(STATUS "This CUDA toolkit cannot compile for sm_${architecture}")
    endif()
  endforeach()
  list(SORT chosen COMPARE NATURAL)
  list(POP_BACK chosen newest)
  list(TRANSFORM chosen APPEND -real)
  set(CMAKE_CUDA_ARCHITECTURES ${chosen} ${newest})
endif()
enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)
set(QUIVER_HAVE_CUDA ON)

function(quiver_cuda_library name source)
  quiver_objects(${name} backends/cuda/${source})
  target_compile_options(${name} PRIVATE -lineinfo ${ARGN}
    # Without these, the launch stubs would need the C++ runtime.
    -Xcompiler=-fno-exceptions,-fno-threadsafe-statics
    "$<$<BOOL:${QUIVER_WERROR}>:--Werror=all-warnings>")
  set(QUIVER_PARTS ${QUIVER_PARTS} ${name} PARENT_SCOPE)
endfunction()

quiver_cuda_library(quiver_cuda_sampling sampling.cu
  "-DQV_CUDA_COMPILER=\"nvcc ${CMAKE_CUDA_COMPILER_VERSION}\"")
quiver_cuda_library(quiver_cuda_statistics statistics.cu --fmad=false)

# The walks are compiled at run time, so the library holds their sources.
set(walks unrolled.cu interpreter.cu registers.cu waves.cu)
list(TRANSFORM walks PREPEND backends/cuda/walks/)
file(GLOB_RECURSE headers backends/cuda/*.h backends/cuda/*.cuh core/*.h include/*.h sampling/*.h)
set(embedded "${PROJECT_BINARY_DIR}/walk_sources.c")
add_custom_command(OUTPUT "${embedded}" VERBATIM
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" "-DSOURCES=${walks}"
    "-DOUTPUT=${embedded}" -P "${CMAKE_CURRENT_LIST_DIR}/embed.cmake"
  DEPENDS ${walks} ${headers} backends/cuda/embed.cmake)

set(sources cache.c compiler.c describe.c device.c launch.c queue.c sifter.c memory.c module.c
  process_text.c runtime.c sweep.c worker.c)
list(TRANSFORM sources PREPEND backends/cuda/)
quiver_objects(quiver_cuda_host ${sources} "${embedded}")
string(REGEX REPLACE "^11$" "11.2" soname ${CUDAToolkit_VERSION_MAJOR})
target_compile_definitions(quiver_cuda_host PRIVATE "QV_NVRTC=\"libnvrtc.so.${soname}\""
  "QV_TOOLKIT_LIBRARIES=\"${CUDAToolkit_LIBRARY_DIR}\"")
target_link_libraries(quiver_cuda_host PRIVATE CUDA::toolkit)
list(APPEND QUIVER_PARTS quiver_cuda_host)
list(APPEND QUIVER_LINKS "${CUDA_cudart_static_LIBRARY}" pthread rt)
# So that dlopen finds the toolkit's cuRAND.
list(APPEND CMAKE_BUILD_RPATH "${CUDAToolkit_LIBRARY_DIR}")
