#include "cli/launch.hpp"

#include "support/digest.hpp"
#include "support/os/files.hpp"
#include "support/os/installation.hpp"
#include "support/os/scratch.hpp"

#include "support/os/libraries.hpp"
#include <fmt/format.h>

namespace weft::cli {
namespace {

namespace fs = std::filesystem;

bool registers(const fs::path& vendors, const std::string& entry) {
  try {
    return read_file(vendors / "weft.icd") == entry;
  } catch (const std::system_error&) {
    return false;
  }
}

/// A folder whose only .icd file names this installation's library. It is left in place, since the
/// program may start others at any later time.
fs::path vendors_folder() {
  const std::string entry = library_path().string() + "\n";
  fs::path vendors = library_path().parent_path().parent_path() / "vendors";
  if (registers(vendors, entry))
    return vendors;
  return in_scratch_directory([&](const fs::path& scratch) {
    fs::path folder = scratch / ("vendors-" + digest(entry).substr(0, 12));
    if (!registers(folder, entry)) {
      make_private_directories(folder);
      replace_file(folder / "weft.icd", entry);
    }
    return folder;
  });
}

/// Gives programs the installation's own OpenCL loader, if the system has none.
void supply_loader() {
  const fs::path folder = own_loader_folder();
  if (folder.empty() || Library("libOpenCL.so.1", Library::Load::lazily))
    return;
  const char* const others = std::getenv("LD_LIBRARY_PATH");
  const bool has_others = others != nullptr && *others != '\0';
  set_variable("LD_LIBRARY_PATH", (has_others ? std::string(others) + ':' : "") + folder.string());
}

} // namespace

fs::path own_loader_folder() {
  const fs::path folder = private_directory() / "loader";
  return fs::exists(folder) ? folder : fs::path();
}

void select_weft() {
  if (!fs::exists(library_path()))
    throw std::runtime_error(fmt::format("{} is missing", library_path().string()));
  // Some loaders join the folder and the file's name without a slash.
  set_variable("OCL_ICD_VENDORS", vendors_folder() / "");
  unset_variable("OCL_ICD_FILENAMES");
  unset_variable("OCL_ICD_DEFAULT_PLATFORM");
  supply_loader();
}

int run(const Words& program) {
  select_weft();
  return replace_with(program);
}

} // namespace weft::cli
