#include "reports/html/report_page.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "reports/html/page_data.hpp"

#include "generated/page_sources.hpp"

namespace perfcheck {

std::string render_report_page(const report_page& page) {
  // Users' text reaches the page only as JSON, which has no `<`, and the scripts add it as text.
  return fmt::format(page_skeleton, fmt::arg("styles", fmt::join(page_styles, "")),
                     fmt::arg("data", page_data_json(page)),
                     fmt::arg("scripts", fmt::join(page_scripts, "")));
}

}  // namespace perfcheck
