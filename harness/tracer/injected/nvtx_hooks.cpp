// NVTX hands its calls to the library that NVTX_INJECTION64_PATH names. Taking them here, and not
// through CUPTI, works with any copy of CUPTI, and before CUDA has started.

#include <nvtx3/nvToolsExt.h>
#include <pthread.h>

#include <atomic>
#include <codecvt>
#include <locale>
#include <map>

#include "harness/tracer/injected/trace_writer.hpp"

namespace perfcheck::tracer {
namespace {

// A domain's name or a registered string, with a number from 1. NVTX's handles point to these.
using known_text = std::pair<const std::string, std::uint64_t>;

known_text* remember(const std::string& text) {
  static auto* const known = new std::map<std::string, std::uint64_t>;
  static std::mutex mutex;
  // A child must not inherit the lock from a thread that it does not have.
  [[maybe_unused]] static const int guarded =
      pthread_atfork([] { mutex.lock(); }, [] { mutex.unlock(); }, [] { mutex.unlock(); });
  const std::lock_guard guard{mutex};
  return &*known->try_emplace(text, known->size() + 1).first;
}

const known_text& known(const void* handle) {
  static const auto* const nothing = new known_text{"", 0};
  return handle == nullptr ? *nothing : *static_cast<const known_text*>(handle);
}

std::string text_of(const char* text) { return text == nullptr ? "" : text; }

std::string text_of(const wchar_t* text) {
  using to_utf8 = std::wstring_convert<std::codecvt_utf8<wchar_t>>;
  return text == nullptr ? "" : to_utf8{"?"}.to_bytes(text);
}

std::string text_of(const nvtxEventAttributes_t* event) {
  switch (event == nullptr ? NVTX_MESSAGE_UNKNOWN : event->messageType) {
    case NVTX_MESSAGE_TYPE_ASCII: return text_of(event->message.ascii);
    case NVTX_MESSAGE_TYPE_UNICODE: return text_of(event->message.unicode);
    case NVTX_MESSAGE_TYPE_REGISTERED: return known(event->message.registered).first;
    default: return "";
  }
}

// As Nsight Compute spells a range of a domain.
template <class Message>
std::string range_name(const void* domain, Message message) {
  return (domain == nullptr ? "" : known(domain).first + "@") + text_of(message);
}

template <class Message>
int push_in(const void* domain, Message message) {
  trace_writer::instance().write_timed(line::push, thread_number(), known(domain).second,
                                       range_name(domain, message));
  return NVTX_NO_PUSH_POP_TRACKING;
}

int pop_in(const void* domain) {
  trace_writer::instance().write_timed(line::pop, thread_number(), known(domain).second);
  return NVTX_NO_PUSH_POP_TRACKING;
}

nvtxRangeId_t next_range() {
  static std::atomic<nvtxRangeId_t> ranges = 0;
  return ++ranges;
}

template <class Message>
nvtxRangeId_t start_in(const void* domain, Message message) {
  const nvtxRangeId_t range = next_range();
  trace_writer::instance().write_timed(line::start, range, known(domain).second,
                                       range_name(domain, message));
  return range;
}

void end_in(const void* /*domain*/, nvtxRangeId_t range) {
  trace_writer::instance().write_timed(line::end, range);
}

template <class Text>
known_text* register_in(const void* /*domain*/, Text text) {
  return remember(text_of(text));
}

// The same function for the default domain.
template <auto Function, class Argument>
auto without_domain(Argument argument) {
  return Function(nullptr, argument);
}

class hook_table {
 public:
  hook_table(const NvtxExportTableCallbacks& callbacks, NvtxCallbackModule module) {
    callbacks.GetModuleFunctionTable(module, &slots_, &size_);
  }

  template <class Function>
  void set(unsigned slot, Function* hook) const {
    if (slot < size_) *slots_[slot] = reinterpret_cast<NvtxFunctionPointer>(hook);
  }

 private:
  NvtxFunctionTable slots_ = nullptr;
  unsigned size_ = 0;
};

void install_hooks(const NvtxExportTableCallbacks& callbacks) {
  using narrow = const char*;
  using wide = const wchar_t*;
  using event = const nvtxEventAttributes_t*;
  const hook_table plain{callbacks, NVTX_CB_MODULE_CORE};
  plain.set(NVTX_CBID_CORE_RangePushA, without_domain<push_in<narrow>, narrow>);
  plain.set(NVTX_CBID_CORE_RangePushW, without_domain<push_in<wide>, wide>);
  plain.set(NVTX_CBID_CORE_RangePushEx, without_domain<push_in<event>, event>);
  plain.set(
      NVTX_CBID_CORE_RangePop, +[] { return pop_in(nullptr); });
  plain.set(NVTX_CBID_CORE_RangeStartA, without_domain<start_in<narrow>, narrow>);
  plain.set(NVTX_CBID_CORE_RangeStartW, without_domain<start_in<wide>, wide>);
  plain.set(NVTX_CBID_CORE_RangeStartEx, without_domain<start_in<event>, event>);
  plain.set(NVTX_CBID_CORE_RangeEnd, without_domain<end_in, nvtxRangeId_t>);

  const hook_table domains{callbacks, NVTX_CB_MODULE_CORE2};
  domains.set(NVTX_CBID_CORE2_DomainRangePushEx, push_in<event>);
  domains.set(NVTX_CBID_CORE2_DomainRangePop, pop_in);
  domains.set(NVTX_CBID_CORE2_DomainRangeStartEx, start_in<event>);
  domains.set(NVTX_CBID_CORE2_DomainRangeEnd, end_in);
  domains.set(NVTX_CBID_CORE2_DomainRegisterStringA, register_in<narrow>);
  domains.set(NVTX_CBID_CORE2_DomainRegisterStringW, register_in<wide>);
  domains.set(NVTX_CBID_CORE2_DomainCreateA, without_domain<register_in<narrow>, narrow>);
  domains.set(NVTX_CBID_CORE2_DomainCreateW, without_domain<register_in<wide>, wide>);
}

}  // namespace
}  // namespace perfcheck::tracer

// Called once by each executable or library that has a copy of NVTX.
extern "C" int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t export_table) {
  const auto* callbacks =
      static_cast<const NvtxExportTableCallbacks*>(export_table(NVTX_ETID_CALLBACKS));
  if (callbacks == nullptr || !perfcheck::tracer::is_asked_to_trace()) return 0;
  perfcheck::tracer::install_hooks(*callbacks);
  return 1;
}
