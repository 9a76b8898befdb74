# Writes OUTPUT, a C file that holds the SOURCES under ROOT and every header that they include, for
# NVRTC. Standard headers, and CUDA's own, all become walks/standard.h.
cmake_minimum_required(VERSION 3.18)
set(files ${SOURCES})
set(done)
set(texts "")
set(rows "")
while(files)
  list(POP_FRONT files name)
  if(name IN_LIST done OR name STREQUAL "process.h")
    continue()
  endif()
  list(APPEND done "${name}")
  set(path "${ROOT}/backends/cuda/walks/standard.h")
  foreach(folder "${ROOT}" "${ROOT}/include")
    if(EXISTS "${folder}/${name}")
      set(path "${folder}/${name}")
    endif()
  endforeach()
  file(STRINGS "${path}" includes REGEX "^#include")
  list(TRANSFORM includes REPLACE "^#include [\"<]([^\">]*).*" "\\1")
  list(APPEND files ${includes})

  list(LENGTH done number)
  file(READ "${path}" bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND texts "static const unsigned char text${number}[] = {${bytes}0};\n")
  string(APPEND rows "  {\"${name}\", (const char *)text${number}},\n")
endwhile()

string(SHA256 digest "${texts}${rows}")
file(WRITE "${OUTPUT}" "#include \"backends/cuda/compiler.h\"\n${texts}"
  "const qv_source_file qv_walk_sources[] = {\n${rows}};\n"
  "const int qv_walk_source_count = ${number};\n"
  "const char qv_walk_digest[] = \"${digest}\";\n")
