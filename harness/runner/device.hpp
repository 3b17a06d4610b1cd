#pragma once

#include <string>
#include <vector>

namespace perfcheck {

// What a run measures on: a card, or this machine's processor.
struct device {
  bool is_host = false;
  std::string model;     // with its MIG profile; for the host, the CPU model
  std::string driver;    // the release, such as 580.178.04
  std::string id;        // the UUID; for the host, its name
  int architecture = 0;  // 90 for sm_90
  double peak_bytes_per_second = 0;
};

device host_device();

// The GPUs that CUDA_VISIBLE_DEVICES leaves, in CUDA's order. Throws, with the cause, if none is.
std::vector<device> visible_gpus();

// Throws, with the cause, if the card is listed but takes no work.
void try_context(const device& gpu);

// What `--device` asks for: an ordinal, a UUID or its start, "host" or "all".
std::vector<device> select_devices(const std::string& request);
std::vector<device> choose_gpus(const std::vector<device>& gpus, const std::string& request);

}  // namespace perfcheck
