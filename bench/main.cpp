// Times Weft beside other OpenCL platforms, each measurement in a process of its own.
#include "report.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace weft::bench {
namespace {

namespace fs = std::filesystem;

struct Platform {
  std::string label;
  std::string vendors; ///< An .icd file, a folder of one, or a library
};

std::vector<Platform> list_platforms(const std::vector<std::string>& peers) {
  std::vector<Platform> platforms{
      {"weft", fs::canonical("/proc/self/exe").parent_path().parent_path() / "lib/libweft.so"}};
  for (const std::string& peer : peers) {
    const size_t equals = peer.find('=');
    if (equals == std::string::npos)
      throw std::runtime_error("a peer is written as NAME=PATH, unlike " + peer);
    platforms.push_back({peer.substr(0, equals), fs::canonical(peer.substr(equals + 1))});
  }
  std::error_code no_folder;
  if (peers.empty())
    for (const auto& entry : fs::directory_iterator("/etc/OpenCL/vendors", no_folder))
      if (entry.path().extension() == ".icd" && entry.path().stem() != "weft")
        platforms.push_back({entry.path().stem(), entry.path()});
  return platforms;
}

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
    const Measurement result = measure(workload, on_gpu);
    if ((result.platform == "Weft") != (platform.label == "weft"))
      throw std::runtime_error("the loader chose " + result.platform);
    dprintf(output, "%.17g %.17g %.17g %s\n", result.milliseconds, result.checksum,
            result.build_milliseconds, result.device.c_str());
  } catch (const std::exception& error) {
    fmt::print(stderr, "{} on {}: {}\n", workload.kernel, platform.label, error.what());
  }
  fs::remove_all(scratch);
  _exit(0);
}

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
  const bool answered =
      !(reply >> result.milliseconds >> result.checksum >> result.build_milliseconds >> std::ws)
           .fail() &&
      std::getline(reply, result.device);
  waitpid(child, nullptr, 0);
  return answered ? std::optional(result) : std::nullopt;
}

void print_builds(std::vector<Row> rows) {
  fmt::print("\nCold builds\n");
  for (Row& row : rows) {
    for (std::optional<Measurement>& result : row.results)
      if (result)
        result->milliseconds = result->build_milliseconds;
    print_row(row);
  }
  print_summary(rows);
}

int run(int argc, char** argv) {
  CLI::App app("Times Weft beside other OpenCL platforms.");
  std::vector<std::string> peers, only;
  std::string chart = "bench.svg";
  bool on_gpu = false;
  app.add_option("peers", peers,
                 "NAME=PATH of an .icd file, a folder of one, or a library; by default every "
                 "registered platform");
  app.add_option("--only", only, "Kernels or families to run")
      ->delimiter(',')
      ->allow_extra_args(false);
  app.add_option("--chart", chart, "Where the chart goes")->capture_default_str();
  app.add_flag("--gpu", on_gpu, "Use each platform's GPU, not its CPU");
  CLI11_PARSE(app, argc, argv);

  const std::vector<Platform> platforms = list_platforms(peers);
  std::vector<std::string> labels(platforms.size());
  std::ranges::transform(platforms, labels.begin(), &Platform::label);
  print_heading(labels);
  const auto measure_all = [&](const std::vector<Workload>& all) {
    std::vector<Row> rows;
    for (const Workload& workload : all) {
      if (!only.empty() &&
          std::ranges::count(only, workload.kernel) + std::ranges::count(only, workload.family) ==
              0)
        continue;
      Row& row = rows.emplace_back(Row{.workload = &workload});
      for (const Platform& platform : platforms)
        row.results.push_back(measure_in_child(platform, workload, on_gpu));
      print_row(row);
    }
    return rows;
  };
  const std::vector<Row> rows = measure_all(on_gpu ? card_workloads() : workloads());
  if (!rows.empty()) {
    print_summary(rows);
    print_builds(rows);
  }
  const std::vector<Row> routines = measure_all(on_gpu ? card_routines() : host_routines());
  if (rows.empty() && routines.empty())
    throw std::runtime_error("--only names no kernel or family");
  if (std::ranges::any_of(rows, [](const Row& row) { return row.ratio().has_value(); }) &&
      !(std::ofstream(chart) << draw_chart(rows, labels)))
    throw std::runtime_error("cannot write " + chart);
  return std::ranges::all_of(rows, &Row::is_confirmed) &&
                 std::ranges::all_of(routines, &Row::is_confirmed)
             ? 0
             : 1;
}

} // namespace
} // namespace weft::bench

int main(int argc, char** argv) {
  try {
    return weft::bench::run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "weft-bench: %s\n", error.what());
    return 2;
  }
}
