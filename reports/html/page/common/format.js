// Units, spelt as in the terminal.

function inFittingUnit(value, units, digits = 4) {
  if (!Number.isFinite(value)) return "";
  let unit = 0;
  for (; Math.abs(value) >= 999.95 && unit + 1 < units.length; ++unit) value /= 1000;
  return value.toPrecision(digits) + units[unit];
}

const formatTime = (ns, digits) => inFittingUnit(ns, [" ns", " µs", " ms", " s"], digits);
const formatThroughput = (rate, digits) =>
  inFittingUnit(rate, [" B/s", " kB/s", " MB/s", " GB/s", " TB/s"], digits);
const formatOperationRate = (rate, digits) =>
  inFittingUnit(rate, [" op/s", " kop/s", " Mop/s", " Gop/s", " Top/s", " Pop/s"], digits);

// A row that has a unit is a rate, and any other a time.
function formatLevel({ unit }, level, digits = 4) {
  if (!unit) return formatTime(level, digits);
  if (!Number.isFinite(level)) return "";
  return `${level >= 999.95 && level < 1e9 ? level.toFixed(0) : level.toPrecision(digits)} ${unit}`;
}

function formatCount(count) {
  if (Number.isInteger(count) && Math.abs(count) < 1e6) return `${count}`;
  return inFittingUnit(count, ["", " k", " M", " G", " T", " P"]);
}

const formatBytes = (bytes) =>
  bytes < 1000 ? `${bytes} B` : inFittingUnit(bytes, [" B", " kB", " MB", " GB", " TB"]);
const BYTE_COUNTERS = ["peak_device_bytes", "peak_allocated_bytes", "copied_bytes"];
const formatCounter = (name, value) =>
  Number.isFinite(value) && BYTE_COUNTERS.includes(name)
    ? formatBytes(value)
    : formatCount(value);

function formatPercentage(fraction) {
  if (!Number.isFinite(fraction)) return "";
  const size = Math.abs(100 * fraction);
  if (size < 0.005) return "0.00%";
  return (100 * fraction).toFixed(size < 0.995 ? 2 : size < 99.95 ? 1 : 0) + "%";
}

const formatChange = (fraction) => (fraction >= 0.00005 ? "+" : "") + formatPercentage(fraction);
// A rate that falls has a positive change, since every change is one of time.
const inTime = (row) => (row.unit && row.metric === "time" ? " in time" : "");
const formatChangeOf = (row, change) =>
  Number.isFinite(change) ? formatChange(change) + inTime(row) : "";
const formatShare = (share) => (Number.isFinite(share) ? `${Math.round(100 * share)}%` : "");
const formatNoise = (noise) => (Number.isFinite(noise) ? `±${formatPercentage(noise)}` : "");
const formatInterval = (interval) => interval?.map(formatChange).join(" to ");
const formatValue = (row, value) =>
  row.metric === "time" || "candidate_ns" in row
    ? formatLevel(row, value)
    : formatCounter(row.metric, value);
const formatDay = (date) => date.slice(0, 10);
const formatMinute = (date) => `${formatDay(date)} ${date.slice(11, 16)} UTC`;
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

const isHash = (commit) => /^[0-9a-f]{7,64}$/.test(commit);
const shortCommit = (commit) => (isHash(commit) ? commit.slice(0, 8) : shortened(commit));
const shortCard = (card) => (/^(GPU|MIG)-.{36}$/.test(card) ? card.slice(0, 12) : shortened(card));

function shortened(text, limit = 160) {
  if (text.length <= limit) return text;
  const characters = [...text];
  return characters.slice(0, limit / 2).join("") + "…" + characters.slice(-limit / 2).join("");
}

function formatAge(date, now) {
  const days = Math.floor((Date.parse(now) - Date.parse(date)) / 86400e3);
  return days < 1 ? "less than a day" : counted(days, "day");
}
