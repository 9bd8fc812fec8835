# The entry gives whole paths, since no desktop searches a conda environment. The prefix is known only at installation.
install(CODE "
  get_filename_component(prefix \"\${CMAKE_INSTALL_PREFIX}/\" ABSOLUTE)
  configure_file([[${CMAKE_CURRENT_SOURCE_DIR}/outspan.desktop.in]] [[${CMAKE_CURRENT_BINARY_DIR}/outspan.desktop]] @ONLY)")
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/outspan.desktop DESTINATION share/applications)
install(FILES outspan.metainfo.xml DESTINATION share/metainfo)
install(FILES ${PROJECT_SOURCE_DIR}/resources/icons/outspan.svg DESTINATION share/icons/hicolor/scalable/apps)
