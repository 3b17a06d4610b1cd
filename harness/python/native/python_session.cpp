#include "harness/python/native/python_session.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "baselines/record/dates.hpp"
#include "baselines/record/record_writer.hpp"
#include "harness/turn.hpp"

#ifdef PERFCHECK_HAS_CUDA
#include "harness/timing/gpu/cuda_handles.hpp"
#include "harness/timing/gpu/refusals.hpp"
#endif

namespace perfcheck {
namespace {

#ifdef PERFCHECK_HAS_CUDA

// Any other failure is told by the first case: on the host, a launch would pass for its kernel.
bool lacks_gpu() {
  int driver = 0;
  int count = 0;
  return (cudaDriverGetVersion(&driver) == cudaSuccess && driver == 0) ||
         cudaGetDeviceCount(&count) == cudaErrorNoDevice;
}

bool is_device_lost() { return cudaDeviceSynchronize() != cudaSuccess; }

void prepare_gpu() {
  int device = 0;
  check_cuda(cudaGetDevice(&device), "cannot use the GPU");
  // The library's streams and buffers are those of the first.
  static const int first_device = device;
  if (device != first_device)
    throw std::runtime_error("a process measures on one GPU, and this one has used another");
  follow_driver_log();
  forget_missing_code();
}

constexpr auto sample_on_device = sample_on_gpu;

#else

bool lacks_gpu() { return !std::filesystem::exists("/dev/nvidiactl"); }
bool is_device_lost() { return false; }
void prepare_gpu() {
  throw std::runtime_error("this perfcheck was built without a CUDA toolkit; build it with one");
}
constexpr auto sample_on_device = sample_on_host;

#endif

bool is_set(const char* variable) {
  const char* value = turn::setting(variable);
  return value != nullptr && *value != '\0';
}

// A call that waits for the GPU, or a graph's launch, has no time on the host of its own.
void name_host_time(case_result& result, const detail::case_definition& asked) {
  std::map<std::string, double>& counters = result.rounds.front().counters;
  if (result.held && !asked.batch) counters[host_metric.text()] = counters.at("enqueue_ns");
  if (asked.counts_host_activity) return;
  counters.erase("enqueue_ns");
  counters.erase("polls");
}

}  // namespace

python_session::python_session()
    : is_on_host_(is_set(records_variable) ? is_set(python_settings::on_host) : lacks_gpu()) {
  if (!is_set(records_variable)) return;
  // A program may start several interpreters.
  records_.emplace(turn::setting(records_variable), std::ios::app);
  write(run_line({.id = "process", .date = current_time()}, details_of_library()));
  if (is_set(plan_variable)) {
    plan_.emplace();
    for (const case_plan& each : read_plan(turn::setting(plan_variable)))
      plan_->emplace(each.benchmark_name, each);
  }
  std::ifstream names{is_set(python_settings::avoided) ? turn::setting(python_settings::avoided)
                                                       : ""};
  for (std::string name; std::getline(names, name);) avoided_.insert(name);
}

void python_session::write(const std::string& lines) {
  if (records_) records_->write(lines);
}

bool python_session::begin(const std::string& name) {
  if (avoided_.contains(name)) return false;
  write(progress_line(name, "set-up"));
  return true;
}

case_plan python_session::plan_for(const std::string& name) const {
  if (name.empty()) return {.has_ranges = false};
  if (!records_) return {.benchmark_name = name};
  if (plan_ && plan_->contains(name)) return plan_->at(name);
  return {.verify = false, .hold = false, .samples = 1, .timed = false, .has_ranges = false};
}

case_result python_session::take_samples(const python_case& given, running_case& running) const {
  const bool is_for_gpu = !is_on_host_ && !running.plan().on_host;
  if (is_for_gpu) prepare_gpu();
  running.enter_phase("warm-up");
  given.make_first_calls();
  if (!is_for_gpu) return sample_on_host(given.definition, running);
  detail::case_definition counting = given.definition;
  counting.counts_host_activity = true;
  try {
    case_result result = sample_on_device(counting, running);
    if (!running.plan().footprint) name_host_time(result, given.definition);
    return result;
  } catch (const no_gpu_work&) {
    return sample_on_host(given.definition, running);
  }
}

const case_result& python_session::measure(const python_case& given) {
  case_plan plan = plan_for(given.name);
  plan.reached_mhz = std::max(plan.reached_mhz, reached_mhz_);
  running_case running{plan,
                       [&](const std::string&, const std::string& phase) {
                         write(progress_line(given.name, phase));
                       },
                       [&](const card_report& report) {
                         reached_mhz_ = std::max(reached_mhz_, report.settled_clock_mhz);
                         if (!given.name.empty()) write(card_line(report));
                       }};
  case_result result = running.take_checked(
      given.definition, [&](running_case& own) { return take_samples(given, own); });
  result.name = given.name;
  result.method = result.method.from_python();
  result.workload = given.parameters;
  result.median_ns = result.rounds.front().summary.median_ns;
  return unended_[given.name] = std::move(result);
}

void python_session::count(const std::string& name, const std::string& counter, double value) {
  const auto found = unended_.find(name);
  if (found == unended_.end() || !std::isfinite(value)) return;
  // What perfcheck has measured stays.
  found->second.rounds.front().counters.emplace(counter, value);
}

void python_session::end(const std::string& name, case_status status, const std::string& message) {
  auto measured = unended_.extract(name);
  case_result result =
      measured
          ? std::move(measured.mapped())
          : case_result{.name = name,
                        .kind = is_on_host_ ? case_kind::host : case_kind::device,
                        .method = (is_on_host_ ? methods::clock : methods::events).from_python()};
  if (status != case_status::ok) {
    result.status = status;
    result.message = message;
    result.rounds.clear();
  }
  const bool is_a_case = measured || status != case_status::ok;
  if (is_a_case && (!plan_ || plan_->contains(name))) write(case_line(result));
  write(progress_line(name, over_phase));
}

bool python_session::has_lost_device() const { return !is_on_host_ && is_device_lost(); }

}  // namespace perfcheck
