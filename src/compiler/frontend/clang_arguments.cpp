#include "compiler/frontend/clang_arguments.hpp"

#include "artifact/language.hpp"
#include "compiler/frontend/source_files.hpp"

#include <llvm/ADT/STLExtras.h>

namespace weft::compiler {

using namespace llvm;

namespace {

using Arguments = std::vector<std::string>;

void add(Arguments& arguments, std::initializer_list<std::string> more) {
  arguments.insert(arguments.end(), more);
}

/// An extension, or a feature that says how much of one there is.
bool belongs_to_extension(StringRef name) {
  return name.starts_with("cl_") || name.starts_with("__opencl_c_ext_") ||
         name.starts_with("__opencl_c_integer_dot_product_");
}

void add_language(Arguments& arguments, const Target& target, const BuildOptions& options,
                  BuiltinSource builtins) {
  const StringRef standard = options.standard;
  const bool has_all_extensions = builtins != BuiltinSource::header_of_own_version;
  std::string enabled = "-cl-ext=-all";
  for (const std::string& name : target.language) {
    // These alone would bring the sub-group functions into OpenCL C 1.2.
    if (!has_all_extensions && name.starts_with("cl_intel_subgroup"))
      continue;
    enabled += ",+" + name;
    // Clang defines only the names that it knows, and those only from some version on.
    if (!standard.starts_with("CL1") || (has_all_extensions && belongs_to_extension(name)))
      add(arguments, {"-D", name + "=1"});
  }
  std::vector<std::string> only_macros = host_extensions();
  if (target.kind == Target::Kind::ptx)
    append_range(only_macros, nvidia_extensions());
  for (const std::string& name : only_macros)
    add(arguments, {"-D", name + "=1"});
  // Clang 22 ends at OpenCL C 3.0, from which 3.1 differs only in what it requires.
  add(arguments, {enabled, "-cl-std=" + (standard == "CL3.1" ? "CL3.0" : options.standard),
                  "-DCL_VERSION_3_1=310",
                  "-D__OPENCL_VERSION__=" + std::to_string(target.opencl_version), "-D__WEFT__=1"});
  if (standard == "CL3.1")
    add(arguments, {"-U__OPENCL_C_VERSION__", "-D__OPENCL_C_VERSION__=310"});
  // Clang defines __IMAGE_SUPPORT__ for every SPIR target.
  if (!is_contained(target.language, "__opencl_c_images"))
    add(arguments, {"-U__IMAGE_SUPPORT__"});
  else if (builtins == BuiltinSource::header) // It guards Intel's functions of images by this.
    add(arguments, {"-D__opencl_c_images=1"});
  if (options.uniform_groups || standard.starts_with("CL1"))
    add(arguments, {"-cl-uniform-work-group-size"});
}

/// What OpenCL C and C share.
Arguments common_arguments(const BuildRequest& request, const BuildOptions& options) {
  Arguments arguments{"-triple", "spir64-unknown-unknown", "-nostdsysteminc", "-nobuiltininc"};
  // -O2 gives lifetimes; no pass runs.
  add(arguments, {"-O2", "-disable-llvm-passes", "-ffp-contract=on", "-fgnu-keywords"});
  // Kernels pun types and pass values that they never set, and other platforms let them.
  add(arguments, {"-relaxed-aliasing", "-no-enable-noundef-analysis", "-fno-strict-return",
                  "-Wno-error=incompatible-pointer-types", "-Wno-error=int-conversion",
                  "-Wno-error=implicit-int", "-Wno-invalid-source-encoding",
                  "-Wno-unsafe-buffer-usage", "-ferror-limit", "50", "-fbracket-depth", "2048"});
  add(arguments,
      {options.code.debug != 0 ? "-debug-info-kind=standalone"
                               : "-debug-info-kind=line-tables-only",
       "-dwarf-version=4",
       // The module must not depend on the directory unless a debugger is to find the source.
       "-fdebug-compilation-dir=" + (options.code.debug != 0 ? request.directory : ".")});
  return arguments;
}

} // namespace

Arguments clang_arguments(const BuildRequest& request, const BuildOptions& options,
                          BuiltinSource builtins) {
  Arguments arguments = common_arguments(request, options);
  add(arguments, {"-x", options.standard.starts_with("CLC++") ? "clcpp" : "cl",
                  "-finclude-default-header", "-internal-isystem", builtin_header_folder,
                  "-cl-kernel-arg-info", "-main-file-name", request.source_name});
  if (builtins == BuiltinSource::table)
    add(arguments, {"-fdeclare-opencl-builtins"});
  add_language(arguments, request.target, options, builtins);
  // The request's own headers lie in the working directory, and come before the options' folders.
  if (!request.headers.empty())
    add(arguments, {"-I", "."});
  append_range(arguments, options.clang);
  add(arguments, {"-I", "."});
  return arguments;
}

Arguments c_arguments(const BuildRequest& request, const BuildOptions& options) {
  Arguments arguments = common_arguments(request, options);
  add(arguments, {"-x", "c", "-std=gnu17", "-ffreestanding", "-fgnuc-version=4.2.1",
                  "-internal-isystem", c_header_folder, "-D__WEFT__=1"});
  copy_if(options.clang, std::back_inserter(arguments),
          [](StringRef word) { return !word.starts_with("-cl-"); });
  return arguments;
}

} // namespace weft::compiler
