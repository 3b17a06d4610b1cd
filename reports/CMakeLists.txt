perfcheck_layer(reports perfcheck_record perfcheck_support)

# The HTML page's sources become strings in the program. Editing one makes the build embed it again.
function(perfcheck_embed variable)
  set(joined "")
  foreach(name ${ARGN})
    file(READ html/page/${name} content)
    string(APPEND joined "R\"embedded(${content})embedded\"\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS html/page/${name})
  endforeach()
  set(${variable} "${joined}" PARENT_SCOPE)
endfunction()

perfcheck_embed(page_skeleton page.html)
perfcheck_embed(page_styles theme.css layout.css charts.css)
perfcheck_embed(page_scripts
  dom.js format.js model.js route.js parts.js sparkline.js axes.js history_scale.js
  history_chart.js history_panel.js distribution.js throughput.js environment.js footprint.js
  summary.js case_list.js case_view.js keys.js main.js)
configure_file(html/page_sources.hpp.in generated/page_sources.hpp @ONLY)
target_include_directories(perfcheck_reports PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
