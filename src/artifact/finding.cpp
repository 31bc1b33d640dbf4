#include "artifact/finding.hpp"

#include "artifact/wire.hpp"
#include "support/descriptor.hpp"
#include "support/files.hpp"

#include <cstdio>
#include <cstring>
#include <fcntl.h>

namespace weft {
namespace {

/// `finding` may be null.
void append(const Finding* finding) noexcept {
  if (!checking())
    return;
  try {
    const Descriptor file(
        open(settings().check.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
    if (!file)
      throw_system_error("cannot write " + settings().check.string());
    Bytes record = finding != nullptr ? encode(*finding) : Bytes();
    const uint64_t size = record.size();
    record.insert(0, reinterpret_cast<const char*>(&size), sizeof size);
    write_all(file.get(), record);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "weft: WEFT_CHECK: %s\n", error.what());
    if (finding != nullptr)
      std::fprintf(stderr, "weft: %s\n", finding->message.c_str());
  }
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
