# Every source file below FOLDER, so that a new file needs no edit to the build.
function(outspan_sources variable folder)
  file(GLOB_RECURSE found CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
  set(${variable} ${found} PARENT_SCOPE)
endfunction()

# outspan_layer(FOLDER [ON FOLDER...] [LINK ...]) makes the library outspan_ui_charts of ui/charts, or outspan_data of
# core/data. Its files may include only their own folder, the layers that it stands ON, and what those stand on.
function(outspan_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "ON;LINK")
  outspan_target_of(target ${folder})
  outspan_sources(sources ${PROJECT_SOURCE_DIR}/${folder})
  add_library(${target} STATIC ${sources})
  set(visible ${folder})
  foreach(lower_folder ${layer_ON})
    outspan_target_of(lower ${lower_folder})
    target_link_libraries(${target} PUBLIC ${lower})
    get_target_property(seen_from_lower ${lower} OUTSPAN_VISIBLE)
    list(APPEND visible ${seen_from_lower})
  endforeach()
  list(REMOVE_DUPLICATES visible)
  set_target_properties(${target} PROPERTIES OUTSPAN_VISIBLE "${visible}")
  target_link_libraries(${target} ${layer_LINK})
  list(JOIN visible "|" visible)
  add_custom_command(TARGET ${target} PRE_LINK VERBATIM
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/${folder} "-DVISIBLE=(${visible})"
      -P ${PROJECT_SOURCE_DIR}/packaging/cmake/check_includes.cmake)
endfunction()

function(outspan_target_of variable folder)
  string(REPLACE "core/" "" name ${folder})
  string(REPLACE "/" "_" name ${name})
  set(${variable} outspan_${name} PARENT_SCOPE)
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
  # moc knows Qt's own keywords, and would spend most of its time reading Qt's and LibTorch's headers.
  set_target_properties(${target} PROPERTIES AUTOMOC ON AUTOMOC_INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR})
endfunction()
