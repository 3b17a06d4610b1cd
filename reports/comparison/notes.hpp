#pragma once

#include <string>
#include <vector>

#include "baselines/model/comparison.hpp"

// Remarks on a comparison that do not affect its outcome.
namespace perfcheck::notes {

constexpr const char* changes_are_gone =
    "the newest run of this commit had uncommitted changes that the working tree no longer has, "
    "so it does not count";
constexpr const char* one_round =
    "with one round a side the noise between processes is unknown, so a conservative margin "
    "applies "
    "until the history grows; measure or import several rounds for a sharper verdict";

std::string ancestor_serves(const std::string& asked, const std::string& measured);
std::string began_before_rewrite(const std::string& commit);
std::string branch_hides_pin(const std::string& name, const std::string& commit);
std::string idle_patterns(const std::vector<std::string>& patterns);
std::string idle_metric_of(const std::string& pattern, const std::string& metric);
std::string changed_since(const std::string& commit,
                          const std::vector<environment_difference>& differences);
std::string confirmed(std::size_t cases, const std::string& commit, const std::string& card);
std::string not_confirmed(const std::string& cause);

}  // namespace perfcheck::notes
