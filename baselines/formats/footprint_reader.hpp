#pragma once

#include "baselines/formats/parsed_json.hpp"
#include "baselines/model/footprint.hpp"

namespace perfcheck {

// Reads what `write_footprint` writes.
case_footprint read_footprint(const json_value& object);

}  // namespace perfcheck
