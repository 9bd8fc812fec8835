# The window is a stack of libraries, so that tests can drive it.
function(outspan_ui_layer folder)
  outspan_layer(${folder} ${ARGN})
  outspan_target_of(target ${folder})
  outspan_automoc(${target})
  target_compile_options(${target} PRIVATE ${OUTSPAN_WIDGET_OPTIMISATION})
  if(NOT target STREQUAL outspan_ui_common)
    target_precompile_headers(${target} REUSE_FROM outspan_ui_common)
  endif()
endfunction()

outspan_ui_layer(ui/common ON core/base LINK PUBLIC Qt6::Widgets)
target_compile_definitions(outspan_ui_common PUBLIC QT_NO_KEYWORDS)
outspan_precompile(outspan_ui_common <QtWidgets>)

outspan_ui_layer(ui/charts ON ui/common core/data LINK PRIVATE Qt6::Charts Qt6::Svg)
outspan_ui_layer(ui/forms ON ui/common core/experiment)
outspan_ui_layer(ui/session ON ui/charts core/report)
outspan_ui_layer(ui/comparison ON ui/session)
outspan_ui_layer(ui/passage ON ui/comparison)

# No view includes another.
outspan_ui_layer(ui/results ON ui/session ui/forms)
outspan_ui_layer(ui/launch ON ui/session ui/forms)
outspan_ui_layer(ui/queue ON ui/session)
outspan_ui_layer(ui/curves ON ui/session)
outspan_ui_layer(ui/compare ON ui/passage)
outspan_ui_layer(ui/analyse ON ui/passage)
outspan_ui_layer(ui/data ON ui/session ui/forms)
outspan_ui_layer(ui/label ON ui/passage)

outspan_ui_layer(ui/shell ON ui/results ui/launch ui/queue ui/curves ui/compare ui/analyse ui/data ui/label)
