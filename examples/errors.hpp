#pragma once

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <system_error>

/// Runs an example, and turns its exceptions into a message and an exit status.
template <class Example>
int reporting_errors(const Example& example) {
#ifdef SIGXFSZ
  std::signal(SIGXFSZ, SIG_IGN); // A write past `ulimit -f` then fails like any other.
#endif
  try {
    example();
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
      throw std::system_error(errno, std::generic_category(), "Cannot write the output");
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
