<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="perfcheck" tests="2" failures="0" errors="1">
  <testsuite name="outcome" tests="1" failures="0" errors="1" skipped="0">
    <testcase classname="perfcheck.outcome" name="everything was checked" time="0.000000000">
      <error type="unknown" message="Not checked: no baseline: no usable run is stored for main, where the candidate left it or before">Not checked: no baseline: no usable run is stored for main, where the candidate left it or before
Next: perfcheck ab --baseline c0de66666666
1 new</error>
    </testcase>
  </testsuite>
  <testsuite name="NVIDIA H100 80GB HBM3" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="perfcheck.NVIDIA H100 80GB HBM3" name="add/cub" time="0.000009000">
      <system-out>add/cub: new; the baseline has no result for it</system-out>
    </testcase>
  </testsuite>
</testsuites>
