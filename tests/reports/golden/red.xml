<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="perfcheck" tests="11" failures="3" errors="1">
  <testsuite name="NVIDIA H100 80GB HBM3" tests="11" failures="3" errors="1" skipped="3">
    <testcase classname="perfcheck.NVIDIA H100 80GB HBM3" name="sum/tuned/20000000" time="0.000000000">
      <error type="failed" message="sum/tuned/20000000: failed; an illegal memory access was encountered">sum/tuned/20000000: failed; an illegal memory access was encountered</error>
    </testcase>
    <testcase classname="perfcheck.NVIDIA H100 80GB HBM3" name="dot/textbook/33792" time="0.000006120">
      <failure type="regressed" message="dot/textbook/33792: regressed, +6.2% (95%: +5.5..+7.0%), from 5.760 µs to 6.120 µs; worse by more than the threshold of 1.0%; began in c0de6666..c0de7777 (2026-12-07)">dot/textbook/33792: regressed, +6.2% (95%: +5.5..+7.0%), from 5.760 µs to 6.120 µs; worse by more than the threshold of 1.0%; began in c0de6666..c0de7777 (2026-12-07)
Next: perfcheck profile dot/textbook/33792 --baseline c0de66666666
If the slowdown is intended: perfcheck accept dot/textbook/33792 --size 7% --reason WHY</failure>
    </testcase>
    <testcase classname="perfcheck.NVIDIA H100 80GB HBM3" name="a/name/too/long/for/its/column [peak_bytes]" time="0.000000000">
      <failure type="regressed" message="a/name/too/long/for/its/column [peak_bytes]: regressed, +3.1% (95%: +2.3..+3.9%), from 1.049 M to 1.081 M; the regression is still there; neither fixed nor accepted">a/name/too/long/for/its/column [peak_bytes]: regressed, +3.1% (95%: +2.3..+3.9%), from 1.049 M to 1.081 M; the regression is still there; neither fixed nor accepted</failure>
    </testcase>
    <testcase classname="perfcheck.NVIDIA H100 80GB HBM3" name="add/old" time="0.000000000">
      <failure type="missing" message="add/old: missing; the baseline has it, and the candidate does not">add/old: missing; the baseline has it, and the candidate does not
If the case is gone on purpose, add to perfcheck.toml:
[[remove]]
case = &quot;add/old&quot;</failure>
    </testcase>
    <testcase classname="perfcheck.NVIDIA H100 80GB HBM3" name="streams/4/1048576" time="0.000253906">
      <skipped message="streams/4/1048576: inconclusive, +1.6% (95%: +0.78..+2.3%), from 250.0 µs to 253.9 µs; a slowdown of 5.0% cannot be ruled out within this case's noise margin of 8.0%"/>
      <system-out>streams/4/1048576: inconclusive, +1.6% (95%: +0.78..+2.3%), from 250.0 µs to 253.9 µs; a slowdown of 5.0% cannot be ruled out within this case's noise margin of 8.0%
Next: perfcheck ab --baseline c0de66666666</system-out>
    </testcase>
    <testcase classname="perfcheck.NVIDIA H100 80GB HBM3" name="streams/2/1048576" time="0.000253906">
      <skipped message="streams/2/1048576: inconclusive, +1.6% (95%: +0.78..+2.3%), from 250.0 µs to 253.9 µs; a slowdown of 5.0% cannot be ruled out within this case's noise margin of 8.0%"/>
      <system-out>streams/2/1048576: inconclusive, +1.6% (95%: +0.78..+2.3%), from 250.0 µs to 253.9 µs; a slowdown of 5.0% cannot be ruled out within this case's noise margin of 8.0%
Next: perfcheck ab --baseline c0de66666666</system-out>
    </testcase>
    <testcase classname="perfcheck.NVIDIA H100 80GB HBM3" name="sum/textbook/20000000" time="0.000625000">
      <system-out>sum/textbook/20000000: improved, -50.0% (95%: -50.8..-49.2%), from 1.250 ms to 625.0 µs; better by more than the threshold of 1.0%</system-out>
    </testcase>
    <testcase classname="perfcheck.NVIDIA H100 80GB HBM3" name="add/cub" time="0.000009000">
      <system-out>add/cub: new; the baseline has no result for it</system-out>
    </testcase>
    <testcase classname="perfcheck.NVIDIA H100 80GB HBM3" name="dot/tuned/33792" time="0.000005000">
      <system-out>dot/tuned/33792: unchanged, 0.00% (95%: -0.78..+0.78%), from 5.000 µs to 5.000 µs; its time is unchanged; it was a device case and is now a transfer case, so it now synchronises or copies</system-out>
    </testcase>
    <testcase classname="perfcheck.NVIDIA H100 80GB HBM3" name="add/textbook/2097152" time="0.000010240">
      <system-out>add/textbook/2097152: unchanged, 0.00% (95%: -0.78..+0.78%), from 10.24 µs to 10.24 µs; within the threshold of 1.0%</system-out>
    </testcase>
    <testcase classname="perfcheck.NVIDIA H100 80GB HBM3" name="roundtrip/pinned" time="0.000000000">
      <skipped message="roundtrip/pinned: not measured, as a filter left it out"/>
      <system-out>roundtrip/pinned: not measured, as a filter left it out</system-out>
    </testcase>
  </testsuite>
</testsuites>
