// The offline compiler. It needs no device, so it makes code for a GPU on a machine without one.
#include "artifact/binary.hpp"
#include "artifact/channel.hpp"
#include "artifact/cpu_target.hpp"
#include "artifact/ptx_target.hpp"
#include "cli/commands.hpp"
#include "cli/streams.hpp"
#include "cli/text.hpp"
#include "runtime/code/build/builder.hpp"
#include "support/digest.hpp"
#include "support/os/files.hpp"
#include "support/os/output_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>
#include <utility>

namespace weft::cli {
namespace {

namespace fs = std::filesystem;

Target parse_target(const std::string& name) {
  if (name == "cpu")
    return host_cpu_target();
  unsigned sm = 0;
  const char* const end = name.data() + name.size();
  if (name.starts_with("sm_") && std::from_chars(name.data() + 3, end, sm).ptr == end &&
      sm >= oldest_sm)
    return ptx_target(sm);
  throw std::runtime_error(
      fmt::format("--target accepts cpu, or sm_{} and later, but not '{}'", oldest_sm, name));
}

std::array<uint32_t, 3> parse_local_size(const std::vector<uint32_t>& sizes) {
  if (sizes.empty())
    return {};
  std::array<uint32_t, 3> result{1, 1, 1};
  uint64_t items = sizes.size() <= result.size() ? 1 : 0;
  for (size_t i = 0; i < sizes.size() && items != 0 && items <= max_work_group_size; ++i) {
    result[i] = sizes[i];
    items *= sizes[i];
  }
  if (items == 0 || items > max_work_group_size)
    throw std::runtime_error(
        fmt::format("--local-size accepts up to three numbers whose product is from 1 to {}",
                    max_work_group_size));
  return result;
}

/// The string that clBuildProgram would split into these words.
std::string join_options(const Words& words) {
  std::string joined;
  for (const std::string& word : words) {
    joined += joined.empty() ? "" : " ";
    if (!word.empty() && word.find_first_of(" \t\r\n\"'\\") == std::string::npos) {
      joined += word;
      continue;
    }
    joined += '"';
    for (const char c : word)
      joined += c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
    joined += '"';
  }
  return joined;
}

Bytes read_source(const std::string& file) {
  try {
    return file == "-" ? read_all(standard_input, max_source_size)
                       : read_file(file, max_source_size);
  } catch (const std::system_error& error) {
    if (error.code() != std::errc::file_too_large)
      throw;
    throw std::runtime_error(
        fmt::format("'{}' is larger than the limit of {}", file, size_text(max_source_size)));
  }
}

BuildRequest make_request(const BuildArguments& arguments) {
  BuildRequest request{.target = parse_target(arguments.target),
                       .options = join_options(arguments.options),
                       .directory = fs::current_path(),
                       .source = read_source(arguments.file)};
  if (arguments.file != "-")
    request.source_name = arguments.file;
  if (request.source.starts_with("\x03\x02\x23\x07") ||
      request.source.starts_with("\x07\x23\x02\x03")) {
    request.input = BuildRequest::Input::spirv;
  } else if (is_binary(request.source)) {
    request.input = BuildRequest::Input::modules;
    request.modules = {read_binary(std::exchange(request.source, {})).module};
  }
  return request;
}

std::vector<KernelInfo> select_kernels(const ProgramInfo& program, const std::string& name) {
  if (name.empty())
    return program.kernels;
  std::string names;
  for (const KernelInfo& kernel : program.kernels) {
    if (kernel.name == name)
      return {kernel};
    names += " " + kernel.name;
  }
  throw std::runtime_error(fmt::format("there is no kernel '{}'; the file has:{}", name,
                                       names.empty() ? " none" : names));
}

/// What most launches show, so that the report describes the code that usually runs.
Variant usual_variant(const KernelInfo& kernel, const std::array<uint32_t, 3>& local_size) {
  return {.local_size =
              kernel.required_local_size[0] != 0 ? kernel.required_local_size : local_size,
          .facts = usual_facts(Share::most)};
}

void print_log(const std::string& log) {
  print_error("{}{}", log, log.empty() || log.ends_with('\n') ? "" : "\n");
}

const char* remark_text(Remark::Kind kind) {
  switch (kind) {
  case Remark::Kind::gather:
    return "gather";
  case Remark::Kind::scatter:
    return "scatter";
  case Remark::Kind::own_vectors:
    return "no lanes: its own vectors fill the registers";
  case Remark::Kind::own_loop:
    return "no lanes: each work-item's loop is vectorised instead";
  case Remark::Kind::few_items:
    return "no lanes: a row of its work-group has too few work-items";
  case Remark::Kind::scalar_is_faster:
    return "no lanes: scalar code is expected to be faster";
  }
  return "";
}

std::string report(const Target& target, const KernelInfo& kernel, const KernelCode& code) {
  std::string text = fmt::format("kernel {} ({})\n", kernel.name, target.processor);
  if (target.kind == Target::Kind::cpu)
    text +=
        fmt::format("  width           {}\n", count_text(code.width, "work-item", "work-items"));
  text += fmt::format("  local memory    {}\n", size_text(kernel.local_memory));
  text += fmt::format("  private memory  {}\n", size_text(kernel.private_memory));
  for (const Remark& remark : std::set(code.remarks.begin(), code.remarks.end()))
    text += remark.line == 0
                ? fmt::format("  {}\n", remark_text(remark.kind))
                : fmt::format("  {}:{}: {}\n", remark.file, remark.line, remark_text(remark.kind));
  return text;
}

} // namespace

int build(const BuildArguments& arguments) {
  const std::string emit =
      arguments.emit.empty() && !arguments.output.empty() ? "binary" : arguments.emit;
  const bool to_stdout = !emit.empty() && (arguments.output.empty() || arguments.output == "-");
  if (to_stdout && emit == "binary" && is_terminal(standard_output))
    throw std::runtime_error("a binary is not written to a terminal; name a file with -o");
  if (std::error_code ignored; fs::equivalent(arguments.file, arguments.output, ignored))
    throw std::runtime_error(fmt::format("-o would overwrite the source '{}'", arguments.file));
  const std::array<uint32_t, 3> local_size = parse_local_size(arguments.local_size);

  const BuildRequest request = make_request(arguments);
  const BuildReply reply = build_module(request);
  print_log(reply.log);
  if (reply.status != BuildReply::Status::success)
    return 1;
  if (reply.info.kernels.empty())
    print_error("weft: '{}' has no kernel\n", arguments.file);

  const std::string module_digest = digest(reply.module);
  Bytes emitted;
  for (const KernelInfo& kernel : select_kernels(reply.info, arguments.kernel)) {
    const KernelCode code = generate_code({.target = request.target,
                                           .kernel = kernel.name,
                                           .variant = usual_variant(kernel, local_size),
                                           .listings = true,
                                           .module_digest = module_digest},
                                          reply.module);
    print_log(code.log);
    if (!code.success)
      return 1;
    write_stream(to_stdout ? stderr : stdout, report(request.target, kernel, code));
    emitted += emit == "ir" ? code.ir : code.assembly;
  }
  if (emit == "binary")
    emitted =
        write_binary({.module = reply.module,
                      .source = request.input == BuildRequest::Input::source ? request.source : "",
                      .options = request.options});

  if (to_stdout)
    write_stream(stdout, emitted);
  else if (!emit.empty())
    OutputFile(arguments.output).write(emitted);
  return 0;
}

} // namespace weft::cli
