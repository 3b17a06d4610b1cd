perfcheck_layer(reports perfcheck_record perfcheck_support)

# The HTML page's sources become strings in the program. Editing one makes the build embed it again.
function(perfcheck_embed variable)
  set(joined "")
  foreach(name ${ARGN})
    file(READ html/page/${name} content)
    string(APPEND joined "R\"embedded(${content})embedded\",\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS html/page/${name})
  endforeach()
  set(${variable} "${joined}" PARENT_SCOPE)
endfunction()

perfcheck_embed(page_skeleton page.html)
perfcheck_embed(page_styles styles/theme.css styles/layout.css styles/tables.css styles/charts.css)
# They become one script, in this order.
perfcheck_embed(page_scripts
  common/dom.js common/format.js common/route.js common/parts.js common/controls.js
  common/theme.js common/scrolling.js
  results/timeline.js results/model.js results/lookup.js results/steps.js results/measures.js
  results/families.js
  charts/axes.js charts/marks.js charts/sparkline.js charts/plot.js charts/roofline.js
  case/history_scale.js case/history_chart.js case/history_panel.js case/distribution.js
  case/throughput.js case/environment.js case/footprint.js case/case_view.js
  side_by_side/picks.js side_by_side/table.js side_by_side/argument_chart.js
  side_by_side/family_view.js side_by_side/picked_view.js
  overview/summary.js overview/commit_groups.js overview/columns.js overview/case_list.js
  overview/overview.js
  keys.js main.js)
configure_file(html/page_sources.hpp.in generated/page_sources.hpp @ONLY)
target_include_directories(perfcheck_reports PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
