#include "reports/kernel_diff/diff_formats.hpp"
#include "reports/kernel_diff/diff_wording.hpp"
#include "reports/text/json_document.hpp"

namespace perfcheck {
namespace {

void write_compiled_kernel(json_writer& json, const std::optional<compiled_kernel>& kernel) {
  if (!kernel) return json.null();
  const auto if_any = [](std::int64_t amount) {
    return amount > 0 ? std::optional{amount} : std::nullopt;
  };
  json.object([&] {
    json.field("name", kernel->names.instance);
    json.field("symbol", kernel->names.symbol);
    json.field("code_hash", kernel->code_hash);
    json.field("code_bytes", kernel->resources.code_bytes);
    json.field("registers", kernel->resources.registers);
    json.field("spill_bytes", kernel->resources.spill_bytes);
    json.field("spill_instructions", kernel->resources.spill_instructions);
    json.field("local_memory_bytes", kernel->resources.local_bytes);
    json.field("shared_memory_bytes", kernel->resources.shared_bytes);
    json.field("shared_spill_bytes", kernel->resources.shared_spill_bytes);
    json.field("max_threads", if_any(kernel->resources.max_threads));
    json.field("block_size", if_any(kernel->block_size));
    json.field("occupancy", kernel->occupancy);
  });
}

void write_gates(json_writer& json, const std::vector<code_gate>& gates) {
  json.array([&] {
    for (const code_gate gate : gates) json.value(name_of(gate));
  });
}

}  // namespace

std::string render_diff_json(const kernel_diff& diff) {
  json_writer json;
  json.object([&] {
    json.field("schema", 1);
    json.field("outcome", name_of(diff.outcome));
    json.field("baseline", diff.baseline_label);
    json.field("candidate", diff.candidate_label);
    json.field("files", std::vector(diff.files.begin(), diff.files.end()));
    write_gates(json.key("fail_on"), diff.gates);
    json.key("kernels").objects(diff.kernels, [&](const kernel_pair& pair) {
      json.field("name", pair.either().names.instance);
      json.field("signature", pair.either().names.signature);
      json.field("kind", pair.either().is_kernel ? "kernel" : "device_function");
      json.field("arch", pair.either().arch);
      json.field("status", name_of(pair.status));
      write_gates(json.key("failed"), pair.failed_gates);
      write_gates(json.key("unchecked"), pair.unchecked_gates);
      write_compiled_kernel(json.key("baseline"), pair.baseline);
      write_compiled_kernel(json.key("candidate"), pair.candidate);
      write_compiled_kernel(json.key("possible_baseline"), pair.possible_baseline);
    });
    json.key("disassembly").objects(diff.shown, [&](const disassembly_diff& shown) {
      json.field("name", shown.name);
      json.field("arch", shown.arch);
      json.field("lines", shown.lines);
    });
    json.field("notes", diff_notes(diff));
  });
  return json_document(json);
}

}  // namespace perfcheck
