#include "baselines/record/case_plan.hpp"

#include <locale>
#include <sstream>

#include "baselines/record/case_name.hpp"

namespace perfcheck {

std::string plan_line(const case_plan& plan) {
  std::ostringstream line;
  line << "verify=" << plan.verify << " capture=" << plan.capture << " hold=" << plan.hold
       << " samples=" << plan.samples << " precision=" << plan.precision
       << " transfer=" << plan.transfer << " paced=" << plan.timed
       << " reached_mhz=" << plan.reached_mhz << " footprint=" << plan.footprint
       << " host=" << plan.on_host << '\t' << plan.benchmark_name << '\n';
  return line.str();
}

case_plan parse_plan_line(std::string_view line) {
  const std::size_t tab = line.find('\t');
  case_plan plan{.benchmark_name = std::string{line.substr(tab + 1)}};
  std::istringstream words{std::string{line.substr(0, tab)}};
  words.imbue(std::locale::classic());  // the benchmark's author may have set another
  for (std::string key, unknown; std::getline(words >> std::ws, key, '=');) {
    if (key == "verify") {
      words >> plan.verify;
    } else if (key == "capture") {
      words >> plan.capture;
    } else if (key == "hold") {
      words >> plan.hold;
    } else if (key == "samples") {
      words >> plan.samples;
    } else if (key == "precision") {
      words >> plan.precision;
    } else if (key == "transfer") {
      words >> plan.transfer;
    } else if (key == "paced") {
      words >> plan.timed;
    } else if (key == "reached_mhz") {
      words >> plan.reached_mhz;
    } else if (key == "footprint") {
      words >> plan.footprint;
    } else if (key == "host") {
      words >> plan.on_host;
    } else {
      words >> unknown;
    }
  }
  return plan;
}

registered_for registration_of(std::string_view benchmark_name) {
  if (!has_name_part(benchmark_name, "manual_time") ||
      !has_name_part(benchmark_name, "iterations:1")) {
    return registered_for::plain;
  }
  return has_name_part(benchmark_name, "process_time") ? registered_for::host : registered_for::gpu;
}

std::string registered_case_name(std::string_view benchmark_name) {
  std::string name{benchmark_name};
  if (registration_of(name) == registered_for::host) {
    constexpr std::string_view marker = "/process_time";
    name.erase(name.rfind(marker), marker.size());
  }
  return stored_case_name(name);
}

}  // namespace perfcheck
