// The subcommands. Each returns the exit status, or throws std::exception with a message.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace weft::cli {

using Words = std::vector<std::string>;

struct BuildArguments {
  std::string file;
  std::string emit; ///< "binary", "ir", "asm", or empty for the report alone
  std::string output;
  std::string target = "cpu";
  std::string kernel; ///< Empty for all
  std::vector<uint32_t> local_size;
  Words options;
};

struct CheckArguments {
  std::string json;
  Words suppression_files;
  std::string device = "cpu";
  bool bounds_only = false;
  bool stop = false; ///< In gdb, at each new fault
};

int info(bool json);
int run(const Words& program);
int build(const BuildArguments& arguments);
int cache_info();
int cache_clear();
int check(const CheckArguments& arguments, const Words& program);
int debug(const Words& program);
int doctor();
int trace(const std::string& output, const Words& program);

} // namespace weft::cli
