#include "artifact/ptx_target.hpp"
#include "cli/doctor/findings.hpp"
#include "support/os/files.hpp"
#include "support/os/libraries.hpp"
#include "support/settings.hpp"

#include <fmt/format.h>

namespace weft::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* driver_library = "libcuda.so.1";

bool has_card_on_bus() {
  std::error_code ignored;
  for (const fs::path& device : fs::directory_iterator("/sys/bus/pci/devices", ignored))
    if (read_file(device / "vendor").starts_with("0x10de") &&
        read_file(device / "class").starts_with("0x03"))
      return true;
  return false;
}

Library open_driver() {
  const Library driver(driver_library, Library::Load::lazily);
  if (!driver)
    throw std::runtime_error(Library::last_error());
  return driver;
}

/// Every parameter of the functions used here is an int, an enum or a pointer.
template <class... Arguments>
void call(Library driver, const char* name, Arguments... arguments) {
  const auto function = driver.find<int (*)(Arguments...)>(name);
  if (function == nullptr)
    throw std::runtime_error(fmt::format("{} has no {}", driver_library, name));
  if (const int status = function(arguments...); status != 0) {
    const char* text = nullptr;
    if (const auto describe = driver.find<int (*)(int, const char**)>("cuGetErrorString"))
      describe(status, &text);
    throw std::runtime_error(fmt::format("{} failed with error {} ({})", name, status,
                                         text != nullptr ? text : "unknown"));
  }
}

std::string version_text(unsigned version) {
  return fmt::format("CUDA {}.{}", version / 1000, version % 1000 / 10);
}

std::string count_cards() {
  const Library driver = open_driver();
  int count = 0;
  call(driver, "cuInit", 0);
  call(driver, "cuDeviceGetCount", &count);
  return std::to_string(count);
}

std::string describe_card(int ordinal) {
  constexpr int capability_major = 75;
  constexpr int capability_minor = 76;
  const Library driver = open_driver();
  int card = 0, major = 0, minor = 0, version = 0;
  char name[256] = "";
  call(driver, "cuInit", 0);
  call(driver, "cuDriverGetVersion", &version);
  call(driver, "cuDeviceGet", &card, ordinal);
  call(driver, "cuDeviceGetName", &name[0], static_cast<int>(sizeof name), card);
  call(driver, "cuDeviceGetAttribute", &major, capability_major, card);
  call(driver, "cuDeviceGetAttribute", &minor, capability_minor, card);

  const unsigned sm = 10 * major + minor;
  const std::string text =
      fmt::format("{} (sm_{}), with a driver for {}", name, sm, version_text(version));
  if (sm < oldest_sm)
    throw std::runtime_error(fmt::format("{}: Weft needs sm_{} or later", text, oldest_sm));
  if (const unsigned needed = required_cuda_version(sm); static_cast<unsigned>(version) < needed)
    throw std::runtime_error(fmt::format("{}: Weft needs one for {}", text, version_text(needed)));
  return text;
}

} // namespace

void examine_nvidia(Findings& findings) {
  findings.section("NVIDIA driver");
  if (!settings().gpu_devices)
    return findings.note("WEFT_DEVICES leaves the GPUs out", "Add gpu to it, or unset it.");

  std::error_code ignored;
  const bool has_module = fs::exists("/dev/nvidiactl", ignored);
  const bool has_card =
      has_module || probe([] { return has_card_on_bus() ? "y" : ""; }).text == "y";
  const ProbeResult library = probe([] { return open_driver(), ""; });
  if (!library.succeeded && !has_card)
    return findings.fine("there is no NVIDIA card, so no driver is needed");
  if (!library.succeeded)
    return findings.problem("there is an NVIDIA card, but no driver: " + library.text,
                            "Install NVIDIA's driver with its CUDA library (Debian: nvidia-driver "
                            "and libcuda1).\nStart a container with --gpus all.");

  const ProbeResult cards = probe(count_cards);
  if (!cards.succeeded || cards.text == "0") {
    const std::string reason = cards.succeeded ? "the driver finds no card" : cards.text;
    if (const char* const visible = std::getenv("CUDA_VISIBLE_DEVICES"))
      return findings.note(reason, fmt::format("CUDA_VISIBLE_DEVICES={:?} may hide the cards.",
                                               std::string_view(visible)));
    if (!has_card)
      return findings.note("a driver is installed, but there is no card: " + reason);
    return findings.problem(reason, has_module
                                        ? "Restart the machine if the driver was updated, "
                                          "and check that you may open /dev/nvidia*."
                                        : "Load the kernel modules: sudo nvidia-modprobe -u -c 0");
  }
  for (int ordinal = 0; ordinal < std::stoi(cards.text); ++ordinal) {
    const ProbeResult card = probe([&] { return describe_card(ordinal); });
    if (card.succeeded)
      findings.fine(card.text);
    else
      findings.problem(card.text, "Update the driver. For a card that is too old, use NVIDIA's own "
                                  "OpenCL.");
  }
}

} // namespace weft::cli
