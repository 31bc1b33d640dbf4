#pragma once

#include <stdexcept>
#include <string>

namespace weft {

/// A failure that reaches the application as an OpenCL error code, with a message naming the cause.
class Error : public std::runtime_error {
public:
  Error(int code, const std::string& message) : std::runtime_error(message), code_(code) {}

  int code() const { return code_; }

private:
  int code_;
};

} // namespace weft
