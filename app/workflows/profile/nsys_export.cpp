#include "app/workflows/profile/nsys_export.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/format.h>

#include <algorithm>

#include "baselines/kernel_code/kernel_names.hpp"
#include "harness/tracer/reader/copy_directions.hpp"
#include "support/error.hpp"

namespace perfcheck {
namespace {

// Event type 75 names a domain. A registered name is in StringIds, and any other in `text`.
// A sample that was taken again, as after a hold that timed out, keeps its index; the last counts.
constexpr const char* sample_ranges_query = R"(
  WITH named AS (
    SELECT e.start, e.end, e.eventType, e.domainId, e.globalTid >> 24 AS process,
           e.uint64Value AS sample_index, coalesce(s.value, e.text) AS name
    FROM NVTX_EVENTS e LEFT JOIN StringIds s ON s.id = e.textId)
  SELECT max(start), end FROM named
  WHERE name = 'sample' AND end IS NOT NULL AND (process, domainId) IN
    (SELECT process, domainId FROM named WHERE eventType = 75 AND name = 'perfcheck')
  GROUP BY sample_index ORDER BY 1)";

// The GPU runs behind the host, so an operation belongs where its launch call lies. All nodes of a
// graph have the correlation id of the graph's launch. A thread's id holds its process's.
std::string operations_query(const char* table, const char* columns) {
  return fmt::format(R"(
    SELECT launch.start, o.start, o.end, {}
    FROM {} o JOIN (SELECT correlationId, globalTid >> 24 AS process, min(start) AS start
                    FROM CUPTI_ACTIVITY_KIND_RUNTIME GROUP BY 1, 2) launch
      ON launch.correlationId = o.correlationId AND launch.process = o.globalPid >> 24
    ORDER BY o.start)",
                     columns, table);
}

constexpr int first_own_column = 3;

constexpr const char* kernel_columns = R"(
  (SELECT value FROM StringIds WHERE id = shortName),
  (SELECT value FROM StringIds WHERE id = demangledName),
  (SELECT value FROM StringIds WHERE id = mangledName),
  gridX, gridY, gridZ, blockX, blockY, blockZ, registersPerThread,
  staticSharedMemory + dynamicSharedMemory, localMemoryPerThread)";

traced_operation read_kernel_row(const SQLite::Statement& row) {
  int column = first_own_column;
  const auto text = [&] { return row.getColumn(column++).getString(); };
  const auto number = [&] { return row.getColumn(column++).getInt64(); };
  return {.kind = operation_kind::kernel,
          .name = text(),
          .signature = text(),
          .symbol = text(),
          .launch = {{number(), number(), number()},
                     {number(), number(), number()},
                     number(),
                     number(),
                     number()}};
}

traced_operation read_copy_row(const SQLite::Statement& row) {
  const std::string name = copy_name(row.getColumn(first_own_column + 1).getInt(),
                                     row.getColumn(first_own_column + 2).getInt() != 0);
  return {.kind = operation_kind::copy,
          .name = name,
          .signature = name,
          .bytes = row.getColumn(first_own_column).getInt64()};
}

traced_operation read_memset_row(const SQLite::Statement& row) {
  return {.kind = operation_kind::memset,
          .name = fill_name,
          .signature = fill_name,
          .bytes = row.getColumn(first_own_column).getInt64()};
}

// An export has only the tables that it has rows for.
void add_traced_operations(std::vector<traced_sample>& samples, const SQLite::Database& trace,
                           const char* table, const char* columns,
                           traced_operation (*read_row)(const SQLite::Statement&)) {
  if (!trace.tableExists(table)) return;
  SQLite::Statement rows{trace, operations_query(table, columns)};
  while (rows.executeStep()) {
    const std::int64_t launched = rows.getColumn(0).getInt64();
    const auto sample = std::partition_point(
        samples.begin(), samples.end(), [&](const auto& each) { return each.end_ns < launched; });
    if (sample == samples.end() || launched < sample->start_ns) continue;
    traced_operation operation = read_row(rows);
    if (is_harness_kernel(operation.name)) continue;
    operation.start_ns = rows.getColumn(1).getInt64();
    operation.end_ns = rows.getColumn(2).getInt64();
    sample->operations.push_back(std::move(operation));
  }
}

}  // namespace

std::vector<traced_sample> read_nsys_export(const std::filesystem::path& file) {
  try {
    const SQLite::Database trace{file.string(), SQLite::OPEN_READONLY};
    std::vector<traced_sample> samples;
    if (!trace.tableExists("NVTX_EVENTS")) return samples;
    for (SQLite::Statement ranges{trace, sample_ranges_query}; ranges.executeStep();) {
      samples.push_back({ranges.getColumn(0).getInt64(), ranges.getColumn(1).getInt64()});
    }
    add_traced_operations(samples, trace, "CUPTI_ACTIVITY_KIND_KERNEL", kernel_columns,
                          read_kernel_row);
    // Memory of kind 0 is pageable.
    add_traced_operations(samples, trace, "CUPTI_ACTIVITY_KIND_MEMCPY",
                          "bytes, copyKind, srcKind = 0 OR dstKind = 0", read_copy_row);
    add_traced_operations(samples, trace, "CUPTI_ACTIVITY_KIND_MEMSET", "bytes", read_memset_row);
    return samples;
  } catch (const SQLite::Exception& cause) {
    throw user_error(
        fmt::format("cannot read the Nsight Systems export {}: {}", file.string(), cause.what()));
  }
}

}  // namespace perfcheck
