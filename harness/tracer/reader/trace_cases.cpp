#include "harness/tracer/reader/trace_cases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "baselines/formats/foreign_case.hpp"
#include "harness/tracer/reader/busy_time.hpp"
#include "harness/tracer/reader/copy_directions.hpp"
#include "harness/tracer/reader/measured_work.hpp"
#include "support/hash.hpp"

namespace perfcheck {
namespace {

constexpr std::size_t most_samples_kept = 1'000;
constexpr std::size_t most_shapes_followed = 10'000;
constexpr std::size_t most_kernel_cases = 200;
constexpr double copy_share_of_a_transfer = 0.1;
constexpr double warm_up_share_worth_telling = 0.25;

// A case's samples. Past a limit it keeps a random choice of them, the same in every run.
class sample_tally {
 public:
  void add(double time_ns, double host_copies_ns = 0) {
    const double sample = std::max(time_ns, 1.0);
    total_ns_ += sample;
    host_copies_ns_ += host_copies_ns;
    if (++count_ <= most_samples_kept) return samples_ns_.push_back(sample);
    if (const std::size_t place = chance_() % count_; place < most_samples_kept)
      samples_ns_[place] = sample;
  }

  double total_ns() const { return total_ns_; }

  case_result as_case(std::string name, timing_method method) const {
    const bool copies = host_copies_ns_ > copy_share_of_a_transfer * total_ns_;
    case_result result{.name = std::move(name),
                       .kind = copies ? case_kind::transfer : case_kind::gpu,
                       .method = method};
    set_samples(result, samples_ns_);
    return result;
  }

 private:
  std::vector<double> samples_ns_;
  std::size_t count_ = 0;
  double total_ns_ = 0;
  double host_copies_ns_ = 0;
  std::minstd_rand chance_;
};

// What a pass or a process has had of the GPU.
class gpu_use {
 public:
  void add(const gpu_work& work, double extra_share) {
    const auto duration_ns = static_cast<double>(work.end_ns - work.start_ns);
    busy_.add(work.start_ns, work.end_ns);
    extra_ns_ += extra_share * duration_ns;
    if (has_host_end(work.direction)) host_copies_ns_ += duration_ns;
  }

  double time_ns() const { return static_cast<double>(busy_.total_ns()) + extra_ns_; }
  double host_copies_ns() const { return host_copies_ns_; }

 private:
  busy_time busy_;
  double extra_ns_ = 0;
  double host_copies_ns_ = 0;
};

// A case with one sample, to which each process adds.
class program_sum {
 public:
  void add_process(const gpu_use& process) {
    time_ns_ += process.time_ns();
    host_copies_ns_ += process.host_copies_ns();
  }

  case_result as_case(std::string name, timing_method method) const {
    sample_tally sum;
    sum.add(time_ns_, host_copies_ns_);
    return sum.as_case(std::move(name), method);
  }

 private:
  double time_ns_ = 0;
  double host_copies_ns_ = 0;
};

// Other picks make a sum another measurement.
timing_method method_of_sum(timing_method method, const std::vector<std::string>& ranges,
                            const std::vector<std::string>& kernels) {
  if (ranges.empty() && kernels.empty()) return method;
  const std::string picks =
      fmt::format("{}\n\n{}", fmt::join(ranges, "\n"), fmt::join(kernels, "\n"));
  return method.with_detail(hash_text(picks).substr(0, 6));
}

class case_tally : public work_observer {
 public:
  void on_work(const gpu_work& work, std::span<const range_pass* const> passes,
               const stand_in& early) override {
    process_.add(work, early.extra_share);
    for (const range_pass* pass : passes) passes_[pass->id].add(work, early.extra_share_in(*pass));
    if (work.kernel == nullptr) return;
    process_kernels_.add(work, early.extra_share);
    const auto known = tallies_in_process_.find({work.kernel, work.launch});
    sample_tally* tally = known != tallies_in_process_.end() ? known->second : tally_for(work);
    if (tally != nullptr) tally->add(static_cast<double>(work.end_ns - work.start_ns));
  }

  void on_pass_end(const range_pass& pass) override {
    if (const auto node = passes_.extract(pass.id))
      ranges_[pass.name].add(node.mapped().time_ns(), node.mapped().host_copies_ns());
  }

  void on_process_end() override {
    program_.add_process(process_);
    program_kernels_.add_process(process_kernels_);
    process_ = process_kernels_ = {};
    tallies_in_process_.clear();
  }

  traced_cases cases(const command_reading& reading) const {
    const trace_settings& picks = reading.trace;
    const timing_method traced = timing_method::traced(picks.overlap, false);
    const timing_method method = method_of_sum(traced, {}, picks.kernels);
    distinct_names names;
    traced_cases found{
        {program_.as_case(reading.name, method_of_sum(traced, picks.ranges, picks.kernels))}};
    add_sum_of_kernels(found, reading, names);
    for (const auto& [range, tally] : ranges_) {
      found.cases.push_back(tally.as_case(names.take(reading.name + "/" + range), method));
      found.ranges.emplace(found.cases.back().name, range);
    }
    add_kernel_cases(found, reading, names);
    return found;
  }

 private:
  sample_tally* tally_for(const gpu_work& work) {
    if (shapes_.size() == most_shapes_followed) return nullptr;
    const auto [known, is_new] =
        shape_numbers_.try_emplace({work.kernel->signature, work.launch}, shapes_.size());
    if (is_new) shapes_.push_back({*work.kernel, work.launch});
    return tallies_in_process_[{work.kernel, work.launch}] = &kernels_[known->second];
  }

  // Copies are noisy. Without them, a sum shows a slower kernel whose own case changed its name.
  void add_sum_of_kernels(traced_cases& found, const command_reading& reading,
                          distinct_names& names) const {
    if (shapes_.empty()) return;
    const trace_settings& picks = reading.trace;
    found.sum_of_kernels = names.take(reading.name + "/kernels");
    found.cases.push_back(program_kernels_.as_case(
        *found.sum_of_kernels,
        method_of_sum(timing_method::traced(picks.overlap, true), picks.ranges, picks.kernels)));
  }

  void add_kernel_cases(traced_cases& found, const command_reading& reading,
                        distinct_names& names) const {
    const std::vector<std::string> own_names = kernel_case_names(shapes_);
    std::vector<std::size_t> longest_first(shapes_.size());
    std::iota(longest_first.begin(), longest_first.end(), 0);
    std::ranges::stable_sort(longest_first, std::greater{},
                             [&](std::size_t i) { return kernels_.at(i).total_ns(); });
    if (longest_first.size() > most_kernel_cases) {
      longest_first.resize(most_kernel_cases);
      found.notes.push_back(
          fmt::format("of the kernels and shapes of {}, only the {} that take longest have cases "
                      "of their own; the rest count in its ranges and its whole",
                      reading.name, most_kernel_cases));
    }
    for (const std::size_t i : longest_first) {
      const std::string name = names.take(reading.name + "/kernel/" + own_names[i]);
      found.cases.push_back(
          kernels_.at(i).as_case(name, timing_method::traced(reading.trace.overlap, true)));
      found.kernels.emplace(name, shapes_[i]);
    }
  }

  gpu_use process_;
  gpu_use process_kernels_;
  std::map<std::size_t, gpu_use> passes_;
  std::map<std::pair<const kernel_names*, kernel_launch>, sample_tally*> tallies_in_process_;

  program_sum program_;
  program_sum program_kernels_;
  std::map<std::string, sample_tally> ranges_;
  std::vector<kernel_shape> shapes_;
  std::map<std::pair<std::string, kernel_launch>, std::size_t> shape_numbers_;
  std::map<std::size_t, sample_tally> kernels_;  // by position in `shapes_`
};

}  // namespace

traced_cases cases_of_trace(const std::filesystem::path& folder, const command_reading& reading) {
  case_tally tally;
  const double warm_up_share = follow_measured_work(folder, reading.trace, tally);
  traced_cases found = tally.cases(reading);
  if (warm_up_share > warm_up_share_worth_telling) {
    found.notes.push_back(
        fmt::format("{:.0f}% of the GPU time of {} was warm-up, and is not judged",
                    100 * warm_up_share, reading.name));
  }
  return found;
}

}  // namespace perfcheck
