find_package(Qt6 6.8 REQUIRED COMPONENTS Test)

# Tests are compiled more often than they are run, and their time goes into the code that they call.
add_compile_options(-O0)
add_compile_definitions(QT_NO_KEYWORDS)

outspan_sources(sources support)
add_library(test_support STATIC ${sources})
target_link_libraries(test_support PUBLIC outspan_base Qt6::Test)
# Those definitions hold the checkout's path, which would keep checkouts from sharing a compiler cache.
set_target_properties(test_support PROPERTIES QT_SKIP_DEFAULT_TESTCASE_DIRS ON)
outspan_precompile(test_support <QtCore> <QTest>)
set_source_files_properties(support/paths.cpp PROPERTIES COMPILE_DEFINITIONS OUTSPAN_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")

# One program for FOLDER, and one CTest entry for each *_test.cpp in it: data/sample_test.cpp is data.sample.
function(outspan_tests folder)
  outspan_sources(sources ${folder})
  add_executable(${folder}_tests ${sources})
  outspan_automoc(${folder}_tests)
  set_target_properties(${folder}_tests PROPERTIES QT_SKIP_DEFAULT_TESTCASE_DIRS ON)
  target_link_libraries(${folder}_tests PRIVATE test_support ${ARGN})
  list(FILTER sources INCLUDE REGEX "_test\\.cpp$")
  foreach(source ${sources})
    string(REGEX REPLACE ".*/(.*)_test\\.cpp" "\\1" name ${source})
    add_test(NAME ${folder}.${name} COMMAND ${folder}_tests ${name})
    # Tests run side by side, and OpenMP's idle threads would spin against each other.
    set_tests_properties(${folder}.${name} PROPERTIES TIMEOUT 900
      ENVIRONMENT "QT_QPA_PLATFORM=offscreen;OMP_NUM_THREADS=1")
  endforeach()
endfunction()

add_custom_target(core_tests)
foreach(layer base text model data analysis experiment store report)
  outspan_tests(${layer} outspan_${layer})
  add_dependencies(core_tests ${layer}_tests)
  target_precompile_headers(${layer}_tests REUSE_FROM test_support)
endforeach()
find_package(SQLiteCpp REQUIRED)
target_link_libraries(store_tests PRIVATE SQLiteCpp)

if(OUTSPAN_ENGINE OR OUTSPAN_SANITIZE)
  if(NOT TARGET torch)
    find_package(Torch 2.10 REQUIRED)
  endif()
  # The sanitized build leaves the engine out, so the one reader in it is compiled here.
  add_executable(fuzz_readers fuzz/readers.cpp ${PROJECT_SOURCE_DIR}/core/engine/safetensors.cpp)
  target_link_libraries(fuzz_readers PRIVATE outspan_experiment torch)
endif()

if(OUTSPAN_ENGINE)
  outspan_tests(engine outspan_engine torch)
  outspan_precompile(engine_tests <QTest> <ATen/ATen.h>)
  # The kernels of older processors.
  foreach(cap avx2 default)
    foreach(name products kernels)
      add_test(NAME engine.${name}_${cap} COMMAND engine_tests ${name})
      set_tests_properties(engine.${name}_${cap} PROPERTIES ENVIRONMENT "ATEN_CPU_CAPABILITY=${cap};OMP_NUM_THREADS=1")
    endforeach()
  endforeach()

  # And those of newer ones.
  add_executable(emulated_tests emulated/zen4.cpp $<TARGET_OBJECTS:engine_tests>)
  target_compile_options(emulated_tests PRIVATE -O1)
  target_link_libraries(emulated_tests PRIVATE test_support outspan_engine torch)
  foreach(name products kernels fast_paths families reference trainer doctor)
    add_test(NAME engine.${name}_emulated COMMAND emulated_tests ${name})
    set_tests_properties(engine.${name}_emulated PROPERTIES ENVIRONMENT OMP_NUM_THREADS=1)
  endforeach()

  outspan_tests(app outspan_report)
  target_precompile_headers(app_tests REUSE_FROM test_support)
  add_dependencies(app_tests outspan)
  # A card is seldom at hand, and its check must still work when one is.
  add_test(NAME gpu.commands_on_the_cpu COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/gpu/commands.sh $<TARGET_FILE:outspan> cpu
    ${CMAKE_CURRENT_SOURCE_DIR}/fixtures/models/distilbert ${CMAKE_CURRENT_BINARY_DIR})
  set_tests_properties(gpu.commands_on_the_cpu PROPERTIES TIMEOUT 900)
endif()

if(OUTSPAN_STUDIO)
  outspan_tests(ui outspan_ui_shell Qt6::Charts Qt6::Svg)
  outspan_precompile(ui_tests <QtWidgets> <QTest>)
  add_dependencies(ui_tests outspan-studio)
  if(OUTSPAN_ENGINE)
    add_dependencies(ui_tests outspan)
  endif()
endif()

if(OUTSPAN_STUDIO AND NOT OUTSPAN_SANITIZE)
  # benchmarks/NAME.cpp becomes the program NAME_benchmark.
  file(GLOB benchmarks CONFIGURE_DEPENDS benchmarks/*.cpp)
  foreach(source ${benchmarks})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name}_benchmark ${source})
    target_compile_options(${name}_benchmark PRIVATE ${OUTSPAN_WIDGET_OPTIMISATION})
    target_link_libraries(${name}_benchmark PRIVATE outspan_ui_shell)
    target_precompile_headers(${name}_benchmark REUSE_FROM outspan_ui_common)
  endforeach()
endif()
