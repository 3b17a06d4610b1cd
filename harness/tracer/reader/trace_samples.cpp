#include "harness/tracer/reader/trace_samples.hpp"

#include <fmt/format.h>

#include "harness/tracer/reader/measured_work.hpp"
#include "support/error.hpp"

namespace perfcheck {
namespace {

constexpr std::size_t most_profiled_operations = 200'000;

traced_operation operation_of(const gpu_work& work) {
  traced_operation operation{.kind = work.kind,
                             .start_ns = work.start_ns,
                             .end_ns = work.end_ns,
                             .bytes = work.bytes,
                             .launch = work.launch};
  if (work.kernel == nullptr) {
    operation.name = operation.signature = work.name_of_copy();
  } else {
    operation.name = work.kernel->function;
    operation.signature = work.kernel->signature;
    operation.symbol = work.kernel->symbol;
  }
  return operation;
}

// Of a case that is neither a range nor a kernel, the whole program is one sample.
class sample_collector : public work_observer {
 public:
  sample_collector(const traced_cases& found, const std::string& name, std::size_t count)
      : range_(found.ranges.contains(name) ? &found.ranges.at(name) : nullptr),
        kernel_(found.kernels.contains(name) ? &found.kernels.at(name) : nullptr),
        takes_copies_(kernel_ == nullptr && found.sum_of_kernels != name),
        count_(count) {}

  void on_work(const gpu_work& work, std::span<const range_pass* const> passes,
               const stand_in& /*early*/) override {
    if (work.kernel == nullptr && !takes_copies_) return;
    if (kernel_ != nullptr) {
      if (work.launch == kernel_->launch && work.kernel->signature == kernel_->kernel.signature)
        add(samples.size(), work);
    } else if (range_ == nullptr) {
      add(0, work);
    }
    for (const range_pass* pass : passes) {
      if (range_ == nullptr || pass->name != *range_) continue;
      add(sample_of_pass_.try_emplace(pass->id, samples.size()).first->second, work);
    }
  }
  void on_pass_end(const range_pass& pass) override { sample_of_pass_.erase(pass.id); }
  void on_process_end() override {}

  std::vector<traced_sample> samples;

 private:
  void add(std::size_t sample, const gpu_work& work) {
    if (sample >= count_) return;
    if (++operations_ > most_profiled_operations) {
      throw user_error(fmt::format(
          "the case has more than {} kernels and copies; profile one of its ranges, or fewer "
          "--samples",
          most_profiled_operations));
    }
    samples.resize(std::max(samples.size(), sample + 1));
    samples[sample].operations.push_back(operation_of(work));
  }

  const std::string* range_;
  const kernel_shape* kernel_;
  bool takes_copies_;
  std::size_t count_;
  std::size_t operations_ = 0;
  std::map<std::size_t, std::size_t> sample_of_pass_;
};

}  // namespace

std::vector<traced_sample> samples_of_traced_case(const std::filesystem::path& folder,
                                                  const trace_settings& settings,
                                                  const traced_cases& found,
                                                  const std::string& name, std::size_t count) {
  sample_collector collector{found, name, count};
  follow_measured_work(folder, settings, collector);
  return std::move(collector.samples);
}

}  // namespace perfcheck
