#pragma once

#include "baselines/model/versus.hpp"

namespace perfcheck {

// Gives the row its change and interval. Two cases of one run shared each round's process and
// moment, so their rounds are taken in pairs, and whatever slowed a whole round drops out.
void weigh_variants(versus_row& row, bool share_a_run);

}  // namespace perfcheck
