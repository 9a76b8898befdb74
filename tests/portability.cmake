# The kernel headers must compile in float without promoting it, and as C++.
find_program(CXX NAMES c++ g++ clang++ REQUIRED)
set(strict -Wall -Wextra -Wdouble-promotion -Wfloat-conversion -Werror)
function(compile_test name)
  add_test(NAME ${name} COMMAND ${ARGN} -I "${PROJECT_SOURCE_DIR}"
    -I "${PROJECT_SOURCE_DIR}/include" -c -o ${name}.o)
endfunction()
set(source "${CMAKE_CURRENT_SOURCE_DIR}/kernel_headers")
set(c "${CMAKE_C_COMPILER}" -std=c11 -Wpedantic ${strict} ${source}.c)
compile_test(kernels_float ${c} -DQV_FLOAT)
foreach(precision QV_DOUBLE QV_FLOAT)
  compile_test(kernels_cxx_${precision}
    "${CXX}" -std=c++14 -Wpedantic ${strict} -D${precision} ${source}.cpp)
endforeach()

# Older x86 CPUs and aarch64, under qemu-user.
find_program(QEMU_X86 qemu-x86_64 REQUIRED)
find_program(QEMU_ARM qemu-aarch64 REQUIRED)
set(emulated "${CMAKE_CURRENT_SOURCE_DIR}/emulated.sh" "${CMAKE_CURRENT_SOURCE_DIR}/data")
foreach(case "core2duo;none;sse4" "Nehalem;sse4;avx2" "SandyBridge;sse4;avx2" "Haswell;avx2;avx512")
  list(POP_FRONT case cpu)
  add_test(NAME emulated_${cpu}
    COMMAND ${emulated} ${case} "${QEMU_X86}" -cpu ${cpu} $<TARGET_FILE:check>)
endforeach()

# A build in another configuration, which then has to pass `command`.
function(other_build_test name options)
  add_test(NAME ${name} COMMAND "${CMAKE_CTEST_COMMAND}"
    --build-and-test "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_BINARY_DIR}/${name}"
    --build-generator "${CMAKE_GENERATOR}" --build-noclean
    --build-options -DQUIVER_WERROR=${QUIVER_WERROR} ${options} --test-command ${ARGN})
endfunction()
other_build_test(emulated_aarch64
  "-DCMAKE_TOOLCHAIN_FILE=${PROJECT_SOURCE_DIR}/cmake/aarch64.cmake"
  ${emulated} neon avx2 "${QEMU_ARM}" -L /usr/aarch64-linux-gnu ./check)

foreach(way installed fetched orphaned)
  add_test(NAME consumer_${way}
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/consumers/consume.sh" ${way} "${PROJECT_BINARY_DIR}")
endforeach()
set_tests_properties(consumer_orphaned emulated_aarch64 PROPERTIES LABELS long)
