// Runs random kernels on Weft and compares their results with the host's. See docs/testing.md.
#include "evaluate.hpp"
#include "generate.hpp"
#include "plants.hpp"
#include "print.hpp"
#include "reduce.hpp"
#include "runner.hpp"
#include "spirv.hpp"
#include "worker.hpp"

#include <CLI/CLI.hpp>
#include <chrono>
#include <fmt/format.h>

namespace weft::random {
namespace {

constexpr int skipped_status = 77;

struct Request {
  std::string way;
  std::pair<uint32_t, uint32_t> seeds{1, 1};
  unsigned most_failures = 1;
  unsigned seconds = UINT_MAX;
  bool unverified = false;
  bool whole = false;
  bool prints = false;
};

class Campaign {
public:
  Campaign(const Way& way, const Request& request)
      : way_(way), request_(request), wishes_(way.wishes) {}

  int run() {
    const std::string size = Worker([&](const Worker::Say& say) {
                               say(std::to_string(Runner(way_).sub_group_size()));
                             }).listen();
    wishes_.sub_group_size = std::strtoul(size.c_str(), nullptr, 10);
    if (wishes_.sub_group_size == 0) {
      fmt::print("cannot run a kernel {}: {}\n", way_.description, size);
      return 1;
    }
    const auto [first, last] = request_.seeds;
    uint32_t seed = first;
    unsigned failures = 0, left_out = 0;
    for (; request_.prints && seed <= last; ++seed)
      fmt::print("{}\n", report_of(program_for(seed)));
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(request_.seconds);
    const auto goes_on = [&] {
      return seed <= last && std::chrono::steady_clock::now() < deadline;
    };
    while (goes_on() && failures < request_.most_failures) {
      std::string failure;
      Worker worker([&](const Worker::Say& say) {
        const Runner runner(way_);
        for (uint32_t next = seed; next <= last; ++next)
          say(runner.compare(program_for(next)));
      });
      for (; goes_on() && failure.empty(); ++seed)
        failure = worker.listen();
      if (failure.empty()) {
        if (seed > last)
          worker.listen(); // Lets it clean up.
        break;
      }
      worker.stop();
      if (const std::string excuse = fault_of_clang(program_for(seed - 1)); !excuse.empty()) {
        fmt::print("{}: seed {} is left out. {}\n", way_.name, seed - 1, excuse);
        ++left_out;
        continue;
      }
      ++failures;
      report(seed - 1, failure);
    }
    if (request_.prints)
      return 0;
    const unsigned agreeing = seed - first - failures - left_out;
    fmt::print("{}: seeds {} to {}: {} agree, {} fail{}\n", way_.name, first, seed - 1, agreeing,
               failures, left_out == 0 ? "" : fmt::format(", {} left out", left_out));
    return failures == 0 && agreeing > 0 ? 0 : 1;
  }

private:
  Program program_for(uint32_t seed) const {
    Program program = generate(seed, wishes_);
    program.options += " " + way_.options[seed % way_.options.size()];
    if (way_.through_spirv)
      program.spirv_level = seed % 2 == 0 ? "-O0" : "-O2";
    if (way_.plants_faults)
      plant_fault(program);
    else if (!request_.unverified)
      program.options += " -cl-weft-verify-facts";
    return program;
  }

  std::string failure_of(const Program& program) const {
    try {
      for (const Launch& launch : program.launches) {
        evaluate(program, launch);
        planted_verdict(program, launch);
      }
    } catch (const Undefined&) {
      return "";
    }
    return Worker([&](const Worker::Say& say) {
             const std::string failure = Runner(way_).compare(program);
             say(failure);
           })
        .listen();
  }

  void report(uint32_t seed, std::string failure) const {
    fmt::print("{}: seed {} fails: {}\n", way_.name, seed, failure);
    if (request_.whole)
      return;
    const auto kind_of = [](const std::string& text) {
      std::string kind = text.substr(0, text.find('\n'));
      std::erase_if(kind, [](char letter) { return std::isdigit(letter) != 0; });
      return kind;
    };
    const Program small = reduce(program_for(seed), [&](const Program& candidate) {
      const std::string own = failure_of(candidate);
      if (kind_of(own) != kind_of(failure) || !fault_of_clang(candidate).empty())
        return false;
      failure = own;
      return true;
    });
    fmt::print("reduced: {}\n{}\n", failure, report_of(small));
  }

  const Way& way_;
  const Request& request_;
  Wishes wishes_;
};

int run(int argc, char** argv) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  Request request;
  std::vector<std::string> names;
  std::string help = "ways:";
  for (const Way& way : ways()) {
    names.push_back(way.name);
    help += fmt::format("\n  {:19}{}", way.name, way.description);
  }
  CLI::App app("Compares random kernels on Weft with their evaluation on the host.");
  app.footer(help);
  app.add_option("way", request.way)->required()->check(CLI::IsMember(names));
  app.add_option("seeds", request.seeds, "The first and the last")->required();
  app.add_option("--failures", request.most_failures, "Stop after this many");
  app.add_option("--seconds", request.seconds, "Start no kernel after this long");
  app.add_flag("--unverified", request.unverified, "Build without -cl-weft-verify-facts");
  app.add_flag("--no-reduce", request.whole, "Only name the seeds that fail");
  app.add_flag("--print", request.prints, "Print the kernels, and run none");
  CLI11_PARSE(app, argc, argv);

  const Way& way = *std::ranges::find(ways(), request.way, &Way::name);
  const char* const device = std::getenv("WEFT_TEST_DEVICE");
  if (way.device == Way::card && (!device || std::string_view(device) != "gpu")) {
    fmt::print("skipped: this needs a card, and WEFT_TEST_DEVICE=gpu\n");
    return skipped_status;
  }
  return Campaign(way, request).run();
}

} // namespace
} // namespace weft::random

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape)
  return weft::random::run(argc, argv);
}
