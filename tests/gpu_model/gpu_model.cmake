# The GPU model, and the script gpu-model that runs a command on it.
set(QUIVER_CUDA_TOOLS "" CACHE PATH "Where cuobjdump and nvdisasm are, if the CUDA toolkit lacks them")
configure_file(gpu_model/gpu-model.in gpu-model @ONLY)

set(sources control decode devices execute faults gpu integer kernels memory module real redirect
  report streams timing)
list(TRANSFORM sources REPLACE ".+" "gpu_model/\\0.cpp")
add_library(gpu_model SHARED ${sources})
target_compile_features(gpu_model PRIVATE cxx_std_20)
target_include_directories(gpu_model PRIVATE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(gpu_model PRIVATE CUDA::toolkit ${CMAKE_DL_LIBS})
# It runs where it is built. Each operation must round as the instruction that it stands for.
target_compile_options(gpu_model PRIVATE -O3 -march=native -fno-strict-aliasing -ffp-contract=off
  -frounding-math -Wall $<$<BOOL:${QUIVER_WERROR}>:-Werror>)
target_link_options(gpu_model PRIVATE LINKER:-Bsymbolic)
set_target_properties(gpu_model PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 # the standard headers are most of the work
  LIBRARY_OUTPUT_DIRECTORY gpu_model CXX_VISIBILITY_PRESET hidden)

# Found through LD_LIBRARY_PATH, by the tests that want it.
add_library(model_curand MODULE gpu_model/curand.c)
target_link_libraries(model_curand PRIVATE quiver_flags CUDA::toolkit)
set_target_properties(model_curand PROPERTIES
  OUTPUT_NAME curand SUFFIX .so.10 LIBRARY_OUTPUT_DIRECTORY curand)

add_executable(model_self_test gpu_model/self_test.cu)
target_compile_options(model_self_test PRIVATE -lineinfo)
add_dependencies(gpu_model model_curand model_self_test)
