#include "artifact/finding.hpp"

#include "artifact/finding_text.hpp"
#include "artifact/wire.hpp"
#include "support/os/record_file.hpp"
#include "support/per_process.hpp"

#include <cstdio>
#include <cstring>

namespace weft {
namespace {

RecordFile& record_file() {
  static PerProcess<RecordFile> file;
  return file.get("WEFT_CHECK", settings().check);
}

/// `finding` may be null.
void append(const Finding* finding) noexcept try {
  if (!checking())
    return;
  RecordFile& file = record_file();
  try {
    Bytes record = finding != nullptr ? encode(*finding) : Bytes();
    const uint64_t size = record.size();
    record.insert(0, reinterpret_cast<const char*>(&size), sizeof size);
    if (file.append(record))
      return;
  } catch (const std::exception& error) {
    file.lose_record(error.what());
  }
  if (finding != nullptr)
    std::fprintf(stderr, "\n%s", finding_text(*finding).c_str());
} catch (const std::exception& error) {
  std::fprintf(stderr, "weft: WEFT_CHECK: %s\n", error.what());
}

} // namespace

void name_arguments(KernelInfo& kernel) {
  for (size_t index = 0; index < kernel.arguments.size(); ++index)
    if (kernel.arguments[index].name.empty())
      kernel.arguments[index].name = "argument " + std::to_string(index);
}

void report(const Finding& finding) noexcept {
  append(&finding);
}

void report_start() noexcept {
  append(nullptr);
}

void report_loss(const char* cause) noexcept try {
  if (checking())
    record_file().lose_record(cause);
} catch (const std::exception&) {
  std::fprintf(stderr, "weft: WEFT_CHECK: %s\n", cause);
}

std::vector<Finding> read_findings(std::string_view bytes) {
  std::vector<Finding> findings;
  for (uint64_t size = 0; bytes.size() >= sizeof size; bytes.remove_prefix(size)) {
    std::memcpy(&size, bytes.data(), sizeof size);
    bytes.remove_prefix(sizeof size);
    if (size > bytes.size())
      break;
    if (size != 0)
      findings.push_back(decode<Finding>(bytes.substr(0, size)));
  }
  return findings;
}

} // namespace weft
