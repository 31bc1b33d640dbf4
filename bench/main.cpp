// Times Weft beside other OpenCL platforms, each measurement in a process of its own.
#include "checker.hpp"
#include "report.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <filesystem>
#include <fstream>

namespace weft::bench {
namespace {

namespace fs = std::filesystem;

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
  bool on_gpu = false, checker = false;
  app.add_option("peers", peers,
                 "NAME=PATH of an .icd file, a folder of one, or a library; by default every "
                 "registered platform");
  app.add_option("--only", only, "Kernels or families to run")
      ->delimiter(',')
      ->allow_extra_args(false);
  app.add_option("--chart", chart, "Where the chart goes")->capture_default_str();
  app.add_flag("--gpu", on_gpu, "Use each platform's GPU, not its CPU");
  app.add_flag("--checker", checker, "Time `weft check` beside a plain run, and no peer");
  CLI11_PARSE(app, argc, argv);

  const std::vector<Platform> platforms = list_platforms(peers);
  const auto chosen = [&](const std::vector<Workload>& all) {
    std::vector<const Workload*> found;
    for (const Workload& workload : all)
      if (only.empty() ||
          std::ranges::count(only, workload.kernel) + std::ranges::count(only, workload.family) !=
              0)
        found.push_back(&workload);
    return found;
  };
  const std::vector<Workload> all_kernels = on_gpu ? card_workloads() : workloads(),
                              all_routines = on_gpu ? card_routines() : host_routines();
  const std::vector<const Workload*> kernels = chosen(all_kernels);
  if (kernels.empty() && (checker || chosen(all_routines).empty()))
    throw std::runtime_error("--only names no kernel or family");
  if (checker)
    return compare_checker(platforms.front(), kernels, on_gpu) ? 0 : 1;

  std::vector<std::string> labels(platforms.size());
  std::ranges::transform(platforms, labels.begin(), &Platform::label);
  print_heading(labels);
  const auto measure_all = [&](const std::vector<const Workload*>& all) {
    std::vector<Row> rows;
    for (const Workload* workload : all) {
      Row& row = rows.emplace_back(Row{.workload = workload});
      for (const Platform& platform : platforms)
        row.results.push_back(measure_in_child(platform, *workload, on_gpu));
      print_row(row);
    }
    return rows;
  };
  const std::vector<Row> rows = measure_all(kernels);
  if (!rows.empty()) {
    print_summary(rows);
    print_builds(rows);
  }
  const std::vector<Row> routines = measure_all(chosen(all_routines));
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
