// `weft check` and `weft debug`.
#include "artifact/finding_text.hpp"
#include "cli/commands.hpp"
#include "cli/launch.hpp"
#include "cli/raw_record.hpp"
#include "cli/streams.hpp"
#include "cli/suppressions.hpp"
#include "cli/text.hpp"
#include "support/os/files.hpp"
#include "support/os/output_file.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>

namespace weft::cli {
namespace {

using Json = nlohmann::ordered_json;

/// PyOpenCL would otherwise load binaries that it made without source, names or variables.
void make_programs_build_from_source() {
  set_variable("PYOPENCL_NO_CACHE", "1");
}

Words under_gdb(const Words& commands, const Words& program) {
  Words words{
      "gdb", "--quiet", "-iex", "set breakpoint pending on", "-iex", "set print thread-events off"};
  for (const std::string& command : commands)
    words.insert(words.end(), {"-ex", command});
  words.emplace_back("--args");
  words.insert(words.end(), program.begin(), program.end());
  return words;
}

/// In the order in which they were first found.
std::vector<Finding> distinct(std::vector<Finding> findings) {
  std::vector<Finding> result;
  std::map<std::pair<Finding::Kind, std::string>, size_t> positions;
  for (Finding& finding : findings) {
    const auto [position, is_new] =
        positions.insert({{finding.kind, finding.identity}, result.size()});
    if (is_new)
      result.push_back(std::move(finding));
    else
      result[position->second].count += finding.count;
  }
  return result;
}

Json to_json(const Culprit& culprit) {
  Json json = {{"action", culprit.action}};
  json.update(culprit.command.empty()
                  ? Json{{"global_id", culprit.global_id},
                         {"local_id", culprit.local_id},
                         {"group_id", culprit.group_id}}
                  : Json{{"name", culprit.command}, {"position", culprit.position}});
  json.update({{"file", culprit.file}, {"line", culprit.line}, {"source", source_text(culprit)}});
  return json;
}

Json to_json(const Finding& finding) {
  Json json = {
      {"kind", kind_name(finding.kind)}, {"count", finding.count}, {"message", finding.message}};
  if (!finding.kernel.empty())
    json["kernel"] = finding.kernel;
  if (const std::optional<Extent>& extent = finding.extent)
    json["memory"] = {{"space", space_name(extent->space)},
                      {"name", extent->name},
                      {"offset", extent->offset},
                      {"size", extent->size},
                      {"object_size", extent->object_size}};
  for (const Culprit& culprit : finding.culprits)
    json[culprit.command.empty() ? "work_items" : "commands"].push_back(to_json(culprit));
  return json;
}

std::vector<Finding> findings_in(const RawRecord& record, int status) {
  std::vector<Finding> findings;
  for (const std::filesystem::path& path : record.paths())
    std::ranges::move(read_findings(read_file(path)), std::back_inserter(findings));
  // A program that gives up does not tidy up, and its leaks would bury the cause.
  if (status != 0)
    std::erase_if(findings, [](const Finding& found) { return found.kind == Finding::Kind::leak; });
  return distinct(std::move(findings));
}

void print_verdict(size_t faults, size_t suppressed, const RawRecord& record, bool on_card) {
  const std::string note = suppressed == 0 ? "" : fmt::format(", and {} suppressed", suppressed);
  if (faults != 0)
    print_error("\nweft check: {} found{}\n", count_text(faults, "fault", "faults"), note);
  if (!record.is_whole())
    print_error("weft check: the report is not complete, since records were lost\n");
  else if (faults == 0 && record.was_used())
    print_error("weft check: no fault found{}\n", note);
  else if (faults == 0)
    print_error("weft check: nothing was checked, since the program did not use Weft{}\n",
                on_card ? " on a GPU" : "");
}

} // namespace

int debug(const Words& program) {
  select_weft();
  make_programs_build_from_source();
  set_variable("WEFT_DEBUG", "1");
  return replace_with(under_gdb({}, program));
}

int check(const CheckArguments& arguments, const Words& program) {
  select_weft();
  make_programs_build_from_source();
  std::vector<Suppression> rules;
  for (const std::string& path : arguments.suppression_files)
    std::ranges::move(read_suppressions(path), std::back_inserter(rules));
  std::optional<OutputFile> json_file;
  if (!arguments.json.empty())
    json_file.emplace(arguments.json);
  const RawRecord record("WEFT_CHECK");
  set_variable("WEFT_DEBUG", arguments.stop ? "1" : "0");
  set_variable("WEFT_CHECK_DEVICE", arguments.device);
  set_variable("WEFT_CHECK_BOUNDS", arguments.bounds_only ? "1" : "0");

  const int status = run_to_end(arguments.stop ? under_gdb({"run"}, program) : program);
  Json faults = Json::array(), suppressed = Json::array();
  for (const Finding& finding : findings_in(record, status)) {
    const auto rule =
        std::ranges::find_if(rules, [&](const Suppression& each) { return each.matches(finding); });
    if (rule == rules.end())
      print_error("\n{}", finding_text(finding));
    Json& added = (rule == rules.end() ? faults : suppressed).emplace_back(to_json(finding));
    if (rule != rules.end())
      added["rule"] = rule->origin;
  }
  print_verdict(faults.size(), suppressed.size(), record, arguments.device == "gpu");

  if (json_file) {
    const Json whole = {{"exit_status", status},
                        {"used_weft", record.was_used()},
                        {"complete", record.is_whole()},
                        {"faults", faults},
                        {"suppressed", suppressed}};
    json_file->write(whole.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
  }
  return status != 0 ? status : faults.empty() && record.is_whole() ? 0 : 1;
}

} // namespace weft::cli
