#include "artifact/cpu_target.hpp"
#include "artifact/wire.hpp"
#include "cli/commands.hpp"
#include "cli/doctor/findings.hpp"
#include "cli/streams.hpp"
#include "cli/text.hpp"
#include "runtime/code/build/cache.hpp"
#include "runtime/code/build/compiler_pool.hpp"
#include "support/clock.hpp"
#include "support/os/files.hpp"
#include "support/os/installation.hpp"
#include "support/os/process.hpp"
#include "support/settings.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace weft::cli {
namespace {

void examine_settings(Findings& findings) {
  findings.section("Settings");
  std::vector<std::string> problems;
  read_settings(problems);
  bool any = false;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view assignment = *entry;
    if (!assignment.starts_with("WEFT_"))
      continue;
    any = true;
    const std::string_view name = assignment.substr(0, assignment.find('='));
    const auto problem = std::ranges::find_if(problems, [&](const std::string& message) {
      return message.starts_with(assignment.substr(0, name.size() + 1));
    });
    if (problem != problems.end())
      findings.problem(*problem, fmt::format("Correct or unset {}.", name));
    else if (std::ranges::count(setting_table(), name, &SettingRow::name) != 0)
      findings.fine(assignment);
    else
      findings.note(fmt::format("{} is not one of Weft's settings", name));
  }
  if (!any)
    findings.fine("all are at their defaults");
}

void examine_cache(Findings& findings) {
  findings.section("Cache");
  const std::filesystem::path& folder = settings().cache_dir;
  if (!settings().cache)
    return findings.note("WEFT_CACHE has switched it off, so every run compiles its kernels");
  try {
    if (folder.empty())
      throw std::runtime_error("there is no folder, because HOME is not set");
    make_private_directories(folder);
    const std::filesystem::path trial = folder / fmt::format("weft-doctor-{}", process_id());
    replace_file(trial, Bytes(64 << 10, '\0'));
    std::filesystem::remove(trial);
    const Cache::Usage usage = Cache(folder, settings().cache_size).usage();
    findings.fine(fmt::format("{} holds {} of at most {}", folder.string(), size_text(usage.bytes),
                              size_text(settings().cache_size)));
  } catch (const std::runtime_error& error) {
    findings.problem(fmt::format("every run compiles its kernels: {}", error.what()),
                     "Set WEFT_CACHE_DIR to a folder that you can write.");
  }
}

std::string compile_without_cache() {
  const uint64_t start = now_ns();
  const BuildRequest request{.target = host_cpu_target(),
                             .directory = "/",
                             .source = "kernel void k(global float* x) { *x = sin(*x); }"};
  const auto built = decode<BuildReply>(ask_compiler(encode<Request>(request)));
  if (built.status != BuildReply::Status::success)
    throw std::runtime_error(built.log);
  const auto code = decode<KernelCode>(ask_compiler(encode<Request>(
      CodeRequest{.target = request.target, .module = built.module, .kernel = "k"})));
  if (!code.success)
    throw std::runtime_error(code.log);
  return fmt::format("{} starts and builds a kernel in {}", compiler_path().string(),
                     time_text(now_ns() - start));
}

void examine_compiler(Findings& findings) {
  findings.section("Compiler");
  const ProbeResult result = probe(compile_without_cache);
  if (result.succeeded)
    findings.fine(result.text);
  else
    findings.problem(result.text, "`./dev build` installs its libraries and builds it again. It "
                                  "must not lie on a noexec mount.");
}

} // namespace

int doctor() {
  Findings findings;
  examine_loader(findings);
  examine_drivers(findings);
  examine_settings(findings);
  examine_nvidia(findings);
  examine_cache(findings);
  examine_compiler(findings);
  examine_devices(findings);
  if (findings.problems() == 0)
    print_out("\nNo problem found.\n");
  else
    print_out("\n{} found.\n", count_text(findings.problems(), "problem", "problems"));
  return findings.problems() == 0 ? 0 : 1;
}

} // namespace weft::cli
