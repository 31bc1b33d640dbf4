#pragma once

#include <cstdio>
#include <exception>

/// Runs an example, and turns its exceptions into a message and an exit status.
template <class Example>
int reporting_errors(const Example& example) {
  try {
    example();
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
