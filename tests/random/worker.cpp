#include "worker.hpp"

#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>
#include <utility>

namespace weft::random {
namespace {

constexpr int patience_ms = 60'000;

} // namespace

Worker::Worker(const std::function<void(const Say&)>& work) {
  std::array<int, 2> ends{};
  std::fflush(nullptr);
  process_ = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (process_ < 0)
    throw std::system_error(errno, std::generic_category(), "cannot start a worker");
  if (process_ == 0) {
    const Say say = [&](const std::string& text) { dprintf(ends[1], "%s%c", text.c_str(), 0); };
    try {
      work(say);
    } catch (const std::exception& error) {
      say(error.what());
    }
    _exit(0);
  }
  close(ends[1]);
  pipe_ = ends[0];
}

Worker::~Worker() {
  close(pipe_);
  stop();
}

void Worker::stop() {
  if (process_ != 0 && kill(process_, SIGKILL) == 0)
    waitpid(std::exchange(process_, 0), nullptr, 0);
}

std::string Worker::listen() {
  std::string text;
  pollfd wanted{.fd = pipe_, .events = POLLIN};
  bool is_awake = true;
  for (char next = 0; (is_awake = poll(&wanted, 1, patience_ms) > 0) && read(pipe_, &next, 1) == 1;
       text += next)
    if (next == 0)
      return text;
  if (!is_awake)
    kill(process_, SIGKILL);
  int status = 0;
  waitpid(std::exchange(process_, 0), &status, 0);
  return !is_awake ? "it does not finish"
                   : std::string("it ends the process: ") +
                         (WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "exit");
}

} // namespace weft::random
