# Every source file below FOLDER, so that a new file needs no edit to the build.
function(outspan_sources variable folder)
  file(GLOB_RECURSE found CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
  set(${variable} ${found} PARENT_SCOPE)
endfunction()

set(OUTSPAN_COMMON_HEADERS
  <algorithm> <chrono> <filesystem> <format> <fstream> <functional> <map> <memory> <numeric> <optional> <random>
  <ranges> <set> <span> <string> <unordered_map> <unordered_set> <variant> <vector> <nlohmann/json.hpp>)

# Precompiles the common headers and any others named. The result differs from checkout to checkout, so ccache is given a
# stand-in checksum: these headers all come from the environment, whose folder is named after its pins.
function(outspan_precompile target)
  target_precompile_headers(${target} PRIVATE ${OUTSPAN_COMMON_HEADERS} ${ARGN})
  file(CONFIGURE OUTPUT CMakeFiles/${target}.dir/cmake_pch.hxx.pch.sum
    CONTENT "${CMAKE_PREFIX_PATH} ${OUTSPAN_COMMON_HEADERS} ${ARGN}")
endfunction()

# Turns AUTOMOC on. It looks for new files only when a CMake file has changed, so the globbed list is written into one.
function(outspan_automoc target)
  get_target_property(sources ${target} SOURCES)
  file(CONFIGURE OUTPUT ${target}-sources.cmake CONTENT "# ${sources}\n")
  include(${CMAKE_CURRENT_BINARY_DIR}/${target}-sources.cmake)
  set_target_properties(${target} PROPERTIES AUTOMOC ON)
endfunction()
