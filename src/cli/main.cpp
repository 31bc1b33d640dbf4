#include "cli/commands.hpp"
#include "cli/streams.hpp"
#include "support/os/limits.hpp"
#include "support/os/process.hpp"

#include <CLI/CLI.hpp>

#include <cstdio>
#include <cstring>
#include <sstream>

namespace weft::cli {
namespace {

constexpr int usage_status = 2;

/// A subcommand whose remaining words, from the first that is not its own option, are a program.
CLI::App* add_launcher(CLI::App& app, const char* name, const char* description) {
  return app.add_subcommand(name, description)
      ->prefix_command()
      ->footer("The program and its arguments follow: -- PROGRAM [ARGUMENT...]");
}

Words program_of(const CLI::App& launcher, const Words& after_dashes, bool has_dashes) {
  Words words = launcher.remaining();
  if (!words.empty() && words.front().starts_with('-'))
    throw CLI::ExtrasError({words.front()});
  if (!words.empty() && has_dashes)
    words.emplace_back("--");
  words.insert(words.end(), after_dashes.begin(), after_dashes.end());
  if (words.empty())
    throw CLI::RequiredError("-- PROGRAM");
  return words;
}

CLI::App* add_build(CLI::App& app, BuildArguments& arguments) {
  CLI::App* const command =
      app.add_subcommand("build", "Compile a file, and report on each of its kernels")
          ->footer("OpenCL build options follow: -- -D N=4 -I include");
  command->add_option("FILE", arguments.file, "OpenCL C or SPIR-V; - for standard input")
      ->required();
  command->add_option("--emit", arguments.emit, "A program binary, optimised LLVM IR or assembly")
      ->check(CLI::IsMember({"binary", "ir", "asm"}));
  command->add_option("-o,--output", arguments.output, "Where to write it; a binary by default");
  command->add_option("--target", arguments.target, "cpu (the default), or a GPU such as sm_90");
  command->add_option("--kernel", arguments.kernel, "Only this kernel");
  command->add_option("--local-size", arguments.local_size, "Compile for work-groups of X[,Y[,Z]]")
      ->delimiter(',')
      ->allow_extra_args(false);
  return command;
}

CLI::App* add_check(CLI::App& app, CheckArguments& arguments) {
  CLI::App* const command = add_launcher(
      app, "check", "Run a program, and find bad accesses, races and misuse of the API");
  command->add_option("--json", arguments.json, "Also write the faults to this file");
  command
      ->add_option("--suppress", arguments.suppression_files,
                   "Leave out the faults that this file lists")
      ->allow_extra_args(false);
  command->add_flag("--bounds", arguments.bounds_only,
                    "Check kernels only for bad addresses, which is faster");
  command
      ->add_option("--device", arguments.device, "cpu (the default), or gpu for bounds on the card")
      ->check(CLI::IsMember({"cpu", "gpu"}));
  command->add_flag("--break", arguments.stop, "Stop in gdb at a kernel's first fault");
  command->callback([&] {
    if (arguments.stop && arguments.device == "gpu")
      throw CLI::ValidationError(
          "--break cannot stop a kernel on the card: leave out --device gpu");
  });
  return command;
}

int dispatch(int argc, char** argv) {
  // What follows "--" belongs to a program or to the compiler, so the parser never sees it.
  char** const end = argv + argc;
  char** const dashes =
      std::find_if(argv, end, [](const char* word) { return std::strcmp(word, "--") == 0; });
  const Words rest(dashes == end ? end : dashes + 1, end);
  const auto program = [&](const CLI::App* launcher) {
    return program_of(*launcher, rest, dashes != end);
  };

  CLI::App app("Weft, an OpenCL platform for the CPU and NVIDIA GPUs", "weft");
  app.set_version_flag("--version", "Weft " WEFT_VERSION);
  app.require_subcommand(0, 1);

  bool json = false;
  CLI::App* const info_command =
      app.add_subcommand("info", "Describe the platform and its devices");
  info_command->add_flag("--json", json, "Print JSON");
  CLI::App* const run_command = add_launcher(app, "run", "Run a program with Weft as its platform");
  BuildArguments build_arguments{.options = rest};
  CLI::App* const build_command = add_build(app, build_arguments);
  std::string cache_action = "info";
  CLI::App* const cache_command = app.add_subcommand("cache", "Describe or empty the cache");
  cache_command->add_option("ACTION", cache_action)->check(CLI::IsMember({"info", "clear"}));
  CLI::App* const doctor_command =
      app.add_subcommand("doctor", "Find out why a platform or a device is missing");
  CheckArguments check_arguments;
  CLI::App* const check_command = add_check(app, check_arguments);
  CLI::App* const debug_command = add_launcher(app, "debug", "Debug a program's kernels in gdb");
  std::string trace_file = "weft-trace.json";
  CLI::App* const trace_command =
      add_launcher(app, "trace", "Run a program, and record a timeline of its OpenCL work");
  trace_command->add_option("-o,--output", trace_file, "The timeline; weft-trace.json by default");

  try {
    app.parse(static_cast<int>(dashes - argv), argv);
    if (*run_command)
      return run(program(run_command));
    if (*check_command)
      return check(check_arguments, program(check_command));
    if (*debug_command)
      return debug(program(debug_command));
    if (*trace_command)
      return trace(trace_file, program(trace_command));
    if (*build_command)
      return build(build_arguments);
    if (!rest.empty())
      throw CLI::ExtrasError(rest);
  } catch (const CLI::ParseError& error) {
    std::ostringstream help;
    const int status = app.exit(error, help);
    write_stream(stdout, help.str());
    return status == 0 ? 0 : usage_status;
  }
  if (*info_command)
    return info(json);
  if (*cache_command)
    return cache_action == "clear" ? cache_clear() : cache_info();
  if (*doctor_command)
    return doctor();
  std::fputs(app.help().c_str(), stderr);
  return usage_status;
}

} // namespace
} // namespace weft::cli

int main(int argc, char** argv) {
  weft::survive_failed_writes();
  int status = 0;
  try {
    status = weft::cli::dispatch(argc, argv);
    weft::cli::finish_streams();
    return status;
  } catch (const std::bad_alloc&) {
    std::fprintf(stderr, "weft: out of memory%s\n", weft::note_on_memory_limit().c_str());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "weft: %s\n", error.what());
  }
  return status != 0 ? status : 1;
}
