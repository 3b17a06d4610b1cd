#pragma once

#include <string>

#include "baselines/model/comparison.hpp"
#include "baselines/record/json_writer.hpp"

namespace perfcheck {

std::string render_comparison_json(const comparison& result);

// The same fields, into an object that the caller has opened.
void write_comparison_fields(json_writer& json, const comparison& result);
void write_platform_fields(json_writer& json, const comparison& result,
                           const platform_comparison& platform);

}  // namespace perfcheck
