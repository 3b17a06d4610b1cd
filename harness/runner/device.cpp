#include "harness/runner/device.hpp"

#include <fmt/format.h>
#include <strings.h>
#include <sys/utsname.h>

#include <algorithm>
#include <array>

#include "baselines/model/run.hpp"
#include "harness/binary/shared_library.hpp"
#include "harness/runner/cpu_model.hpp"
#include "harness/runner/nvml.hpp"
#include "support/environment.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace perfcheck {
namespace {

// From cuda.h.
constexpr int attribute_memory_clock_khz = 36;
constexpr int attribute_memory_bus_bits = 37;
constexpr int attribute_major_version = 75;
constexpr int attribute_minor_version = 76;

user_error no_gpu(const std::string& cause) {
  const auto visible = environment_variable("CUDA_VISIBLE_DEVICES");
  return user_error{fmt::format("no usable GPU: {}{}. `--device host` measures the host cases",
                                cause, visible ? " (CUDA_VISIBLE_DEVICES=" + *visible + ")" : "")};
}

void call_driver(const char* function, auto... arguments) {
  static const shared_library driver{"libcuda.so.1"};
  if (!driver.failure().empty()) throw no_gpu("the NVIDIA driver is missing: " + driver.failure());
  const std::optional<int> status = driver.call(function, arguments...);
  if (status == 0) return;
  const char* cause = "this driver is too old";
  if (status) driver.call("cuGetErrorString", *status, &cause);
  throw no_gpu(fmt::format("{}: {}", function, cause != nullptr ? cause : "unknown error"));
}

std::string uuid_text(const std::array<unsigned char, 16>& bytes, bool is_mig) {
  std::string text = is_mig ? "MIG" : "GPU";
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (i == 0 || i == 4 || i == 6 || i == 8 || i == 10) text += '-';
    text += fmt::format("{:02x}", bytes[i]);
  }
  return text;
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
  return {
      .model = model,
      .driver = release,
      .id = uuid_text(uuid, model.find(" MIG ") != std::string::npos),
      .architecture = 10 * attribute(attribute_major_version) + attribute(attribute_minor_version),
      .peak_bytes_per_second = transfers_per_second * attribute(attribute_memory_bus_bits) / 8};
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
  if (!release) throw no_gpu("NVML (libnvidia-ml.so.1) does not tell the driver's release");
  std::vector<device> gpus;
  gpus.reserve(count);
  for (int ordinal = 0; ordinal < count; ++ordinal) gpus.push_back(gpu_at(ordinal, *release));
  return gpus;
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
