// The two sides of the comparison on one platform, and what differs between them.

function sideText(run) {
  if (!run) return "none";
  return [
    commitLink(run.commit),
    run.dirty && " with uncommitted changes",
    faint(" ", runFacts(run)),
    run.disturbance && html("span", { class: "warning" }, ` · disturbed: ${run.disturbance}`),
  ];
}

// A case may have been judged on other runs than most of its platform's.
function environmentOf(row) {
  const platform = platformOf(row);
  const isItsOwn = ({ baseline, candidate }) =>
    baseline?.run === row.baseline_run && candidate?.run === candidateRunOf(row);
  const own = platform && !isItsOwn(platform) && report.run_pairs.find(isItsOwn);
  if (!own) return platform;
  const usual = platform.baseline;
  const isUsual = !usual || usual.commit === own.baseline.commit;
  const choice = isUsual
    ? platform.baseline_choice
    : `this case's own; most were judged against ${shortCommit(usual.commit)}`;
  return { ...own, baseline_choice: choice, notes: platform.notes };
}

function environmentFacts(platform) {
  const differences = platform.differences.map(({ what, baseline, candidate }) => [
    what,
    baseline ?? "none",
    candidate ?? "none",
  ]);
  const compared = platform.baseline && platform.candidate;
  return [
    definitions([
      ["Candidate", sideText(platform.candidate)],
      [
        "Baseline",
        [sideText(platform.baseline), html("div", { class: "faint" }, platform.baseline_choice)],
      ],
    ]),
    differences.length > 0
      ? factsTable(["Differs", "Baseline", "Candidate"], differences)
      : compared &&
        html("p", { class: "faint" }, "Nothing recorded differs between the two environments."),
    platform.same_binaries &&
      html("p", {}, "Both sides ran the very same executables and libraries."),
    platform.notes.map((text) => html("p", { class: "faint" }, text)),
  ];
}
