#pragma once

#include <array>
#include <cstddef>

// The numbers that verdicts are tuned by, but for those of one formula. Sizes are natural
// logarithms, so 0.01 is about 1%. "Measured" means on H100 and H200 cards; "scored" means chosen
// on the real and simulated data of tests/bench/score_verdicts.py.
namespace perfcheck::constants {

// What perfcheck promises.

constexpr double suite_false_alarm_rate = 0.01;  // the cases of a suite share it
constexpr double interval_tail = 0.025;          // of the 95% interval that reports show
constexpr double slowdown_never_missed = 0.05;   // a fraction; what `unchanged` rules out
// A kernel that reads this much slower, and by two standard errors, never passes. It leaves room
// for a 10% slowdown on the fastest card.
constexpr double kernel_limit = 0.06;
constexpr double noise_within_kernel_limit = 0.019;  // scored: more noise raises that limit
constexpr double scattered_kernel_limit = 0.2;       // the same, however its rounds scatter
// The same for a trace's `elapsed`, which alone sees a slower program where the host limits it.
constexpr double least_elapsed_limit = 0.0953;  // ln 1.1
constexpr double elapsed_limit_errors = 1.5;    // scored
// Between its nights, a position that is near its case's level may or may not be stored.
constexpr double position_threshold = 0.15;     // a fraction
constexpr double largest_printed_gain = 5.298;  // ln 200; a unit is likelier than more
// Of its range. Measured: a kernel of a few microseconds reads up to 22% apart between processes.
constexpr double small_kernel_share = 0.02;
// Rounding must not turn a change of exactly the threshold into one beyond it.
constexpr double rounding_slack = 1e-9;

// Noise within and between runs.

constexpr double event_timer_floor_ns = 100;  // measured: three steps of the event timer
// Measured: quiet kernels repeat to 0.01–0.5%. It stands in for a history.
constexpr double presumed_run_deviation = 0.0015;
// Measured: rounds that scatter by more have the host as their cause, and it drifts. Half of the
// excess is taken to persist through a run.
constexpr double quiet_round_deviation = 0.01;
// Measured: the host's time in a Python call halved from one run to the next, in every case, while
// each run's rounds agreed. Only pairs see through that.
constexpr double host_call_run_deviation = 0.3;
constexpr double suite_weight_in_rounds = 2;  // scored: a few rounds can agree by luck
// Measured: the levels of one kernel on one card have ranged over 3%, which is ±1.5%.
constexpr double kernel_run_deviation = 0.015;
constexpr double runs_to_halve_caution = 5;       // scored
constexpr std::size_t noise_window = 30;          // a month of nights
constexpr std::size_t jump_window = 60;           // the runs that teach the noise
constexpr std::size_t runs_that_show_noise = 18;  // before them, a kernel's is capped
constexpr double cost_of_a_step = 3.75;           // scored: in log-likelihood
// Scored: the spike at this rank sets the deviation, if that makes it up to so many times larger.
constexpr double spike_share = 0.87;
constexpr double spike_over_deviation = 1.5;
constexpr double tail_over_core = 3;
constexpr double presumed_noise_freedom = 40;  // scored: degrees of freedom without a history,
constexpr double learnt_noise_freedom = 2;     // and with one,
constexpr double freedom_of_a_jump = 0.6;      // besides these: neighbours share a run

// Margins that stand in until a history has shown the noise. All scored.

constexpr double one_round_margin = 0.1398;           // ln 1.15
constexpr double one_round_transfer_margin = 0.4055;  // ln 1.5
constexpr double host_margin = 0.0953;                // ln 1.1; transfers too
constexpr double one_round_least_margin = 0.03;
// A lone process is now and then far out, and nothing in it gives that away. So such a run is red
// by itself only beyond this many times the second largest recent jump,
constexpr double beyond_recent_jumps = 1.5;
constexpr double one_round_critical = 5.5;  // and all else takes this many standard errors
constexpr double least_visible_change = 0.03;

// Cards. Measured: five H100s were within 2.4% on kernels, and up to 117% apart on copies.

constexpr double least_card_deviation = 0.0075;
constexpr double kernel_card_deviation = 0.01;         // the most that a kernel's history can teach
constexpr double card_estimate_reserve = 1.25;         // scored
constexpr double least_card_margin = 0.0296;           // ln 1.03
constexpr double widest_kernel_cards = 0.048;          // twice what was measured
constexpr double unknown_kernel_card_margin = 0.0953;  // ln 1.1
constexpr double unknown_host_card_margin = 1.0986;    // ln 3
// Scored: an imported case whose cards or rounds differ by more may include copies.
constexpr double kernel_like_card_gap = 0.018;
constexpr double kernel_like_round_deviation = 0.02;
constexpr std::size_t cards_that_tell_for_any_case = 6;

// Following a level. All scored.

constexpr double runs_in_a_level = 8;  // sets the drift, and so how fast a level forgets
constexpr double step_critical = 3;    // standard errors beyond which a run is a step
// How much better, in squared standard errors, an earlier level must fit than one that has lasted.
constexpr double return_advantage = 6;
constexpr std::size_t runs_that_establish = 5;  // before one faster run may be put down to luck
constexpr double uncertain_card_variance = 5;   // times a run's: the card is as good as new
constexpr double change_point_critical = 5;
constexpr std::ptrdiff_t runs_beside_a_step = 10;  // more add nothing, because noise drifts
// An open regression below this size lapses after so many runs in a row that are not red.
constexpr double most_that_lapses = 0.0296;  // ln 1.03
constexpr std::ptrdiff_t runs_until_lapse = 4;
// An acceptance of more than this many times the open slowdown was meant for another.
constexpr double most_generous_acceptance = 3;

// The rounds of a run.

// A case whose processes fall into a fast and a slow mode stays in one of them once in 32 such
// runs.
constexpr int fewest_rounds = 6;
// A program gets as many of those as it can start in this time, but enough to show their scatter.
constexpr double seconds_for_starting = 10;
constexpr int fewest_rounds_of_a_slow_starter = 3;
constexpr int most_rounds = 60;
// Of the least change that counts: a standard error that is lost in the noise between runs.
constexpr double settled_share = 0.1;

// Pairs.

// The numbers of pairs at which measuring may stop. The chance of a false alarm is shared out among
// them beforehand, so looking again and again does not raise it.
inline constexpr std::array paired_looks{3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32, 48, 64, 96, 128};
// A case whose processes fall into a fast and a slow mode gives the same difference three times in
// a row once in 64 tries, and six times once in 4,096.
constexpr int fewest_pairs_for_a_change = 6;
constexpr int pairs_of_patience = 12;      // scored: from here on, ruling out 5% is enough
constexpr int pairs_for_each_trimmed = 8;  // scored: on each side
constexpr double ruling_out_tail = 0.005;  // narrower than the interval's, for the repeated looks

}  // namespace perfcheck::constants
