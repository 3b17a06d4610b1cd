#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "baselines/model/case_result.hpp"
#include "baselines/model/import_warning.hpp"
#include "baselines/model/run.hpp"

// Other tools' result files: the round that each reader gives, and what the readers share.
namespace perfcheck {

// What one process of another tool measured on one GPU model: a round. Each good case has one
// `round_result`, with index 0. A key that the file does not give is empty.
struct foreign_round {
  std::string gpu;
  std::string driver;
  std::string card;
  std::string executable;
  std::string commit;
  bool dirty = false;
  std::optional<timestamp_us> date;
  std::map<std::string, std::string> environment;
  double peak_bytes_per_second = 0;
  double rated_clock_mhz = 0;
  std::vector<case_result> cases;  // by name
  std::vector<import_warning> warnings;
};

// pytest-benchmark writes every sample, and a fast test has a million of them.
constexpr std::size_t foreign_file_limit_bytes = std::size_t{2} << 30;

// Reads Google Benchmark JSON or CSV, NVBench JSON with its sample files, or pytest-benchmark JSON.
std::vector<foreign_round> read_foreign_results(const std::filesystem::path& file);
// The same for a file that was read already. `file` names it in errors, and locates sample files.
std::vector<foreign_round> parse_foreign_results(std::string_view text,
                                                 const std::filesystem::path& file);

// Each gives the case its one round, or fails it if a time is zero, negative or not finite.
void set_samples(case_result& result, const std::vector<double>& samples_ns);
// `deviation_ns` is that of the samples, or 0 if the file does not say.
void set_summary(case_result& result, int count, double centre_ns, double deviation_ns);

void set_failure(case_result& result, std::string message);

// The whole number of things that one call handles at this rate; 0 if the rate makes no sense.
double amount_per_call(double per_second, double call_ns);

// Keeps namesakes apart: the second becomes `NAME#2`, and so on.
class distinct_names {
 public:
  std::string take(const std::string& name);

 private:
  std::map<std::string, int> uses_;
};

}  // namespace perfcheck
