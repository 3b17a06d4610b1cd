#pragma once

#include <optional>
#include <string>

#include "baselines/model/case_metric.hpp"
#include "baselines/model/footprint.hpp"
#include "baselines/record/json_writer.hpp"

namespace perfcheck {

// The same object in records, the database and reports; see docs/reference/file-formats.md.
void write_footprint(json_writer& json, const case_footprint& footprint);

std::string extent_text(const launch_extent& extent);  // 4096, or 32x8

// Nothing for any other metric, and for the footprint of a single kernel.
std::optional<double> footprint_counter(const case_footprint& footprint, case_metric metric);

}  // namespace perfcheck
