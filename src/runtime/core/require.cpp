#include "runtime/core/require.hpp"

#include "runtime/core/opencl.hpp"
#include "support/os/limits.hpp"

namespace weft {
namespace {

// Made in advance, since copying an Error needs no memory but making one does.
const Error* const out_of_memory = new Error(CL_OUT_OF_HOST_MEMORY, "the host is out of memory");

} // namespace

void throw_error(int code, fmt::string_view format, fmt::format_args arguments) {
  throw Error(code, fmt::vformat(format, arguments));
}

Error current_error() noexcept {
  try {
    try {
      throw;
    } catch (const Error& error) {
      return error;
    } catch (const std::bad_alloc&) {
      return {out_of_memory->code(), out_of_memory->what() + note_on_memory_limit()};
    } catch (const std::exception& error) {
      return {CL_OUT_OF_RESOURCES, error.what()};
    }
  } catch (const std::bad_alloc&) {
    return *out_of_memory;
  } catch (...) {
    return {CL_OUT_OF_RESOURCES, "a callback threw an exception"};
  }
}

} // namespace weft
