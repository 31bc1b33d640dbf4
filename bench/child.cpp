#include "child.hpp"

#include <fmt/format.h>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <fstream>

namespace weft::bench {
namespace {

namespace fs = std::filesystem;

/// Some loaders take nothing but a folder in OCL_ICD_VENDORS.
std::string as_folder(const fs::path& vendors, const fs::path& scratch) {
  if (fs::is_directory(vendors))
    return vendors / "";
  fs::create_directory(scratch);
  if (vendors.extension() == ".icd")
    fs::copy_file(vendors, scratch / "only.icd");
  else
    std::ofstream(scratch / "only.icd") << vendors.native() << '\n';
  return scratch / "";
}

[[noreturn]] void measure_and_exit(const Platform& platform, const Workload& workload, bool on_gpu,
                                   int output) {
  const fs::path scratch = fs::temp_directory_path() / fmt::format("weft-bench-{}", getpid());
  try {
    setenv("OCL_ICD_VENDORS", as_folder(platform.vendors, scratch).c_str(), 1);
    if (platform.checks != Platform::Checks::none) {
      setenv("WEFT_CHECK", (scratch / "faults").c_str(), 1);
      setenv("WEFT_CHECK_BOUNDS", platform.checks == Platform::Checks::bounds ? "1" : "0", 1);
      setenv("WEFT_CHECK_DEVICE", on_gpu ? "gpu" : "cpu", 1);
    }
    const Measurement result = measure(workload, on_gpu);
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    if ((result.platform == "Weft") != (platform.label == "weft"))
      throw std::runtime_error("the loader chose " + result.platform);
    dprintf(output, "%.17g %.17g %.17g %ld %s\n", result.milliseconds, result.checksum,
            result.build_milliseconds, usage.ru_maxrss, result.device.c_str());
  } catch (const std::exception& error) {
    fmt::print(stderr, "{} on {}: {}\n", workload.kernel, platform.label, error.what());
  }
  fs::remove_all(scratch);
  _exit(0);
}

} // namespace

std::optional<Measurement> measure_in_child(const Platform& platform, const Workload& workload,
                                            bool on_gpu) {
  std::array<int, 2> ends{};
  const pid_t child = pipe(ends.data()) == 0 ? fork() : -1;
  if (child < 0)
    throw std::system_error(errno, std::system_category(), "cannot start a process");
  if (child == 0)
    measure_and_exit(platform, workload, on_gpu, ends[1]);
  std::ifstream reply(fmt::format("/proc/self/fd/{}", ends[0]));
  close(ends[0]);
  close(ends[1]);
  Measurement result;
  const bool answered = !(reply >> result.milliseconds >> result.checksum >>
                          result.build_milliseconds >> result.peak_kibibytes >> std::ws)
                             .fail() &&
                        std::getline(reply, result.device);
  waitpid(child, nullptr, 0);
  return answered ? std::optional(result) : std::nullopt;
}

} // namespace weft::bench
