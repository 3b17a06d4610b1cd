#include "harness/runner/device.hpp"

#include <fmt/format.h>
#include <strings.h>
#include <sys/utsname.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "baselines/model/run.hpp"
#include "harness/binary/shared_library.hpp"
#include "harness/runner/cpu_model.hpp"
#include "harness/runner/gpu_platform.hpp"
#include "harness/runner/nvml.hpp"
#include "support/environment.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

constexpr const char* card_order_variable = "CUDA_DEVICE_ORDER";
constexpr const char* bus_order = "PCI_BUS_ID";

// From cuda.h.
constexpr int attribute_memory_clock_khz = 36;
constexpr int attribute_memory_bus_bits = 37;
constexpr int attribute_major_version = 75;
constexpr int attribute_minor_version = 76;

user_error no_gpu(const std::string& cause) {
  const auto visible = environment_variable(visible_cards_variable);
  return user_error{fmt::format("no usable GPU: {}{}. `--device host` measures the host cases",
                                cause, visible ? " (CUDA_VISIBLE_DEVICES=" + *visible + ")" : "")};
}

user_error no_gpu(const std::string& cause, driver_fault fault) {
  return no_gpu(cause + advice_on(fault, read_gpu_platform()));
}

void call_driver(const char* function, auto... arguments) {
  static const shared_library driver{"libcuda.so.1"};
  if (!driver.failure().empty())
    throw no_gpu("the NVIDIA driver is missing: " + driver.failure(),
                 driver_fault::no_cuda_library);
  const std::optional<int> status = driver.call(function, arguments...);
  if (status == 0) return;
  const char* cause = "this driver is too old";
  if (status) driver.call("cuGetErrorString", *status, &cause);
  throw no_gpu(fmt::format("{}: {}", function, cause != nullptr ? cause : "unknown error"),
               driver_fault::refused_call);
}

std::string uuid_text(const std::array<unsigned char, 16>& bytes, bool is_mig) {
  std::string text = is_mig ? "MIG" : "GPU";
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (i == 0 || i == 4 || i == 6 || i == 8 || i == 10) text += '-';
    text += fmt::format("{:02x}", bytes[i]);
  }
  return text;
}

std::optional<int> card_number(std::string_view entry) {
  entry = trim(entry);
  int number = 0;
  const auto [end, fault] = std::from_chars(entry.data(), entry.data() + entry.size(), number);
  return fault == std::errc{} && end == entry.data() + entry.size() ? std::optional{number}
                                                                    : std::nullopt;
}

// CUDA numbers the visible cards in the order in which the variable lists them.
std::optional<int> inherited_number(int ordinal) {
  const auto visible = environment_variable(visible_cards_variable);
  if (!visible) return ordinal;
  const std::vector<std::string> entries = split(*visible, ',');
  return ordinal < std::ssize(entries) ? card_number(entries[ordinal]) : std::nullopt;
}

std::optional<int> number_under(const std::map<std::string, std::string>& environment,
                                const device& gpu) {
  const auto order = environment.find(card_order_variable);
  const std::string inherited = environment_variable(card_order_variable).value_or("FASTEST_FIRST");
  const std::string& wanted = order == environment.end() ? inherited : order->second;
  if (wanted == inherited && gpu.number) return gpu.number;
  return wanted == bus_order ? gpu.number_on_bus : std::nullopt;
}

device gpu_at(int ordinal, const std::string& release) {
  int handle = 0;
  char name[256] = {};
  std::array<unsigned char, 16> uuid{};
  call_driver("cuDeviceGet", &handle, ordinal);
  call_driver("cuDeviceGetName", +name, int{sizeof name}, handle);
  call_driver("cuDeviceGetUuid_v2", uuid.data(), handle);
  const auto attribute = [&](int which) {
    int value = 0;
    call_driver("cuDeviceGetAttribute", &value, which, handle);
    return value;
  };
  const double transfers_per_second = 2e3 * attribute(attribute_memory_clock_khz);
  const std::string model = name;
  const bool is_mig = model.find(" MIG ") != std::string::npos;
  const std::string id = uuid_text(uuid, is_mig);
  return {
      .model = model,
      .driver = release,
      .id = id,
      .architecture = 10 * attribute(attribute_major_version) + attribute(attribute_minor_version),
      .peak_bytes_per_second = transfers_per_second * attribute(attribute_memory_bus_bits) / 8,
      .number = is_mig ? std::nullopt : inherited_number(ordinal),
      .number_on_bus = number_on_bus(id)};
}

}  // namespace

device host_device() {
  utsname system{};
  uname(&system);
  const std::string model = cpu_model(read_file("/proc/cpuinfo"));
  return {.is_host = true,
          .model = model.empty() ? system.machine : model,
          .driver = host_driver,
          .id = system.nodename};
}

std::vector<device> visible_gpus() {
  int count = 0;
  call_driver("cuInit", 0U);
  call_driver("cuDeviceGetCount", &count);
  if (count == 0) throw no_gpu("the driver sees none");
  const std::optional<std::string> release = driver_release();
  if (!release)
    throw no_gpu("NVML (libnvidia-ml.so.1) does not tell the driver's release",
                 driver_fault::no_nvml);
  std::vector<device> gpus;
  gpus.reserve(count);
  for (int ordinal = 0; ordinal < count; ++ordinal) gpus.push_back(gpu_at(ordinal, *release));
  return gpus;
}

void give_card(std::map<std::string, std::string>& environment, const device& gpu) {
  if (gpu.is_host || environment.contains(visible_cards_variable)) return;
  if (!gpu.number && gpu.number_on_bus) environment.emplace(card_order_variable, bus_order);
  const std::optional<int> number = number_under(environment, gpu);
  environment[visible_cards_variable] = number ? std::to_string(*number) : gpu.id;
}

std::vector<std::string> cards_named_in(const std::map<std::string, std::string>& environment,
                                        const std::vector<device>& gpus) {
  std::vector<std::string> cards;
  for (const std::string& entry : split(environment.at(visible_cards_variable), ',')) {
    const std::optional<int> number = card_number(entry);
    const auto gpu = std::ranges::find_if(gpus, [&](const device& any) {
      return number ? number_under(environment, any) == number : any.id.starts_with(trim(entry));
    });
    cards.emplace_back(gpu == gpus.end() ? trim(entry) : gpu->id);
  }
  return cards;
}

void try_context(const device& gpu) {
  const std::vector<device> gpus = visible_gpus();
  const auto found =
      std::find_if(gpus.begin(), gpus.end(), [&](const device& any) { return any.id == gpu.id; });
  int handle = 0;
  void* context = nullptr;
  call_driver("cuDeviceGet", &handle, static_cast<int>(found - gpus.begin()));
  call_driver("cuDevicePrimaryCtxRetain", &context, handle);
  call_driver("cuDevicePrimaryCtxRelease_v2", handle);
}

std::vector<device> choose_gpus(const std::vector<device>& gpus, const std::string& request) {
  if (request == "all") return gpus;
  const bool is_ordinal =
      request.size() < 4 && request.find_first_not_of("0123456789") == request.npos;
  std::vector<device> matches;
  std::string choices;
  for (std::size_t ordinal = 0; ordinal < gpus.size(); ++ordinal) {
    const std::string& uuid = gpus[ordinal].id;
    const auto starts_at = [&](std::size_t offset) {
      return strncasecmp(uuid.c_str() + offset, request.c_str(), request.size()) == 0;
    };
    if (is_ordinal ? request == std::to_string(ordinal) : starts_at(0) || starts_at(4)) {
      matches.push_back(gpus[ordinal]);
    }
    choices += fmt::format("{} ({}), ", ordinal, uuid);
  }
  if (matches.size() == 1) return matches;
  throw user_error(fmt::format("--device {} names {} GPU; the choices are {}all and host", request,
                               matches.empty() ? "no visible" : "more than one", choices));
}

std::vector<device> select_devices(const std::string& request) {
  if (request == "host") return {host_device()};
  return choose_gpus(visible_gpus(), request);
}

}  // namespace perfcheck
