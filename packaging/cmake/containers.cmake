# The libraries for Parquet, Arrow and Excel files. Each is optional: without it, such a file is refused by name.
set(containers ${PROJECT_SOURCE_DIR}/core/data/formats/containers)

find_package(Parquet CONFIG QUIET)
if(Parquet_FOUND AND Parquet_VERSION VERSION_GREATER_EQUAL 22)
  # The programs find it at ../lib/outspan, in the build folder as after installation.
  add_library(outspan_arrow MODULE ${PROJECT_SOURCE_DIR}/core/arrow/module.cpp)
  set_target_properties(outspan_arrow PROPERTIES PREFIX "" OUTPUT_NAME arrow INSTALL_RPATH $ORIGIN/..
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/outspan)
  target_include_directories(outspan_arrow PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(outspan_arrow PRIVATE Parquet::parquet_shared)
  add_dependencies(outspan_data outspan_arrow)
  install(TARGETS outspan_arrow LIBRARY DESTINATION lib/outspan)
else()
  message(WARNING "Apache Arrow 22 or later was not found, so this build will not read Parquet or Arrow files.")
endif()

find_package(ZLIB REQUIRED)
find_package(minizip 4 CONFIG QUIET)
find_package(EXPAT QUIET)
if(TARGET MINIZIP::minizip AND EXPAT_FOUND)
  target_link_libraries(outspan_data PRIVATE MINIZIP::minizip EXPAT::EXPAT)
  set_source_files_properties(${containers}/zipped_xml.cpp TARGET_DIRECTORY outspan_data
    PROPERTIES COMPILE_DEFINITIONS OUTSPAN_XLSX)
else()
  message(WARNING "minizip-ng 4 or Expat was not found, so this build will not read .xlsx files.")
endif()

find_library(FREEXL_LIBRARY freexl)
find_path(FREEXL_INCLUDE_DIR freexl.h)
if(FREEXL_LIBRARY AND FREEXL_INCLUDE_DIR)
  target_link_libraries(outspan_data PRIVATE ${FREEXL_LIBRARY})
  set_source_files_properties(${containers}/xls.cpp TARGET_DIRECTORY outspan_data
    PROPERTIES COMPILE_DEFINITIONS OUTSPAN_FREEXL INCLUDE_DIRECTORIES ${FREEXL_INCLUDE_DIR})
else()
  message(WARNING "FreeXL was not found, so this build will not read .xls files.")
endif()

# Where there is a separate iconv, its header hides the C library's.
find_library(ICONV_LIBRARY iconv)
target_link_libraries(outspan_data PRIVATE ${CMAKE_DL_LIBS} $<$<BOOL:${ICONV_LIBRARY}>:${ICONV_LIBRARY}>)
