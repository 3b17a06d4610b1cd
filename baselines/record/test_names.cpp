#include "baselines/record/test_names.hpp"

namespace perfcheck {

std::string plain_test_name(const std::string& test_id) {
  const std::size_t file_end = test_id.find("::");
  if (file_end == std::string::npos) return test_id;
  return test_id.substr(test_id.rfind("::", test_id.find('[', file_end)) + 2);
}

std::string add_test(test_names& tests, const case_result& result) {
  const std::string& id = result.test_id;
  if (id.empty()) return "";
  const std::string plain = plain_test_name(id);
  const std::size_t own_size = result.name.ends_with(id) ? id.size() : plain.size();
  const std::string prefix = result.name.substr(0, result.name.size() - own_size);
  return tests.emplace(prefix + id, prefix + plain).first->first;
}

std::map<std::string, std::string> case_names_of(const test_names& tests) {
  std::map<std::string, int> bearers;
  for (const auto& [full, plain] : tests) ++bearers[plain];
  std::map<std::string, std::string> names;
  for (const auto& [full, plain] : tests) names[full] = bearers[plain] > 1 ? full : plain;
  return names;
}

}  // namespace perfcheck
