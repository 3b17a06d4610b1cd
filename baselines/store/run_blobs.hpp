#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "baselines/model/case_result.hpp"
#include "baselines/model/series.hpp"
#include "baselines/store/blob.hpp"

namespace perfcheck {

// Gives a series its number, a new one if need be.
using series_numbering = std::function<std::uint32_t(const series_key&)>;

series_key series_of(const case_result& result, case_metric metric = time_metric);

// The three blobs of a run, each filled case by case; docs/reference/file-formats.md has their
// layout.
struct run_blobs {
  blob_writer levels;
  blob_writer rounds;
  blob_writer samples;

  void add(const case_result& result, const series_numbering& number);
};

std::vector<series_level> unpack_levels(blob_reader levels, std::size_t series_count);

// Takes the next case's rounds, with their samples if `samples` is there.
std::vector<round_result> unpack_rounds(int round_count, blob_reader& rounds,
                                        std::optional<blob_reader>& samples,
                                        const std::vector<series_key>& series);

}  // namespace perfcheck
