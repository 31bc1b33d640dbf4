// What an ordinary program finds in this environment: the ICD loader, and the drivers that it
// loads.
#include "cli/doctor/findings.hpp"
#include "cli/platform.hpp"
#include "cli/text.hpp"
#include "support/os/files.hpp"
#include "support/os/installation.hpp"
#include "support/os/libraries.hpp"

#include <fmt/format.h>

#include "cli/launch.hpp"
#include <algorithm>
#include <set>

namespace weft::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* system_vendors = "/etc/OpenCL/vendors";

std::string variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

Library open_loader() {
  const Library loader("libOpenCL.so.1", Library::Load::lazily);
  if (!loader)
    throw std::runtime_error(Library::last_error());
  return loader;
}

std::string loader_path() {
  return fs::canonical(open_loader().path());
}

std::string platforms_of_loader() {
  const auto list = open_loader().find<decltype(&clGetPlatformIDs)>("clGetPlatformIDs");
  if (list == nullptr)
    throw std::runtime_error("it has no clGetPlatformIDs");
  cl_uint count = 0;
  if (list(0, nullptr, &count) != CL_SUCCESS || count == 0)
    return "";
  std::vector<cl_platform_id> ids(count);
  require_success(list(count, ids.data(), nullptr), "clGetPlatformIDs");
  std::string names;
  for (cl_platform_id id : ids)
    names += (names.empty() ? "" : ", ") + Platform(id).text(CL_PLATFORM_NAME);
  return names;
}

std::string describe_driver(const std::string& library) {
  std::string text;
  for (const Platform& platform : load_driver(library))
    text += fmt::format("{}{}, with {}", text.empty() ? "" : "; ", platform.text(CL_PLATFORM_NAME),
                        count_text(platform.devices().size(), "device", "devices"));
  return text;
}

std::string how_to_get_weft() {
  return fmt::format(
      "Start the program with `weft run -- PROGRAM`, or register Weft for everyone by\n"
      "writing the line {} to {}/weft.icd.",
      library_path().string(), system_vendors);
}

class DriverExaminer {
public:
  explicit DriverExaminer(Findings& findings) : findings_(findings) {}

  /// `origin` is the file or variable that names the library.
  void library(const std::string& origin, const std::string& name) {
    ++drivers_;
    const ProbeResult result = probe([&] { return describe_driver(name); });
    if (!result.succeeded)
      findings_.problem(fmt::format("{}: {} does not load: {}", origin, name, result.text),
                        fmt::format("Reinstall that driver, or correct or remove {}.", origin));
    else if (result.text.empty())
      findings_.note(fmt::format("{}: {} loads, but offers no platform", origin, name),
                     "Its hardware or kernel module is probably missing.");
    else
      findings_.fine(fmt::format("{}: {}", origin, result.text));
    found_weft_ |= result.succeeded && result.text.starts_with("Weft,");
  }

  void file(const fs::path& path) {
    std::string name;
    try {
      name = read_file(path, 1 << 16);
    } catch (const std::system_error& error) {
      return findings_.problem(error.what(), "Make it a readable file, or remove it.");
    }
    if (name.ends_with('\n'))
      name.pop_back();
    if (name.empty() || name.find_first_of("\r\n") != std::string::npos || name.ends_with(' ') ||
        name.starts_with("\xEF\xBB\xBF"))
      return findings_.problem(
          fmt::format("{} holds {:?}, which loaders take for a library's name", path.string(),
                      name),
          "Save it as one line with the library's path, without blanks, CR or byte-order mark.");
    library(path, name);
  }

  void folder(const fs::path& path) {
    std::error_code error;
    const std::set<fs::path> files(fs::directory_iterator(path, error), {});
    if (error && error != std::errc::no_such_file_or_directory)
      findings_.problem(fmt::format("cannot list {}: {}", path.string(), error.message()),
                        "Make it a folder that everyone may read.");
    for (const fs::path& entry : files)
      if (entry.extension() == ".icd")
        file(entry);
    if (drivers_ == 0)
      findings_.note(fmt::format("no driver is registered in {}", path.string()));
  }

  bool found_weft() const { return found_weft_; }

private:
  Findings& findings_;
  unsigned drivers_ = 0;
  bool found_weft_ = false;
};

} // namespace

void examine_loader(Findings& findings) {
  findings.section("ICD loader");
  const ProbeResult path = probe(loader_path);
  if (!path.succeeded && !own_loader_folder().empty())
    return findings.note("the system has none: " + path.text,
                         "`weft run -- PROGRAM` brings its own, and so does PyOpenCL from PyPI.");
  if (!path.succeeded)
    return findings.problem(path.text, "Install one: sudo apt install ocl-icd-libopencl1");
  findings.fine(path.text);

  const ProbeResult platforms = probe(platforms_of_loader);
  if (!platforms.succeeded)
    findings.problem("the loader cannot list the platforms: " + platforms.text,
                     "Remove the driver that fails below, or avoid it with `weft run -- PROGRAM`.");
  else if (platforms.text.empty())
    findings.note("programs find no platform");
  else
    findings.fine("programs find: " + platforms.text);
}

void examine_drivers(Findings& findings) {
  findings.section("Registered drivers");
  DriverExaminer examine(findings);

  const std::string files = variable("OCL_ICD_FILENAMES");
  for (size_t start = 0; start < files.size();) {
    const size_t end = std::min(files.find(':', start), files.size());
    if (end > start)
      examine.library("OCL_ICD_FILENAMES", files.substr(start, end - start));
    start = end + 1;
  }

  const std::string other_vendors = variable("OPENCL_VENDOR_PATH");
  const fs::path vendors = other_vendors.empty() ? system_vendors : other_vendors;
  const fs::path chosen = variable("OCL_ICD_VENDORS");
  std::error_code ignored;
  if (chosen.empty())
    examine.folder(vendors);
  else if (fs::is_directory(chosen, ignored))
    examine.folder(chosen);
  else if (chosen.extension() == ".icd")
    examine.file(!chosen.has_parent_path() && fs::exists(vendors / chosen, ignored)
                     ? vendors / chosen
                     : chosen);
  else
    examine.library("OCL_ICD_VENDORS", chosen);

  if (!examine.found_weft())
    findings.note("Weft is not registered here", how_to_get_weft());
}

} // namespace weft::cli
