#include "reports/footprint/cause_wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "baselines/record/footprint_record.hpp"
#include "reports/text/units.hpp"

namespace perfcheck {
namespace {

constexpr std::size_t two_lines_of_causes = 150;

bool is_zero(const footprint_cause::value& value) { return value == footprint_cause::value{0.0}; }

std::string shape_list_text(const shape_list& shapes) {
  std::string text;
  for (const auto& [extent, launches, rest] : shapes.shown) {
    text += (text.empty() ? "" : " and ") + extent_text(extent);
    if (launches) text += fmt::format(" ({:g}×)", *launches);
    if (rest)
      text += fmt::format(" with block {} and {} B shared", extent_text(rest->first), rest->second);
  }
  return shapes.more == 0 ? text : fmt::format("{} and {} more", text, shapes.more);
}

std::string from_and_to(const footprint_cause& cause) {
  std::string before = value_text(cause.quantity, cause.baseline);
  std::string now = value_text(cause.quantity, cause.candidate);
  if (before == now && std::holds_alternative<double>(cause.baseline)) {  // by rounding
    return fmt::format("{} → {}", std::get<double>(cause.baseline),
                       std::get<double>(cause.candidate));
  }
  return before + " → " + now;
}

std::string more_or_fewer(const footprint_cause& cause, const char* noun,
                          const char* plural = "s") {
  const double added = std::get<double>(cause.candidate) - std::get<double>(cause.baseline);
  return fmt::format("{} {} {}{}", format_count(std::abs(added)), added > 0 ? "more" : "fewer",
                     noun, std::abs(added) == 1 ? "" : plural);
}

std::string phrase_for(const footprint_cause& cause) {
  using enum footprint_quantity;
  switch (cause.quantity) {
    case name: return "in place of " + std::get<std::string>(cause.baseline);
    case code: return "its code changed";
    case version: return cause.subject + " " + from_and_to(cause);
    case syncs: return more_or_fewer(cause, "synchronisation");
    case allocations: return more_or_fewer(cause, "allocation") + " in a call";
    case host_time:
      return "the GPU waits " +
             format_time(std::get<double>(cause.candidate) - std::get<double>(cause.baseline)) +
             " longer for the host";
    case launches:
      if (cause.subject == host_subject) return more_or_fewer(cause, "launch", "es");
      if (is_zero(cause.candidate)) return "no longer launched";
      if (is_zero(cause.baseline)) return "new, launches " + value_text(launches, cause.candidate);
      break;
    case spill_bytes:
      if (is_zero(cause.baseline)) return "spills " + value_text(spill_bytes, cause.candidate);
      break;
    default: break;
  }
  return quantity_label(cause.quantity) + " " + from_and_to(cause);
}

// Other registers imply other code, and spills are local memory.
std::string subject_text(const cause_list& all, const std::string& subject) {
  using enum footprint_quantity;
  const auto has = [&](footprint_quantity quantity) {
    return std::ranges::any_of(all, [&](const footprint_cause& each) {
      return each.subject == subject && each.quantity == quantity;
    });
  };
  const bool code_is_implied = has(name) || has(registers) || has(local_memory_bytes);
  std::vector<std::string> phrases;
  for (const footprint_cause& each : all) {
    if (each.subject != subject || (each.quantity == code && code_is_implied) ||
        (each.quantity == local_memory_bytes && has(spill_bytes)))
      continue;
    phrases.push_back(phrase_for(each));
  }
  if (has(host_time) && phrases.size() == 1) return "host time: " + phrases.front();
  const bool names_itself =
      has(version) || subject == host_subject || has(peak_device_bytes) || has(allocations);
  return fmt::format("{}{}", names_itself ? "" : subject + ": ", fmt::join(phrases, ", "));
}

}  // namespace

std::string causes_text(const cause_list& causes) {
  std::vector<std::string> subjects;
  for (const footprint_cause& each : causes) {
    if (std::ranges::count(subjects, each.subject) == 0) subjects.push_back(each.subject);
  }
  std::string text;
  for (std::size_t told = 0; told < subjects.size(); ++told) {
    const std::string next = subject_text(causes, subjects[told]);
    if (told > 0 && text.size() + next.size() > two_lines_of_causes)
      return text + "; and " + counted(subjects.size() - told, "other change");
    text += (told > 0 ? "; " : "") + next;
  }
  return text;
}

std::string quantity_label(footprint_quantity quantity) {
  using enum footprint_quantity;
  switch (quantity) {
    case spill_bytes: return "spills";
    case local_memory_bytes: return "local memory";
    case shared_memory_bytes: return "shared memory";
    case copies: return "count";
    case copied_bytes: return "size";
    case syncs: return "synchronisations";
    case host_time: return "the GPU's waiting";
    case peak_device_bytes: return "peak device memory";
    default: return std::string{name_of(quantity)};
  }
}

std::string value_text(footprint_quantity quantity, const footprint_cause::value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  if (const auto* shapes = std::get_if<shape_list>(&value)) return shape_list_text(*shapes);
  using enum footprint_quantity;
  if (quantity == time || quantity == host_time) return format_time(std::get<double>(value));
  const bool is_kernels_memory =
      quantity == spill_bytes || quantity == local_memory_bytes || quantity == shared_memory_bytes;
  return is_kernels_memory ? fmt::format("{:.0f} B", std::get<double>(value))
                           : counter_text(case_metric{name_of(quantity)}, std::get<double>(value));
}

std::string counter_text(case_metric counter, double value) {
  return (counter.is_footprint_counter() || counter == allocated_metric) &&
                 counter.text().ends_with("_bytes")
             ? format_bytes(value)
             : format_count(value);
}

void write_causes(json_writer& json, const std::optional<cause_list>& causes) {
  if (!causes) return json.null();
  json.objects(*causes, [&](const footprint_cause& cause) {
    json.field("subject", cause.subject);
    json.field("quantity", name_of(cause.quantity));
    const auto write_side = [&](const char* side, const footprint_cause::value& value) {
      const auto* amount = std::get_if<double>(&value);
      amount != nullptr ? json.field(side, *amount)
                        : json.field(side, value_text(cause.quantity, value));
    };
    write_side("baseline", cause.baseline);
    write_side("candidate", cause.candidate);
    if (cause.lost_ns) json.field("lost_ns", *cause.lost_ns);
  });
}

}  // namespace perfcheck
