// As much of libcuda and NVML as it takes to list one card. It can run nothing.

#include <cstdio>
#include <cstring>

extern "C" {

int cuInit(unsigned /*flags*/) { return 0; }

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

int nvmlSystemGetDriverVersion(char* release, unsigned size) {
  std::snprintf(release, size, "1.0");
  return 0;
}
}
