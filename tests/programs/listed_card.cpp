// As much of libcuda and NVML as it takes to list one card. It can run nothing.

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>

namespace {

// "ready" or "not ready", under confidential computing.
std::string_view confidential_state() {
  const char* state = std::getenv("LISTED_CARD_CONFIDENTIAL");
  return state == nullptr ? "" : state;
}

}  // namespace

extern "C" {

int cuInit(unsigned /*flags*/) {
  constexpr int system_not_ready = 802;
  return confidential_state() == "not ready" ? system_not_ready : 0;
}

int cuDevicePrimaryCtxRetain(void** /*context*/, int /*device*/) { return 0; }
int cuDevicePrimaryCtxRelease_v2(int /*device*/) { return 0; }

int cuDeviceGetCount(int* count) {
  *count = 1;
  return 0;
}

int cuDeviceGet(int* device, int ordinal) {
  *device = ordinal;
  return 0;
}

int cuDeviceGetName(char* name, int size, int /*device*/) {
  std::snprintf(name, size, "Listed Card");
  return 0;
}

int cuDeviceGetUuid_v2(unsigned char* uuid, int /*device*/) {
  std::memset(uuid, 1, 16);
  return 0;
}

int cuDeviceGetAttribute(int* value, int /*attribute*/, int /*device*/) {
  *value = 1;
  return 0;
}

int nvmlSystemGetConfComputeState(unsigned* fields) {
  fields[1] = confidential_state().empty() ? 0 : 1;
  return 0;
}

int nvmlSystemGetConfComputeGpusReadyState(unsigned* accepts_work) {
  *accepts_work = confidential_state() == "ready" ? 1 : 0;
  return 0;
}

int nvmlDeviceGetCount_v2(unsigned* count) {
  *count = 1;
  return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned /*index*/, void** card) {
  static int only_card = 0;
  *card = &only_card;
  return 0;
}

int nvmlDeviceGetHandleByUUID(const char* /*uuid*/, void** card) {
  return nvmlDeviceGetHandleByIndex_v2(0, card);
}

int nvmlDeviceGetPciInfo_v3(void* /*card*/, void* /*info*/) { return 0; }

int nvmlSystemGetDriverVersion(char* release, unsigned size) {
  std::snprintf(release, size, "1.0");
  return 0;
}
}
