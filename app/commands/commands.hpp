#pragma once

#include <array>

#include "app/cli/command.hpp"

namespace perfcheck {

void add_ab_command(command& program);
void add_accept_command(command& program);
void add_backtest_command(command& program);
void add_baseline_command(command& program);
void add_bisect_command(command& program);
void add_build_command(command& program);
void add_compare_command(command& program);
void add_completion_command(command& program);
void add_diff_command(command& program);
void add_doctor_command(command& program);
void add_exclude_command(command& program);
void add_export_command(command& program);
void add_history_command(command& program);
void add_import_command(command& program);
void add_init_command(command& program);
void add_job_command(command& program);
void add_list_command(command& program);
void add_manual_command(command& program);
void add_profile_command(command& program);
void add_prune_command(command& program);
void add_report_command(command& program);
void add_run_command(command& program);
void add_sync_command(command& program);
void add_try_command(command& program);
void add_versus_command(command& program);

// What holds for every command.
void describe_program(command& program);

// In the order of --help.
constexpr std::array all_commands{
    add_init_command,      add_doctor_command,   add_build_command,   add_try_command,
    add_run_command,       add_compare_command,  add_report_command,  add_ab_command,
    add_versus_command,    add_bisect_command,   add_profile_command, add_diff_command,
    add_accept_command,    add_baseline_command, add_history_command, add_backtest_command,
    add_list_command,      add_import_command,   add_export_command,  add_sync_command,
    add_exclude_command,   add_prune_command,    add_job_command,     add_manual_command,
    add_completion_command};

}  // namespace perfcheck
