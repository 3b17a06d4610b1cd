#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace perfcheck {

constexpr const char* visible_cards_variable = "CUDA_VISIBLE_DEVICES";

// What a run measures on: a card, or this machine's processor.
struct device {
  bool is_host = false;
  std::string model;     // with its MIG profile; for the host, the CPU model
  std::string driver;    // the release, such as 580.178.04
  std::string id;        // the UUID; for the host, its name
  int architecture = 0;  // 90 for sm_90
  double peak_bytes_per_second = 0;
  // What means this card in CUDA_VISIBLE_DEVICES: under this process's CUDA_DEVICE_ORDER, and in
  // the order of the PCI bus. None where that is unknown, as for a MIG instance.
  std::optional<int> number;
  std::optional<int> number_on_bus;
};

device host_device();

// The GPUs that CUDA_VISIBLE_DEVICES leaves, in CUDA's order. Throws, with the cause, if none is.
std::vector<device> visible_gpus();

// Makes the card a program's only GPU, unless its `environment` names cards itself. Many programs
// parse CUDA_VISIBLE_DEVICES as integers, so it is a UUID only if no number is certain.
void give_card(std::map<std::string, std::string>& environment, const device& gpu);

// The UUIDs of the cards that such an `environment` names; an entry that matches none stays as it
// is.
std::vector<std::string> cards_named_in(const std::map<std::string, std::string>& environment,
                                        const std::vector<device>& gpus);

// Throws, with the cause, if the card is listed but takes no work.
void try_context(const device& gpu);

// What `--device` asks for: an ordinal, a UUID or its start, "host" or "all".
std::vector<device> select_devices(const std::string& request);
std::vector<device> choose_gpus(const std::vector<device>& gpus, const std::string& request);

}  // namespace perfcheck
