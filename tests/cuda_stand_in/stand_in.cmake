# The real sources of the CUDA backend, built for the CPU against the stand-in. A program that has
# STAND_IN_OBJECTS among its sources takes qv_cuda_backend from them, and not from the library.
function(stand_in_library name)
  add_library(${name} OBJECT ${ARGN})
  target_link_libraries(${name} PRIVATE quiver_flags)
  target_include_directories(${name} BEFORE PRIVATE cuda_stand_in)
  set(STAND_IN_OBJECTS ${STAND_IN_OBJECTS} $<TARGET_OBJECTS:${name}> PARENT_SCOPE)
endfunction()

set(sources device.c memory.c streams.c threads.c sampling_kernels.c statistics_kernels.c)
list(TRANSFORM sources PREPEND cuda_stand_in/)
stand_in_library(stand_in ${sources} ${QUIVER_CUDA_HOST_SOURCES})
target_compile_definitions(stand_in PRIVATE "QV_CUDA_COMPILER=\"stand-in\"")
# A fortified longjmp refuses to change stacks.
set_source_files_properties(cuda_stand_in/threads.c PROPERTIES COMPILE_OPTIONS -U_FORTIFY_SOURCE)
set_source_files_properties(cuda_stand_in/statistics_kernels.c PROPERTIES
  COMPILE_OPTIONS -ffp-contract=off)
foreach(precision DOUBLE FLOAT)
  stand_in_library(stand_in_${precision} cuda_stand_in/matrix_elements_kernels.c)
  target_compile_definitions(stand_in_${precision} PRIVATE QV_${precision})
  target_compile_options(stand_in_${precision} PRIVATE -O1)
endforeach()

quiver_check_program(stand-in-gcheck "\"cuda\"" ${STAND_IN_OBJECTS})
set_target_properties(stand-in-gcheck PROPERTIES ENABLE_EXPORTS ON SKIP_BUILD_RPATH ON)

# Found through LD_LIBRARY_PATH, by the tests that want it.
add_library(stand_in_curand MODULE cuda_stand_in/curand.c)
target_link_libraries(stand_in_curand PRIVATE quiver_flags)
target_include_directories(stand_in_curand BEFORE PRIVATE cuda_stand_in)
set_target_properties(stand_in_curand PROPERTIES
  OUTPUT_NAME curand SUFFIX .so.10 LIBRARY_OUTPUT_DIRECTORY curand)
add_dependencies(stand-in-gcheck stand_in_curand)
