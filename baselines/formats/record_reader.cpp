#include "baselines/formats/record_reader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "baselines/record/dates.hpp"
#include "baselines/record/record_writer.hpp"
#include "baselines/record/summaries.hpp"

namespace perfcheck {
namespace {

template <class Enum>
Enum enum_or(const json_value& object, std::string_view name, Enum absent) {
  const std::string spelling = object.text_or(name, name_of(absent));
  if (const auto value = enum_named<Enum>(spelling)) return *value;
  throw object.error(fmt::format("`{}` is \"{}\", but must be one of {}", name, spelling,
                                 fmt::join(names_of(absent), ", ")));
}

std::vector<std::string> text_list(const json_value& object, std::string_view name) {
  std::vector<std::string> list;
  for (const json_value& item : object.items_of(name)) list.push_back(item.text());
  return list;
}

std::map<std::string, std::string> text_map(const json_value& object, std::string_view name) {
  std::map<std::string, std::string> map;
  for (const json_value& member : object.members_of(name)) map.emplace(member.key(), member.text());
  return map;
}

void check_format_version(const json_value& line) {
  const int version = line.at("perfcheck_format").count();
  if (version <= record_format_version) return;
  throw line.error(fmt::format(
      "this is format {}, from a newer perfcheck; this one reads up to format {}, so upgrade it",
      version, record_format_version));
}

shard_id read_shard(const json_value& line) {
  if (!line.find("shard")) return {};
  const std::vector<json_value> parts = line.items_of("shard");
  if (parts.size() != 2 || parts[0].count() < 1 || parts[0].count() > parts[1].count()) {
    throw line.error("`shard` must be [I, N], with I from 1 to N");
  }
  return {.index = parts[0].count(), .count = parts[1].count()};
}

timestamp_us read_date(const json_value& line) {
  const auto date = line.find("date");
  if (!date) return 0;
  if (const auto time = parse_timestamp(date->text())) return *time;
  throw line.error(fmt::format("`date` is \"{}\", which is no ISO 8601 date", date->text()));
}

run_header read_header(const json_value& line) {
  run_header header{.id = line.text_or("id"),
                    .purpose = enum_or(line, "purpose", run_purpose::ordinary),
                    .date = read_date(line),
                    .commit = line.text_or("commit", unspecified_key),
                    .branch = line.text_or("branch", unspecified_key),
                    .dirty = line.flag_or("dirty", false),
                    .gpu = line.text_or("gpu", unspecified_key),
                    .driver = line.text_or("driver", unspecified_key),
                    .card = line.text_or("card", unspecified_key),
                    .shard = read_shard(line),
                    .filter = line.text_or("filter"),
                    .finished = line.flag_or("finished", true),
                    .disturbance = line.text_or("disturbance")};
  if (const auto pairing = line.find("pairing")) {
    header.pairing = {.id = pairing->at("id").text(),
                      .is_baseline = pairing->flag_or("is_baseline", false),
                      .other_commit = pairing->text_or("other_commit")};
  }
  return header;
}

program_inputs read_inputs(const json_value& object) {
  program_inputs inputs{text_list(object, "commands"), object.text_or("checkout")};
  for (const json_value& each : object.items_of("dependencies")) {
    inputs.dependencies[required_text(each, "name")] = {
        each.text_or("version"), each.text_or("digest"), each.flag_or("package", false)};
  }
  return inputs;
}

run_details read_details(const json_value& line) {
  run_details details{.environment = text_map(line, "environment"),
                      .settings = text_map(line, "settings"),
                      .binaries = text_map(line, "binaries"),
                      .planned_cases = text_list(line, "planned_cases"),
                      .unselected_cases = text_list(line, "unselected_cases"),
                      .tests = text_map(line, "tests"),
                      .notes = text_list(line, "notes"),
                      .peak_bytes_per_second = amount_or(line, "peak_bytes_per_second"),
                      .edits = text_map(line, "edits")};
  for (const json_value& program : line.members_of("workloads")) {
    workload_parts& parts = details.workloads[std::string{program.key()}];
    for (const json_value& part : program.members()) parts.emplace(part.key(), part.text());
  }
  for (const json_value& item : line.items_of("inputs"))
    details.inputs.push_back(read_inputs(item));
  for (const json_value& item : line.items_of("conditions")) {
    details.conditions.push_back({.round = count_of(item, "round").value_or(0),
                                  .sm_clock_mhz = count_of(item, "sm_clock_mhz"),
                                  .memory_clock_mhz = count_of(item, "memory_clock_mhz"),
                                  .temperature_c = count_of(item, "temperature_c"),
                                  .throttle_reasons = text_list(item, "throttle_reasons")});
  }
  return details;
}

round_result read_round(const json_value& object, int position) {
  round_result round{.index = count_of(object, "index").value_or(position)};
  for (const json_value& sample : object.items_of("samples_ns")) {
    round.samples_ns.push_back(static_cast<float>(amount(sample, "samples_ns")));
  }
  if (object.find("iqm_ns")) {
    const double iqm_ns = amount_or(object, "iqm_ns");
    round.summary = {.count = count_of(object, "count").value_or(round.samples_ns.size()),
                     .iqm_ns = iqm_ns,
                     .median_ns = amount_or(object, "median_ns", iqm_ns),
                     .standard_error_ns = amount_or(object, "standard_error_ns")};
  } else if (round.samples_ns.empty()) {
    throw object.error("a round has neither `samples_ns` nor `iqm_ns`");
  } else {
    round = make_round(round.index, std::move(round.samples_ns));
  }
  for (const json_value& counter : object.members_of("counters")) {
    if (counter.is(json_value::type::null) || !std::isfinite(counter.number())) continue;
    round.counters.emplace(counter.key(), counter.number());
  }
  return round;
}

case_result read_case(const json_value& line) {
  case_result result{.name = required_text(line, "name"),
                     .kind = enum_or(line, "kind", case_kind::device),
                     .status = enum_or(line, "status", case_status::ok),
                     .message = line.text_or("message"),
                     .method = timing_method{line.text_or("method")},
                     .cache = enum_or(line, "cache", cache_mode::unspecified),
                     .held = line.flag_or("held", false),
                     .batch = count_of(line, "batch").value_or(1),
                     .bytes = amount_or(line, "bytes"),
                     .operations = amount_or(line, "operations"),
                     .workload = line.text_or("workload")};
  for (const json_value& round : line.items_of("rounds")) {
    result.rounds.push_back(read_round(round, static_cast<int>(result.rounds.size())));
  }
  result.median_ns =
      line.find("median_ns") ? amount_or(line, "median_ns") : pooled_median_ns(result.rounds);
  if (const auto footprint = line.find("footprint")) result.footprint = read_footprint(*footprint);
  return result;
}

std::int64_t whole_amount_or(const json_value& object, std::string_view name) {
  return count_of(object, name).value_or(0);
}

launch_extent read_extent(const json_value& kernel, std::string_view name) {
  const std::vector<json_value> parts = kernel.at(name).items();
  if (parts.size() != 3 || std::ranges::any_of(parts, [](auto& part) { return part.number() < 0; }))
    throw kernel.error(fmt::format("`{}` must be [X, Y, Z], each from 0", name));
  return {parts[0].count(), parts[1].count(), parts[2].count()};
}

}  // namespace

record parse_record(std::string_view line, const std::string& place) {
  const parsed_json document{line, place, parsed_json::extent::one_line};
  const json_value root = document.root();
  const std::string type = root.at("type").text();
  const auto size_of = [&](std::string_view name) {
    return static_cast<std::size_t>(root.at(name).count());
  };
  if (type == "run" || type == "export") check_format_version(root);
  if (type == "run") return run_record{.header = read_header(root), .details = read_details(root)};
  if (type == "case") return read_case(root);
  if (type == "progress") return progress_record{root.text_or("name"), root.text_or("phase")};
  if (type == "card") {
    return card_report{.interruptions = count_of(root, "interruptions").value_or(0),
                       .lost_share = amount_or(root, "lost_share"),
                       .rated_clock_mhz = amount_or(root, "rated_clock_mhz"),
                       .settled_clock_mhz = amount_or(root, "settled_clock_mhz"),
                       .has_driver_log = root.flag_or("has_driver_log", false)};
  }
  if (type == "end") return end_record{size_of("cases")};
  if (type == "export") return export_record{size_of("runs"), size_of("marks")};
  if (type == "pin") return pin{required_text(root, "name"), required_text(root, "commit")};
  if (type == "exclusion") {
    return exclusion{.scope = enum_or(root, "scope", exclusion_scope::run),
                     .target = required_text(root, "target"),
                     .reason = required_text(root, "reason")};
  }
  return std::monostate{};
}

std::string required_text(const json_value& object, std::string_view name) {
  std::string text = object.at(name).text();
  if (text.empty()) throw object.error(fmt::format("`{}` is empty", name));
  return text;
}

std::optional<int> count_of(const json_value& object, std::string_view name) {
  const auto member = object.find(name);
  return member ? std::optional{member->count()} : std::nullopt;
}

// The bound lets the largest float through, as it is written.
double amount(const json_value& value, std::string_view name) {
  const double number = value.number();
  if (number >= 0 && number <= 3.4028235e38) return number;
  throw value.error(fmt::format("`{}` holds {}, which is negative or out of range", name, number));
}

double amount_or(const json_value& object, std::string_view name, double absent) {
  const auto member = object.find(name);
  return member ? amount(*member, name) : absent;
}

case_footprint read_footprint(const json_value& object) {
  case_footprint footprint{.syncs = amount_or(object, "syncs"),
                           .allocations = amount_or(object, "allocations")};
  if (object.find("peak_device_bytes"))
    footprint.peak_device_bytes = amount_or(object, "peak_device_bytes");
  if (const auto place = object.find("place")) {
    footprint.place = {place->text_or("range"), amount_or(*place, "launches"),
                       whole_amount_or(*place, "order")};
  }
  for (const json_value& kernel : object.items_of("kernels")) {
    footprint.kernels.push_back(
        {.name = required_text(kernel, "name"),
         .code_hash = kernel.text_or("code_hash"),
         .launch = {read_extent(kernel, "grid"), read_extent(kernel, "block"),
                    whole_amount_or(kernel, "registers"),
                    whole_amount_or(kernel, "shared_memory_bytes"),
                    whole_amount_or(kernel, "local_memory_bytes")},
         .spill_bytes = whole_amount_or(kernel, "spill_bytes"),
         .launches = amount_or(kernel, "launches", 1)});
  }
  for (const json_value& copies : object.items_of("copies")) {
    if (std::ranges::count(footprint.copies, required_text(copies, "name"), &copy_total::name) > 0)
      throw copies.error("a footprint has two `copies` of one name");
    footprint.copies.push_back(
        {required_text(copies, "name"), amount_or(copies, "count", 1), amount_or(copies, "bytes")});
  }
  return footprint;
}

}  // namespace perfcheck
