#include <cupti.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <fstream>
#include <utility>

#include "harness/tracer/injected/cupti_library.hpp"
#include "harness/tracer/injected/gpu_records.hpp"
#include "harness/tracer/injected/graph_nodes.hpp"
#include "harness/tracer/injected/launch_pacing.hpp"
#include "harness/tracer/injected/trace_writer.hpp"
#include "harness/tracer/injected/unreported_memory.hpp"

// The driver loads the library that CUDA_INJECTION64_PATH names. From then on CUPTI reports the
// calls that give the GPU work, which ties that work to a thread and so to its NVTX ranges.
namespace perfcheck::tracer {
namespace {

// Writes the module's machine code to a file, for the reader to find its kernels in.
void keep_cubin(const CUpti_ResourceData& loaded) {
  const auto& module = *static_cast<const CUpti_ModuleResourceData*>(loaded.resourceDescriptor);
  std::ofstream file{
      cubins_folder() + "/" + std::to_string(getpid()) + "-" + std::to_string(module.moduleId),
      std::ios::binary};
  if (!file.write(module.pCubin, static_cast<std::streamsize>(module.cubinSize)).flush())
    trace_writer::instance().write(line::error, "its kernels' code found no room in TMPDIR");
}

enum class call_role : std::uint8_t {
  none,
  launch,
  runtime_launch,
  copy,
  blocking_copy,
  wait,
  memory,
  own_memory,  // not written as a call, so that the reader drops any record that CUPTI has of it
  instantiate,
  capture_begin,
  capture_end,
  profiler_start,
  profiler_stop,
  teardown,
};

// By name, so that a later CUDA's variants of these calls are found too. The first match counts.
constexpr auto roles_by_prefix = std::to_array<std::pair<std::string_view, call_role>>({
    {"cuLaunchHostFunc", call_role::none},
    {"cudaLaunchHostFunc", call_role::none},
    {"cuLaunch", call_role::launch},
    {"cuGraphLaunch", call_role::launch},
    {"cudaLaunch", call_role::runtime_launch},
    {"__cudaLaunch", call_role::runtime_launch},
    {"cuMemcpy", call_role::blocking_copy},
    {"cuMemset", call_role::copy},
    {"cuMemAlloc", call_role::memory},
    {"cuMemFree", call_role::memory},
    {"cuMemCreate", call_role::own_memory},
    {"cuMemRelease", call_role::own_memory},
    {"cuMemMap", call_role::own_memory},
    {"cuMemSetAccess", call_role::own_memory},  // gives any record of it a call number of its own
    {"cuMemUnmap", call_role::own_memory},
    {"cuMemRetainAllocationHandle", call_role::own_memory},
    {"cuGraphInstantiate", call_role::instantiate},
    {"cuGraphExecUpdate", call_role::own_memory},
    {"cuArrayCreate", call_role::memory},
    {"cuArray3DCreate", call_role::memory},
    {"cuArrayDestroy", call_role::memory},
    {"cuMipmappedArrayCreate", call_role::memory},
    {"cuMipmappedArrayDestroy", call_role::memory},
    {"cuCtxSynchronize", call_role::wait},
    {"cuStreamSynchronize", call_role::wait},
    {"cuEventSynchronize", call_role::wait},
    {"cuStreamBeginCapture", call_role::capture_begin},
    {"cuStreamEndCapture", call_role::capture_end},
    {"cuProfilerStart", call_role::profiler_start},
    {"cuProfilerStop", call_role::profiler_stop},
    {"cuCtxDestroy", call_role::teardown},
    {"cuDevicePrimaryCtxRelease", call_role::teardown},
    {"cuDevicePrimaryCtxReset", call_role::teardown},
});

call_role role_of(std::string_view function) {
  const auto* const known = std::ranges::find_if(
      roles_by_prefix, [&](const auto& each) { return function.starts_with(each.first); });
  const call_role role = known == roles_by_prefix.end() ? call_role::none : known->second;
  if (role == call_role::blocking_copy && function.find("Async") != function.npos)
    return call_role::copy;
  const bool is_of_memory = role == call_role::memory || role == call_role::own_memory;
  return is_of_memory && !is_for_footprints() ? call_role::none : role;
}

constexpr std::size_t most_call_kinds = 2048;
using role_table = std::array<call_role, most_call_kinds>;
role_table driver_roles;
role_table runtime_roles;

// The reader waits only so long for a launch's record, and a quiet thread's buffer never fills.
constexpr unsigned launches_between_collections = 1 << 13;

std::atomic<unsigned> launches = 0;
std::atomic<int> open_captures = 0;
std::atomic<bool> has_ended = false;  // what static destructors then do can no longer be recorded
thread_local bool is_tracer_calling = false;
thread_local bool is_launching = false;  // for real, and not into a capture

// A process may end by `_exit` or a signal, as Python's workers do, and then only what has been
// collected counts. So collect after each wait, for up to a hundredth of the time.
void collect_if_cheap() {
  static const std::uint64_t start = now_ns() - 1'000'000'000;
  static std::atomic<std::uint64_t> spent = 0;
  const std::uint64_t now = now_ns();
  if (spent > (now - start) / 100 || open_captures > 0) return;
  collect_gpu_work(false);
  const std::uint64_t taken = now_ns() - now;
  spent += taken;
  trace_writer::instance().write(line::own_time, taken);
}

// The tracer's own calls of CUDA stay out of the trace.
template <class Action>
void unseen(const Action& action) {
  is_tracer_calling = true;
  // A wait would otherwise spoil a capture that another thread begins.
  CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
  static const auto exchange_mode = reinterpret_cast<CUresult (*)(CUstreamCaptureMode*)>(
      driver().find("cuThreadExchangeStreamCaptureMode"));
  exchange_mode(&mode);
  try {
    action();
  } catch (const std::runtime_error& error) {
    trace_writer::instance().write(line::error, error.what());
  }
  exchange_mode(&mode);
  is_tracer_calling = false;
}

// A context takes its unfinished work, and its records, with it.
void finish_and_collect() {
  is_tracer_calling = true;
  driver().call("cuCtxSynchronize");
  is_tracer_calling = false;
  collect_gpu_work(false);
}

void before_call(call_role role, CUpti_CallbackId function, const CUpti_CallbackData& data) {
  trace_writer& trace = trace_writer::instance();
  const std::uint64_t call = data.correlationId;
  if (role == call_role::launch && open_captures == 0) {
    trace.write(line::launch, thread_number(), call);
    is_launching = true;
    if (is_graph_launch(function)) unseen([&] { before_graph_launch(function, data); });
  } else if (role == call_role::blocking_copy && is_for_footprints()) {
    trace.write(line::blocking_copy, thread_number(), call);
  } else if (role == call_role::launch || role == call_role::copy ||
             role == call_role::blocking_copy || role == call_role::memory) {
    trace.write(line::possible_work, thread_number(), call);
  } else if (role == call_role::wait && is_for_footprints()) {
    trace.write(line::wait, thread_number());
  } else if (role == call_role::profiler_start) {
    trace.write_timed(line::profiler_start);
    set_profiling(true);
  } else if (role == call_role::profiler_stop) {
    trace.write_timed(line::profiler_stop);
    set_profiling(false);
  } else if (role == call_role::teardown && open_captures == 0) {
    finish_and_collect();
  }
}

void after_call(call_role role, CUpti_CallbackId function, const CUpti_CallbackData& call) {
  const std::uint64_t status = *static_cast<const unsigned*>(call.functionReturnValue);
  if (role == call_role::launch && std::exchange(is_launching, false) &&
      (rests() || is_graph_launch(function)))
    unseen([&] { after_launch(function, call, status == 0); });
  if (role == call_role::instantiate && status == 0) unseen([&] { learn_graph(call); });
  const bool may_move_memory = role == call_role::own_memory || role == call_role::instantiate ||
                               role == call_role::memory || role == call_role::launch;
  const bool has_moved_memory = may_move_memory && status == 0 && is_for_footprints() &&
                                write_unreported_memory(function, call.functionParams);
  if ((role == call_role::launch || role == call_role::runtime_launch) && status != 0) {
    trace_writer::instance().write(line::refused, thread_number(),
                                   std::uint64_t{call.correlationId}, status);
  } else if (role == call_role::capture_begin && status == 0) {
    ++open_captures;
  } else if (role == call_role::capture_end && open_captures > 0) {
    --open_captures;
  } else if (role == call_role::wait || role == call_role::blocking_copy ||
             role == call_role::memory || has_moved_memory ||
             (role == call_role::launch && ++launches % launches_between_collections == 0)) {
    collect_if_cheap();
  }
}

void on_call(void* /*user*/, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) {
  if (is_tracer_calling || has_ended) return;
  if (domain == CUPTI_CB_DOMAIN_RESOURCE)
    return keep_cubin(*static_cast<const CUpti_ResourceData*>(data));
  const call_role role = (domain == CUPTI_CB_DOMAIN_DRIVER_API ? driver_roles : runtime_roles)[id];
  const auto& call = *static_cast<const CUpti_CallbackData*>(data);
  if (call.callbackSite == CUPTI_API_ENTER) {
    before_call(role, id, call);
  } else {
    after_call(role, id, call);
  }
}

void follow_calls(CUpti_SubscriberHandle subscriber, CUpti_CallbackDomain domain,
                  role_table& roles) {
  for (CUpti_CallbackId id = 1; id < roles.size(); ++id) {
    const char* name = nullptr;
    if (cupti().call("cuptiGetCallbackName", domain, id, &name) != CUPTI_SUCCESS || name == nullptr)
      continue;
    roles[id] = role_of(name);
    if (roles[id] == call_role::none) continue;
    call_cupti("cuptiEnableCallback", std::uint32_t{1}, subscriber, domain, id);
  }
}

void start_tracing() {
  CUpti_SubscriberHandle subscriber = nullptr;
  call_cupti("cuptiSubscribe", &subscriber, &on_call, static_cast<void*>(nullptr));
  follow_calls(subscriber, CUPTI_CB_DOMAIN_DRIVER_API, driver_roles);
  follow_calls(subscriber, CUPTI_CB_DOMAIN_RUNTIME_API, runtime_roles);
  if (!cubins_folder().empty()) {
    call_cupti("cuptiEnableCallback", std::uint32_t{1}, subscriber, CUPTI_CB_DOMAIN_RESOURCE,
               CUpti_CallbackId{CUPTI_CBID_RESOURCE_MODULE_LOADED});
  }
  record_gpu_work();
  static const pid_t traced = getpid();
  std::atexit([] {
    if (getpid() != traced) return;  // a forked child has no CUDA
    has_ended = true;
    finish_and_collect();
    collect_gpu_work(true);
  });
}

}  // namespace

}  // namespace perfcheck::tracer

extern "C" int InitializeInjection() {
  using namespace perfcheck::tracer;
  if (!is_asked_to_trace()) return 1;
  trace_writer& trace = trace_writer::instance();
  try {
    start_tracing();
  } catch (const std::exception& error) {
    trace.write(line::unavailable, error.what());
  }
  return 1;
}
