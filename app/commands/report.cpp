#include "app/cli/command.hpp"
#include "app/cli/policy_flags.hpp"
#include "app/cli/report_flags.hpp"
#include "app/workflows/compare/gather_report.hpp"
#include "support/console.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace perfcheck {
namespace {

struct page_flags {
  std::string output;
  page_request request;
  policy_request policy;
};

int write_report_page(const project& here, page_flags& flags) {
  if (flags.output.starts_with("html=")) {
    throw user_error("`perfcheck report` has one format, so --output takes only the file's name");
  }
  const bool to_stdout = flags.output == "-";
  if (!to_stdout) check_output_file(here, flags.output);
  flags.request.policy = requested_policy(here, flags.policy);

  const report_page page = gather_report(here, flags.request);
  if (page.history.runs.empty()) {
    print_warning("found no runs to show in " + here.database_path.string());
  }
  if (to_stdout) {
    print_result(render_report_page(page));
  } else {
    write_file(flags.output, render_report_page(page));
    print_note("Wrote " + flags.output);
  }
  return 0;
}

}  // namespace

void add_report_command(command& program) {
  command& self = program.subcommand(
      "report", "Draw the verdicts and the history as one HTML file that needs no network");
  auto& flags = self.state<page_flags>();
  page_request& request = flags.request;
  self.add({.name = "--output",
            .variable = &flags.output,
            .help = "Where to write it (- is stdout)",
            .value_name = "FILE",
            .required = true});
  self.add({"--baseline", &request.baseline,
            "A branch, commit, tag or pinned name (default: the main branch)", "REF"});
  self.add({"--candidate", &request.candidate, "The commit to judge (default: HEAD)", "REF"});
  self.add({"--as-committed", &request.as_committed,
            "Hold uncommitted changes to the branch's agreed level, as if they were the commit's"});
  self.add({"--gpu", &request.gpu, "Only this GPU model, such as H100", "MODEL"});
  self.add({"--branch", &request.branch, "Only this ref's history", "REF"});
  self.add({"--last", &request.last, "Only the history of each GPU model's newest runs", "N"});
  self.add({"--commit-url", &request.commit_url,
            "Where commits link to, with {commit} for the hash (default: from the remote origin)",
            "URL"});
  self.add({"--max-age", &flags.policy.max_age,
            "The outcome is unknown if the candidate was measured longer ago, such as 36h",
            "DURATION"});
  self.pass_through(request.arguments);
  add_policy_flags(self, flags.policy);
  self.explain(
      "Writes the [HTML report](guides/finding-the-cause.md#the-html-report). The default baseline "
      "is the first of these that exists: the branch that `origin/HEAD` names, `main`, `master`, "
      "the branch of the oldest run. `--gpu` narrows both the verdicts and the history. Arguments "
      "after `--` are as for `compare`. Links to commits leave out the remote's user name and "
      "token.");
  self.example("perfcheck report --output report.html");
  self.example("perfcheck report --output release.html --baseline v2.1 --branch main --last 90");
  self.on_run([&flags](const project& here) { return write_report_page(here, flags); });
}

}  // namespace perfcheck
