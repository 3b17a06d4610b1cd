#include "harness/tracer/reader/trace_cases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <set>

#include "baselines/formats/foreign_results.hpp"
#include "baselines/model/series.hpp"
#include "baselines/record/footprint_record.hpp"
#include "baselines/record/summaries.hpp"
#include "harness/tracer/reader/elapsed_time.hpp"
#include "harness/tracer/reader/measured_work.hpp"
#include "harness/tracer/reader/trace_file.hpp"
#include "support/hash.hpp"

namespace perfcheck {
namespace {

constexpr std::size_t most_samples_kept = 1'000;
constexpr std::size_t most_shapes_followed = 10'000;
constexpr std::size_t most_kernel_cases = 200;
constexpr double copy_share_of_a_transfer = 0.1;
constexpr double warm_up_share_worth_telling = 0.25;

// Each step adds a part to the names that are still shared, if it tells any of them apart.
template <class Part>
void tell_apart(std::vector<std::string>& names, const std::vector<kernel_shape>& shapes,
                const Part& longer_name) {
  std::map<std::string, std::set<std::string>> spellings;
  std::vector<std::string> longer;
  for (std::size_t i = 0; i < shapes.size(); ++i)
    spellings[names[i]].insert(longer.emplace_back(longer_name(names[i], shapes[i])));
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    if (spellings[names[i]].size() > 1) names[i] = longer[i];
  }
}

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
  std::size_t count() const { return count_; }

  // Whatever else runs on the host only adds time. Measured: a training step's first decile differs
  // by 2.6% between processes, and its median by 4.6%.
  double undisturbed_ns() const {
    std::vector<double> sorted = samples_ns_;
    std::ranges::sort(sorted);
    return sorted[sorted.size() / 10] - 1;  // samples start at 1
  }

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
    const auto duration_ns = static_cast<double>(work.duration_ns());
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

struct range_tally {
  sample_tally busy;
  sample_tally idle;
};

struct kernel_tally {
  struct use {
    double launches = 0;
    double time_ns = 0;
  };

  sample_tally samples;
  std::map<std::string, use> by_range;  // the innermost; empty for none
};

void set_elapsed(case_result& result, const stretch& took) {
  std::map<std::string, double>& counters = result.rounds.front().counters;
  counters[elapsed_metric.text()] = took.elapsed_ns;
  counters[idle_metric.text()] = took.idle_ns;
}

// Unrested, a range's kernels run at the clock that the work before them left. So only its waiting
// is taken from the timeline.
void set_elapsed_of_range(case_result& range, double idle_ns) {
  set_elapsed(range, {level_ns(range) + idle_ns, idle_ns});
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
    kernel_tally* tally = known != tallies_in_process_.end() ? known->second : tally_for(work);
    if (tally == nullptr) return;
    const auto duration_ns = static_cast<double>(work.duration_ns());
    tally->samples.add(duration_ns);
    kernel_tally::use& use =
        tally->by_range[passes.empty() ? "" : std::ranges::max(passes, {}, &range_pass::id)->name];
    use.launches += 1;
    use.time_ns += duration_ns;
  }

  void on_pass_end(const range_pass& pass, const stretch& took) override {
    const auto node = passes_.extract(pass.id);
    if (!node) return;
    range_tally& range = ranges_[pass.name];
    range.busy.add(node.mapped().time_ns(), node.mapped().host_copies_ns());
    range.idle.add(took.idle_ns);
  }

  void on_process_end(const stretch& took) override {
    program_.add_process(process_);
    program_kernels_.add_process(process_kernels_);
    program_took_.elapsed_ns += took.elapsed_ns;
    program_took_.idle_ns += took.idle_ns;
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
    if (has_elapsed(picks) && program_took_.elapsed_ns > 0)
      set_elapsed(found.cases.front(), program_took_);
    add_sum_of_kernels(found, reading, names);
    for (const auto& [range, tally] : ranges_) {
      case_result& added = found.cases.emplace_back(
          tally.busy.as_case(names.take(reading.name + "/" + range), method));
      if (has_elapsed(picks)) set_elapsed_of_range(added, tally.idle.undisturbed_ns());
      found.ranges.emplace(added.name, range);
    }
    add_kernel_cases(found, reading, names);
    return found;
  }

 private:
  kernel_tally* tally_for(const gpu_work& work) {
    if (shapes_.size() == most_shapes_followed) return nullptr;
    const auto [known, is_new] =
        shape_numbers_.try_emplace({work.kernel->signature, work.launch}, shapes_.size());
    if (is_new) shapes_.push_back({*work.kernel, work.launch});
    return tallies_in_process_[{work.kernel, work.launch}] = &kernels_[known->second];
  }

  // Copies are noisy, so without them a sum shows smaller slowdowns.
  void add_sum_of_kernels(traced_cases& found, const command_reading& reading,
                          distinct_names& names) const {
    if (shapes_.empty()) return;
    const trace_settings& picks = reading.trace;
    found.sum_of_kernels = names.take(reading.name + "/kernels");
    found.cases.push_back(program_kernels_.as_case(
        *found.sum_of_kernels,
        method_of_sum(timing_method::traced(picks.overlap, true), picks.ranges, picks.kernels)));
  }

  // That of most of its launches.
  kernel_place place_of(std::size_t shape) const {
    const auto& [range, use] = *std::ranges::max_element(
        kernels_.at(shape).by_range, {}, [](const auto& each) { return each.second.launches; });
    const auto passes = static_cast<double>(range.empty() ? 1 : ranges_.at(range).busy.count());
    const auto is_sibling = [&](const kernel_shape& each) {
      return each.kernel.signature == shapes_[shape].kernel.signature;
    };
    return {range, std::round(use.launches / passes * 1e4) / 1e4,
            std::ranges::count_if(std::span{shapes_}.first(shape), is_sibling)};
  }

  case_result case_of_kernel(std::size_t shape, std::string name,
                             const trace_settings& picks) const {
    const kernel_tally& tally = kernels_.at(shape);
    case_result result =
        tally.samples.as_case(std::move(name), timing_method::traced(picks.overlap, true));
    result.footprint = {.kernels = {{.name = shapes_[shape].kernel.instance,
                                     .launch = shapes_[shape].launch,
                                     .launches = 1}},
                        .place = place_of(shape)};
    if (!picks.kernels.empty() || tally.by_range.contains("")) return result;
    double& share = result.rounds.front().counters[range_share_metric.text()];
    for (const auto& [range, use] : tally.by_range)
      share = std::max(share, use.time_ns / ranges_.at(range).busy.total_ns());
    return result;
  }

  void add_kernel_cases(traced_cases& found, const command_reading& reading,
                        distinct_names& names) const {
    const std::vector<std::string> own_names = kernel_case_names(shapes_);
    std::vector<std::size_t> longest_first(shapes_.size());
    std::iota(longest_first.begin(), longest_first.end(), 0);
    std::ranges::stable_sort(longest_first, std::greater{},
                             [&](std::size_t i) { return kernels_.at(i).samples.total_ns(); });
    if (longest_first.size() > most_kernel_cases) {
      longest_first.resize(most_kernel_cases);
      found.notes.push_back(
          fmt::format("of the kernels and shapes of {}, only the {} that take longest have cases "
                      "of their own; the rest count in its ranges and its whole",
                      reading.name, most_kernel_cases));
    }
    for (const std::size_t i : longest_first) {
      const std::string name = names.take(reading.name + std::string{kernel_infix} + own_names[i]);
      found.cases.push_back(case_of_kernel(i, name, reading.trace));
      found.kernels.emplace(name, shapes_[i]);
    }
  }

  gpu_use process_;
  gpu_use process_kernels_;
  std::map<std::size_t, gpu_use> passes_;
  std::map<std::pair<const kernel_names*, kernel_launch>, kernel_tally*> tallies_in_process_;

  program_sum program_;
  program_sum program_kernels_;
  stretch program_took_;
  std::map<std::string, range_tally> ranges_;
  std::vector<kernel_shape> shapes_;
  std::map<std::pair<std::string, kernel_launch>, std::size_t> shape_numbers_;
  std::map<std::size_t, kernel_tally> kernels_;  // by position in `shapes_`
};

}  // namespace

std::vector<std::string> kernel_case_names(const std::vector<kernel_shape>& shapes) {
  std::vector<std::string> names;
  names.reserve(shapes.size());
  for (const kernel_shape& each : shapes) names.push_back(each.kernel.function);
  using text = const std::string&;
  using shape = const kernel_shape&;
  // Arguments that had to be cut could not be typed.
  tell_apart(names, shapes, [](text name, shape each) {
    return each.kernel.instance.find("…") == std::string::npos ? each.kernel.instance : name;
  });
  tell_apart(names, shapes, [](text name, shape each) {
    return name + "#" + hash_text(each.kernel.signature).substr(0, 6);
  });
  tell_apart(names, shapes,
             [](text name, shape each) { return name + "/grid=" + extent_text(each.launch.grid); });
  tell_apart(names, shapes, [](text name, shape each) {
    return name + "/block=" + extent_text(each.launch.block);
  });
  tell_apart(names, shapes, [](text name, shape each) {
    return fmt::format("{}/shared={}", name, each.launch.shared_bytes);
  });
  // Kernels that are compiled at run time share a name between their variants.
  tell_apart(names, shapes, [](text name, shape each) {
    return fmt::format("{}/registers={}+{}", name, each.launch.registers, each.launch.local_bytes);
  });
  return names;
}

traced_cases cases_of_trace(const std::filesystem::path& folder, const command_reading& reading) {
  case_tally tally;
  const auto [warm_up_share, is_marked] = follow_measured_work(folder, reading.trace, tally);
  traced_cases found = tally.cases(reading);
  found.marks_its_warm_up = is_marked;
  if (!is_marked && warm_up_share > warm_up_share_worth_telling) {
    found.notes.push_back(
        fmt::format("{:.0f}% of the GPU time of {} was warm-up, and is not judged",
                    100 * warm_up_share, reading.name));
  }
  return found;
}

void take_elapsed(std::vector<case_result>& rested, const std::vector<case_result>& timeline) {
  for (case_result& each : rested) {
    if (each.rounds.empty() || each.rounds.front().counters.erase(elapsed_metric.text()) == 0)
      continue;
    const auto own = std::ranges::find(timeline, each.name, &case_result::name);
    const auto value = [&](case_metric metric) {
      return value_in(*own, own->rounds.front(), metric);
    };
    if (own == timeline.end() || !std::isfinite(value(elapsed_metric))) {
      set_failure(each, "the program gave it in one run, and not in the next");
    } else if (&each == &rested.front()) {
      set_elapsed(each, {value(elapsed_metric), value(idle_metric)});
    } else {
      set_elapsed_of_range(each, value(idle_metric));
    }
  }
}

}  // namespace perfcheck
