# Fails if a file below FOLDER includes a header of the project that lies outside the folders matched by VISIBLE.
# The linker alone would miss an upward include of a type or an inline function.
file(GLOB_RECURSE sources ${FOLDER}/*.cpp ${FOLDER}/*.h)
foreach(source ${sources})
  file(STRINGS ${source} includes REGEX "^#include \"(app|core|tests|ui)/")
  list(FILTER includes EXCLUDE REGEX "\"${VISIBLE}/")
  foreach(include ${includes})
    message(SEND_ERROR "${source}: ${include} reaches a layer that this folder does not stand on.")
  endforeach()
endforeach()
