#include "app/workflows/jobs/comparison_digest.hpp"

#include <algorithm>

#include "baselines/formats/parsed_json.hpp"
#include "support/files.hpp"

namespace perfcheck {
namespace {

// A counter has nothing to profile, and a plain Google Benchmark or NVBench case has no ranges.
bool has_profile(const json_value& row) {
  const method_family family = timing_method{row.text_or("method")}.family();
  return case_metric{row.text_or("metric")}.is_time() &&
         family != method_family::google_benchmark && family != method_family::nvbench;
}

}  // namespace

comparison_digest read_comparison_digest(const std::filesystem::path& file) {
  const std::string text = read_file(file);
  const parsed_json document{text, file};
  const auto has_regressed = [](const json_value& each) {
    return each.text_or("verdict") == name_of(verdict_kind::regressed);
  };
  comparison_digest digest;
  for (const json_value& platform : document.root().items_of("platforms")) {
    for (const json_value& note : platform.items_of("notes"))
      digest.notes[platform.text_or("gpu")].push_back(note.text());
    for (const json_value& hindrance : platform.items_of("obstacles")) {
      const std::string code = hindrance.text_or("code");
      digest.lacks_baseline |= code == "no_baseline" || code == "other_gpu_only";
    }
  }
  for (const json_value& found : document.root().items_of("findings"))
    digest.lacks_culprit |= has_regressed(found) && !found.find("culprit");
  for (const json_value& row : document.root().items_of("cases")) {
    if (has_regressed(row) || row.flag_or("needs_pairs", false))
      digest.models_to_examine.insert(row.text_or("gpu"));
    if (has_regressed(row) && has_profile(row)) {
      digest.slower_cases.push_back(
          {row.text_or("name"), row.text_or("card"), row.text_or("baseline_commit")});
    }
  }
  return digest;
}

void take_over_notes(comparison& result, const comparison_digest& earlier) {
  for (platform_comparison& platform : result.platforms) {
    if (!earlier.notes.contains(platform.gpu)) continue;
    for (const std::string& note : earlier.notes.at(platform.gpu)) {
      if (std::ranges::count(platform.notes, note) == 0) platform.notes.push_back(note);
    }
  }
}

}  // namespace perfcheck
