#pragma once

#include <stdexcept>
#include <string>

namespace weft {

/// A failure that reaches the application as an OpenCL error code, with a message naming the cause.
class Error : public std::runtime_error {
public:
  Error(int code, const std::string& message) : std::runtime_error(message), code_(code) {}

  /// For a name that another platform may know, and that an application may try for that reason.
  static Error unknown(int code, const std::string& message) {
    Error error(code, message);
    error.answers_probe_ = true;
    return error;
  }

  int code() const { return code_; }
  bool answers_probe() const { return answers_probe_; }

private:
  int code_;
  bool answers_probe_ = false;
};

} // namespace weft
