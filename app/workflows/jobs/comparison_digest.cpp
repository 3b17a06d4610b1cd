#include "app/workflows/jobs/comparison_digest.hpp"

#include "baselines/model/comparison.hpp"
#include "baselines/model/enum_names.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

std::string unescaped_tsv_field(std::string field) {
  if (field == "-") return "";
  for (std::size_t at = 0; (at = field.find("\\x", at)) != std::string::npos; ++at) {
    field.replace(at, 4, 1, static_cast<char>(std::stoi(field.substr(at + 2, 2), nullptr, 16)));
  }
  return field;
}

using tsv_fields = std::vector<std::string>;

void digest_platform(const tsv_fields& fields, comparison_digest& digest) {
  const std::string& candidate_driver = fields.at(4);
  const std::string& baseline_driver = fields.at(5);
  if (!baseline_driver.empty() && baseline_driver != candidate_driver) {
    digest.models_to_confirm.insert(fields[2]);
  }
}

void digest_case(const tsv_fields& fields, comparison_digest& digest) {
  const bool looks_slower = fields.at(8) == "yes";
  const bool has_regressed = fields[1] == name_of(verdict_kind::regressed);
  if (has_regressed || looks_slower || fields[1] == name_of(verdict_kind::failed)) {
    digest.models_to_confirm.insert(fields[2]);
  }
  if (has_regressed && case_metric{fields[5]}.is_time()) {
    digest.slower_cases.push_back(
        {.name = fields[4], .card = fields[3], .baseline_commit = fields[6]});
  }
}

}  // namespace

comparison_digest read_comparison_digest(const std::filesystem::path& file) {
  comparison_digest digest;
  for (const std::string& line : split(read_file(file), '\n')) {
    tsv_fields fields = split(line, '\t');
    for (std::string& field : fields) field = unescaped_tsv_field(std::move(field));
    if (fields.at(0) == "platform") digest_platform(fields, digest);
    if (fields[0] == "case") digest_case(fields, digest);
    if (fields[0] == "obstacle" &&
        (fields.at(1) == "no_baseline" || fields[1] == "other_gpu_only")) {
      digest.lacks_baseline = true;
    }
  }
  return digest;
}

}  // namespace perfcheck
