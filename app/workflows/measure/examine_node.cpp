#include "app/workflows/measure/examine_node.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "baselines/store/database.hpp"
#include "harness/runner/card_findings.hpp"
#include "harness/runner/card_lock.hpp"
#include "harness/runner/card_watch.hpp"
#include "harness/runner/gpu_platform.hpp"
#include "support/environment.hpp"
#include "support/error.hpp"

namespace perfcheck {
namespace {

void examine_device(const device& target, std::vector<node_finding>& found) {
  // Another perfcheck on the card is no disturbance: a run would wait for it too.
  const card_lock turn{target};
  if (target.is_host) return found.push_back({"CPU", fitness::ok, target.model});
  found.push_back({"GPU", fitness::ok,
                   fmt::format("{}, driver {}, {}", target.model, target.driver, target.id)});
  const auto of_card = card_findings(read_card_state(target.id), read_card_settings(target.id),
                                     look_for_company(target.id));
  found.insert(found.end(), of_card.begin(), of_card.end());
  std::ranges::copy(platform_findings(read_gpu_platform()), std::back_inserter(found));
  if (environment_variable("CUDA_LAUNCH_BLOCKING") == "1") {
    found.push_back({"environment", fitness::disturbed,
                     "CUDA_LAUNCH_BLOCKING=1 adds the host's delay to every kernel; unset it"});
  }
  try_context(target);  // last, as it would count as a process
}

node_finding load_finding() {
  double load = 0;
  getloadavg(&load, 1);
  const unsigned cores = std::thread::hardware_concurrency();
  const bool busy = load > cores / 2.0;
  return {"load", busy ? fitness::note : fitness::ok,
          fmt::format("{:.1f} on {} cores{}", load, cores,
                      busy ? "; host and transfer cases will be noisy" : "")};
}

node_finding git_finding(const project& here) {
  if (!here.git || !here.git->resolve("HEAD")) {
    return {"git", fitness::note, "there is no commit here to store runs under"};
  }
  if (here.git->is_shallow()) {
    return {"git", fitness::note, "a shallow clone may hide the baseline: `git fetch --unshallow`"};
  }
  if (here.git->is_dirty()) {
    return {"git", fitness::note, "with uncommitted changes, a run cannot be a baseline"};
  }
  return {"git", fitness::ok, "clean, with its whole history"};
}

node_finding database_finding(const std::filesystem::path& path) {
  database::check_before_writing(path);
  const std::size_t runs = database::open_for_reading(path).runs().size();
  // SQLite writes its journal beside the file, and missing folders are made.
  std::filesystem::path folder = absolute(path).parent_path();
  while (!exists(folder)) folder = folder.parent_path();
  if (access(folder.c_str(), W_OK) != 0 || (exists(path) && access(path.c_str(), W_OK) != 0)) {
    return {"database", fitness::note, path.string() + " is read-only; `run` needs --output"};
  }
  return {"database", fitness::ok, fmt::format("{} runs in {}", runs, path.string())};
}

}  // namespace

std::vector<node_finding> examine_node(const project& here, const measure_request& request) {
  std::vector<node_finding> found;
  const auto examine = [&](const char* subject, const std::function<void()>& look) {
    try {
      look();
    } catch (const user_error& failure) {
      found.push_back({subject, fitness::broken, failure.what()});
    }
  };
  examine("device", [&] {
    for (const device& target : requested_devices(request)) examine_device(target, found);
  });
  found.push_back(load_finding());
  examine("git", [&] { found.push_back(git_finding(here)); });
  examine("database", [&] { found.push_back(database_finding(here.database_path)); });
  return found;
}

}  // namespace perfcheck
