#pragma once

namespace perfcheck {

// A launch that CUDA refuses leaves nothing but a last error, in the copy of the runtime that made
// it. These look at every copy that can be found, and at the driver's log, which covers the rest.

// Call it before a case's set-up. False if the driver keeps no log, as before release 575.
bool follow_driver_log();
// Call it after code that may have loaded libraries.
void find_runtime_copies();

// Throws, with `action` in the message, if a call was refused since the last of these.
void check_refusals(const char* action);
// For refusals that were expected, or that the case has dealt with.
void forget_refusals();
// The driver logs only once that a kernel has no code for this card, perhaps during the set-up, so
// that is remembered until the next case calls this.
void forget_missing_code();

}  // namespace perfcheck
