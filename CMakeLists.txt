cmake_minimum_required(VERSION 3.25)
project(Outspan VERSION 0.1.0 LANGUAGES CXX)

option(OUTSPAN_STUDIO "Build the window, which needs Qt" ON)
option(OUTSPAN_ENGINE "Build the engine and the command line, which need LibTorch" ON)
option(OUTSPAN_TESTS "Build the tests, which need Qt Test" ${OUTSPAN_STUDIO})
option(OUTSPAN_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(OUTSPAN_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_MESSAGE_LOG_LEVEL WARNING CACHE STRING "")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_INSTALL_RPATH $ORIGIN/../lib)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
# A build path that is to be rewritten gets padded with an empty entry, which means the current folder to the loader.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)

# Libraries and programs get the same flags, so they can share precompiled headers.
add_compile_options(-fPIC -Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${OUTSPAN_WERROR}>:-Werror>)

# Widgets wait for the user, so they trade a little speed for a shorter build.
set(OUTSPAN_WIDGET_OPTIMISATION -Og)

if(OUTSPAN_SANITIZE)
  # Optimising instrumented code takes longer than the tests save by it.
  set(CMAKE_CXX_FLAGS_RELEASE "-O0 -gline-tables-only -D_GLIBCXX_ASSERTIONS")
  set(OUTSPAN_WIDGET_OPTIMISATION -O0)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

# LibTorch's package would enable CUDA with Clang as nvcc's host compiler, and nvcc refuses a Clang this new. Outspan
# has no CUDA sources, so the architecture only spares a probe for cards.
if(CMAKE_CUDA_HOST_COMPILER)
  enable_language(CUDA)
  set(TORCH_CUDA_ARCH_LIST 8.0)
endif()

include(packaging/cmake/helpers.cmake)

add_subdirectory(core)
include(packaging/cmake/containers.cmake)
if(OUTSPAN_STUDIO)
  find_package(Qt6 6.8 REQUIRED COMPONENTS Widgets Charts Svg)
  add_subdirectory(ui)
endif()
add_subdirectory(app)
if(OUTSPAN_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

# The programs find their resources and the manual in ../share, in the build folder as after installation.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/doc/outspan)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/resources ${PROJECT_BINARY_DIR}/share/outspan SYMBOLIC)
foreach(page README.md docs)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${page} ${PROJECT_BINARY_DIR}/share/doc/outspan/${page} SYMBOLIC)
endforeach()
install(DIRECTORY resources/ DESTINATION share/outspan PATTERN slurm-job.sh EXCLUDE)
install(PROGRAMS resources/slurm-job.sh DESTINATION share/outspan)
install(DIRECTORY docs DESTINATION share/doc/outspan)
install(FILES README.md DESTINATION share/doc/outspan)
if(OUTSPAN_STUDIO)
  add_subdirectory(packaging/desktop)
endif()
