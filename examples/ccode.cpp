// Calls a C function from a kernel, by naming its file in the build options: the .c file on every
// device, and a static library on the CPU. Only Weft takes such options.
#include "errors.hpp"

#include <weft/weft.hpp>

#include <filesystem>
#include <random>

extern "C" uint32_t crc32_of(const uint8_t* bytes, uint32_t count);

namespace {

constexpr const char* source = R"(
uint crc32_of(global const uchar* bytes, uint count);

kernel void checksums(global uint* sums, global const uchar* blocks, uint size) {
  size_t i = get_global_id(0);
  sums[i] = crc32_of(blocks + i * size, size);
}
)";

void check_blocks(const weft::Device& device, const std::filesystem::path& file) {
  constexpr uint32_t blocks = 1000, size = 512;
  std::vector<uint8_t> bytes(blocks * size);
  std::ranges::generate(bytes, std::minstd_rand());

  const weft::Kernel checksums(source, {.build = '"' + file.string() + '"', .device = device});
  const weft::Vector<uint32_t> sums(blocks, device);
  checksums(sums, weft::Vector(bytes, device), size);

  const auto results = sums.view();
  for (size_t block = 0; block < blocks; ++block)
    if (results[block] != crc32_of(&bytes[block * size], size))
      throw std::runtime_error("The checksum of block " + std::to_string(block) + " is wrong.");
  std::printf("%s called %s correctly.\n", device.name().c_str(), file.filename().c_str());
}

} // namespace

int main() {
  return reporting_errors([] {
    const auto files = std::filesystem::canonical("/proc/self/exe").parent_path().parent_path() /
                       "share/weft/examples";
    check_blocks(weft::Device("Weft"), files / "ccode.c");
    for (const weft::Device& device : weft::Device::all())
      if (device.platform_name() == "Weft" && device.is(weft::Kind::cpu))
        check_blocks(device, files / "libccode.a");
  });
}
