#include "artifact/finding.hpp"

#include "artifact/wire.hpp"

#include "support/per_process.hpp"
#include "support/record_file.hpp"
#include <cstdio>
#include <cstring>

namespace weft {
namespace {

/// `finding` may be null.
void append(const Finding* finding) noexcept try {
  if (!checking())
    return;
  static PerProcess<RecordFile> file;
  Bytes record = finding != nullptr ? encode(*finding) : Bytes();
  const uint64_t size = record.size();
  record.insert(0, reinterpret_cast<const char*>(&size), sizeof size);
  if (!file.get("WEFT_CHECK", settings().check).append(record) && finding != nullptr)
    std::fprintf(stderr, "weft: %s\n", finding->message.c_str());
} catch (const std::exception& error) {
  std::fprintf(stderr, "weft: WEFT_CHECK: %s\n", error.what());
}

} // namespace

void report(const Finding& finding) noexcept {
  append(&finding);
}

void report_start() noexcept {
  append(nullptr);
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
