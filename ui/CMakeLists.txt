# The window is a library, so that tests can drive it.
outspan_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
add_library(outspan_ui STATIC ${sources})
outspan_automoc(outspan_ui)
target_compile_definitions(outspan_ui PUBLIC QT_NO_KEYWORDS)
target_compile_options(outspan_ui PRIVATE ${OUTSPAN_WIDGET_OPTIMISATION})
target_link_libraries(outspan_ui PUBLIC outspan_store Qt6::Widgets Qt6::Charts Qt6::Svg)
outspan_precompile(outspan_ui <QtWidgets>)
