#pragma once

#include <optional>
#include <string>

#include "baselines/model/case_metric.hpp"
#include "baselines/model/footprint.hpp"
#include "baselines/record/json_writer.hpp"

namespace perfcheck {

// "mix_values: registers 58 → 32, spills 152 B; 1 more synchronisation". What does not fit in two
// lines is counted.
std::string causes_text(const cause_list& causes);

std::string quantity_label(footprint_quantity quantity);  // shared memory
std::string value_text(footprint_quantity quantity, const footprint_cause::value& value);
std::string counter_text(case_metric counter, double value);  // in bytes where it counts those

void write_causes(json_writer& json, const std::optional<cause_list>& causes);

}  // namespace perfcheck
