#include "reports/history/backtest_formats.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reports/text/escapes.hpp"
#include "reports/text/text_table.hpp"
#include "reports/text/units.hpp"

namespace perfcheck {
namespace {

double share_of_nights(int count, int nights) { return static_cast<double>(count) / nights; }

std::string nights_and_share(int count, int nights) {
  return fmt::format("{} of {} ({:.1f}%)", count, nights, 100 * share_of_nights(count, nights));
}

std::string backtest_of_cases(std::vector<case_backtest> cases, const terminal_style& style) {
  std::stable_sort(cases.begin(), cases.end(),
                   [](const case_backtest& one, const case_backtest& other) {
                     return std::pair{one.false_alarms, one.alarms} >
                            std::pair{other.false_alarms, other.alarms};
                   });
  text_table table{{{"case"},
                    {"nights", align::right},
                    {"alarm rate", align::right},
                    {"false", align::right},
                    {"catches", align::right},
                    {"5% caught", align::right}}};
  for (const case_backtest& each : cases) {
    table.add_row(
        {each.metric.is_time() ? each.name : each.name + " [" + each.metric.text() + "]",
         std::to_string(each.nights),
         fmt::format("{:.1f}%", 100 * share_of_nights(each.alarms, each.nights)),
         {std::to_string(each.false_alarms), each.false_alarms > 0 ? tone::warning : tone::plain},
         each.smallest_slowdown ? format_percentage(*each.smallest_slowdown) : "-",
         each.caught_at_5_percent ? fmt::format("{:.0f}%", 100 * *each.caught_at_5_percent) : "-"});
  }
  return table.render(style);
}

void write_case_backtest(json_writer& json, const case_backtest& each) {
  json.field("name", each.name);
  json.field("metric", each.metric.text());
  json.field("nights", each.nights);
  json.field("alarms", each.alarms);
  json.field("false_alarms", each.false_alarms);
  json.field("alarm_rate", share_of_nights(each.alarms, each.nights));
  json.field("smallest_slowdown", each.smallest_slowdown);
  json.field("caught_at_5_percent", each.caught_at_5_percent);
}

}  // namespace

std::string render_backtest_table(const std::vector<platform_backtest>& platforms,
                                  const terminal_style& style) {
  if (platforms.empty())
    return "Nothing to replay: that takes two runs of one branch on one GPU model.\n";
  std::string text;
  for (const platform_backtest& platform : platforms) {
    text += paragraph("GPU " + platform.gpu, style, "", tone::strong) +
            backtest_of_cases(platform.cases, style);
    text += fmt::format(
        "\nRed nights:                {}\nNights with a new alarm:   {}\nNights with a false "
        "alarm: {}\n\n",
        nights_and_share(platform.red_nights, platform.nights),
        nights_and_share(platform.alarm_nights, platform.nights),
        nights_and_share(platform.false_alarm_nights, platform.nights));
  }
  return text +
         paragraph(
             "A regression keeps the nights red until it is fixed or accepted. An alarm is the "
             "night on "
             "which a case turns red, and is false if the next run is back at the level. "
             "\"catches\" is the "
             "smallest slowdown that would have been red on half of the last 30 quiet nights.",
             style, "", tone::faint);
}

std::string render_backtest_json(const std::vector<platform_backtest>& platforms) {
  json_writer json;
  json.object([&] {
    json.field("schema", 1);
    json.key("platforms").objects(platforms, [&](const platform_backtest& platform) {
      json.field("gpu", platform.gpu);
      json.field("nights", platform.nights);
      json.field("red_nights", platform.red_nights);
      json.field("red_share", share_of_nights(platform.red_nights, platform.nights));
      json.field("alarm_nights", platform.alarm_nights);
      json.field("false_alarm_nights", platform.false_alarm_nights);
      json.key("cases").objects(
          platform.cases, [&](const case_backtest& each) { write_case_backtest(json, each); });
    });
  });
  return json_document(json);
}

}  // namespace perfcheck
