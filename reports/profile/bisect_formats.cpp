#include "reports/profile/bisect_formats.hpp"

#include <fmt/format.h>

#include "reports/comparison/wording.hpp"
#include "reports/text/escapes.hpp"
#include "reports/text/text_table.hpp"
#include "reports/text/units.hpp"

namespace perfcheck {
namespace {

std::string bisected_title(const bisection& result) {
  return case_title({.name = result.case_name, .metric = result.metric});
}

std::string probe_interval_text(const bisect_probe& probe) {
  return fmt::format("{} to {}", format_change(probe.interval.low),
                     format_change(probe.interval.high));
}

std::string probes_table(const bisection& result, const terminal_style& style) {
  text_table table{
      {{"commit"}, {"against"}, {"change", align::right}, {"95% interval"}, {"answer"}}};
  for (const bisect_probe& probe : result.probes) {
    const bool slower = probe.finding == probe_finding::slower;
    const bool fast = probe.finding == probe_finding::not_slower;
    table.add_row({short_commit(probe.commit),
                   short_commit(probe.baseline),
                   probe.has_change() ? format_change(probe.change) : "",
                   probe.has_change() ? probe_interval_text(probe) : "",
                   {finding_in_words(probe), slower ? tone::bad : tone::plain}});
    if (!slower && !fast) table.add_note(probe.reason);
  }
  return table.render(style);
}

std::string suspects_text(const bisection& result, const terminal_style& style) {
  const bool single = result.outcome == bisect_outcome::commit;
  std::string text = paragraph(
      single ? "The first slow commit:"
             : fmt::format("The slowdown lies in these {}; {}:",
                           counted(result.suspects.size(), "commit"), bisect_reason(result)),
      style, "", tone::strong);
  for (const suspect_commit& suspect : result.suspects) {
    text += command_line(fmt::format("{} {}", suspect.hash, suspect.subject), style);
  }
  std::string detail =
      fmt::format("{} is {} {} ({}) than at {}{}.", bisected_title(result),
                  format_percentage(result.step->change),
                  result.metric.is_time() ? "slower" : "worse", probe_interval_text(*result.step),
                  single ? "its parent, " : "", short_commit(result.last_good));
  if (result.merged_by)
    detail += " It came in with the merge " + short_commit(result.merged_by->hash) + ".";
  return text + paragraph(detail, style);
}

std::string bisect_next_steps(const bisection& result, const terminal_style& style) {
  const std::string& first_slow = result.suspects.back().hash;
  invocation typed = result.typed;
  typed.candidate = first_slow;
  const auto suggestion = [&](const char* lead, step_kind kind, const std::string& good,
                              const std::string& bad) {
    return paragraph(lead, style) +
           command_line(
               command_for({kind, result.case_name, good, bad, result.on_host, {}, result.metric},
                           typed),
               style);
  };
  std::string text;
  if (result.can_be_profiled)
    text += suggestion("To see what changed on the GPU:", step_kind::profile, result.last_good,
                       first_slow);
  if (result.explains_part) {
    text += suggestion("Later commits slowed it further. To find the next:", step_kind::bisect,
                       first_slow, result.probes.front().commit);
  }
  return text;
}

void write_probe_change(json_writer& json, const std::optional<bisect_probe>& probe) {
  const bool known = probe && probe->has_change();
  json.field("change", known ? std::optional{probe->change} : std::nullopt);
  json.field("interval", known
                             ? std::optional{std::vector{probe->interval.low, probe->interval.high}}
                             : std::nullopt);
}

}  // namespace

std::string finding_in_words(const bisect_probe& probe) {
  return probe.finding == probe_finding::not_slower ? "not slower"
                                                    : std::string{name_of(probe.finding)};
}

std::string bisect_reason(const bisection& result) {
  if (result.outcome == bisect_outcome::commit) return "";
  if (result.outcome == bisect_outcome::not_reproduced) return result.probes.front().reason;
  return std::array{"no single step stands out, so the slowdown builds up over several commits",
                    "the last of them could not be shown to be slower than the one before",
                    "the commits before the last could not be built, run or told apart"}
      .at(static_cast<std::size_t>(result.cause));
}

std::string render_bisect_table(const bisection& result, const terminal_style& style) {
  const std::string text =
      paragraph(bisected_title(result) + " on " + result.gpu, style, "", tone::strong) + "\n" +
      probes_table(result, style) + "\n";
  if (!result.suspects.empty()) {
    return text + suspects_text(result, style) + bisect_next_steps(result, style);
  }
  const bisect_probe& ends = result.probes.front();
  return text +
         paragraph(fmt::format("Nothing to bisect: {} was not found slower than {} ({}). A lower "
                               "--threshold or a longer --budget looks closer.",
                               short_commit(ends.commit), short_commit(ends.baseline),
                               bisect_reason(result)),
                   style, "", tone::warning);
}

std::string render_bisect_json(const bisection& result) {
  json_writer json;
  json.object([&] {
    json.field("schema", 1);
    json.field("case", result.case_name);
    json.field("metric", result.metric.text());
    json.field("gpu", result.gpu);
    json.field("outcome", name_of(result.outcome));
    optional_text_field(
        json, "commit",
        result.outcome == bisect_outcome::commit ? result.suspects.front().hash : "");
    optional_text_field(json, "last_good", result.last_good);
    json.key("suspects").objects(result.suspects, [&](const suspect_commit& suspect) {
      json.field("commit", suspect.hash);
      json.field("subject", suspect.subject);
    });
    write_probe_change(json, result.step);
    optional_text_field(json, "merged_by", result.merged_by ? result.merged_by->hash : "");
    json.field("explains_part", result.explains_part);
    optional_text_field(json, "reason", bisect_reason(result));
    json.key("probes").objects(result.probes, [&](const bisect_probe& probe) {
      json.field("commit", probe.commit);
      json.field("baseline_commit", probe.baseline);
      json.field("finding", name_of(probe.finding));
      write_probe_change(json, probe);
      json.field("reason", probe.reason);
    });
  });
  return json_document(json);
}

}  // namespace perfcheck
