# The CUDA backend. Its runtime is linked statically and loads the driver only when used, so every
# program starts on a machine without CUDA.
set(QUIVER_REGISTER_CAPS 64 96 128 168 255)
set(QUIVER_CUDA_HOST_SOURCES device.c launch.c mapper.c memory.c stages.c)
list(TRANSFORM QUIVER_CUDA_HOST_SOURCES PREPEND "${CMAKE_CURRENT_LIST_DIR}/")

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
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  execute_process(COMMAND "${CMAKE_CUDA_COMPILER}" --list-gpu-code OUTPUT_VARIABLE supported)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
    OUTPUT_VARIABLE present ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]\n" present "${present}")
  string(REGEX REPLACE "[.\n]" "" present "${present}")
  set(wanted 80 90 ${present})
  list(REMOVE_DUPLICATES wanted)
  foreach(architecture IN LISTS wanted)
    if(supported MATCHES "sm_${architecture}\n")
      list(APPEND architectures ${architecture})
    else()
      message(STATUS "This CUDA toolkit cannot compile for sm_${architecture}")
    endif()
  endforeach()
  list(SORT architectures COMPARE NATURAL)
  list(POP_BACK architectures newest)
  list(TRANSFORM architectures APPEND -real)
  set(CMAKE_CUDA_ARCHITECTURES ${architectures} ${newest})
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
foreach(cap IN LISTS QUIVER_REGISTER_CAPS)
  quiver_cuda_library(quiver_cuda_${cap} matrix_elements.cu
    -DQV_VARIANT=qv_cuda_double_${cap} -DQV_REGISTER_CAP=${cap} --maxrregcount=${cap})
  quiver_cuda_library(quiver_cuda_float_${cap} matrix_elements.cu -DQV_FLOAT
    -DQV_VARIANT=qv_cuda_float_${cap} -DQV_REGISTER_CAP=${cap} --maxrregcount=${cap})
endforeach()

quiver_objects(quiver_cuda_host ${QUIVER_CUDA_HOST_SOURCES})
target_link_libraries(quiver_cuda_host PRIVATE CUDA::toolkit)
list(APPEND QUIVER_PARTS quiver_cuda_host)
list(APPEND QUIVER_LINKS "${CUDA_cudart_static_LIBRARY}" pthread rt)
# So that dlopen finds the toolkit's cuRAND.
list(APPEND CMAKE_BUILD_RPATH "${CUDAToolkit_LIBRARY_DIR}")
