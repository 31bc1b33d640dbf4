// The layout, with every number little-endian:
//
//   8 bytes   "WEFTBIN\0"
//   u32       the format's version
//   u32       a ModuleKind
//   3 times   a u64 size and that many bytes: the module, the source, the options
//   32 bytes  digest() of everything before it
#include "artifact/binary.hpp"

#include "support/digest.hpp"
#include "support/error.hpp"

#include <CL/cl.h>
#include <fmt/format.h>

namespace weft {
namespace {

constexpr std::string_view magic{"WEFTBIN\0", 8};
constexpr uint32_t format_version = 1;
constexpr size_t checksum_size = 32;

[[noreturn]] void reject(const std::string& reason) {
  throw Error(CL_INVALID_BINARY, "the program binary " + reason);
}

void append_number(Bytes& bytes, uint64_t value, unsigned size) {
  for (unsigned i = 0; i < size; ++i)
    bytes += static_cast<char>(value >> (8 * i));
}

class Reader {
public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  std::string_view take(uint64_t size) {
    if (size > rest_.size())
      reject("is truncated");
    const std::string_view part = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return part;
  }

  uint64_t number(unsigned size) {
    uint64_t value = 0;
    unsigned shift = 0;
    for (const char byte : take(size)) {
      value |= uint64_t{static_cast<unsigned char>(byte)} << shift;
      shift += 8;
    }
    return value;
  }

  std::string_view section() { return take(number(8)); }
  size_t left() const { return rest_.size(); }

private:
  std::string_view rest_;
};

} // namespace

Bytes write_binary(const ProgramBinary& binary) {
  Bytes bytes(magic);
  append_number(bytes, format_version, 4);
  append_number(bytes, static_cast<uint32_t>(binary.kind), 4);
  for (const std::string* section : {&binary.module, &binary.source, &binary.options}) {
    append_number(bytes, section->size(), 8);
    bytes += *section;
  }
  bytes += digest(bytes);
  return bytes;
}

bool is_binary(std::string_view bytes) {
  return bytes.starts_with(magic);
}

ProgramBinary read_binary(std::string_view bytes) {
  if (!is_binary(bytes))
    reject("was not made by Weft");
  Reader reader(bytes.substr(magic.size()));
  if (const uint64_t version = reader.number(4); version != format_version)
    reject(fmt::format("has format version {}, but Weft {} reads only version {}", version,
                       WEFT_VERSION, format_version));
  const uint64_t kind = reader.number(4);
  const std::string_view module = reader.section();
  const std::string_view source = reader.section();
  const std::string_view options = reader.section();

  const std::string_view checked = bytes.substr(0, bytes.size() - reader.left());
  if (reader.take(checksum_size) != digest(checked))
    reject("is damaged: its checksum does not match");
  // Programs that read a binary as text often count its terminator.
  if (reader.take(reader.left()).find_first_not_of('\0') != std::string_view::npos)
    reject("is followed by other data");
  if (kind < static_cast<uint32_t>(ModuleKind::object) ||
      kind > static_cast<uint32_t>(ModuleKind::executable))
    reject(fmt::format("is of the unknown kind {}", kind));
  return {static_cast<ModuleKind>(kind), Bytes(module), std::string(source), std::string(options)};
}

} // namespace weft
