// What objects that were compiled for a newer glibc use, and release 2.28 lacks. These are private
// to each program, and the linker refuses a program that needs more.
#include <dirent.h>
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/// The C++ library then always counts references atomically.
char __libc_single_threaded = 0;

/// As the C++ library does it on such systems: a step of the wall clock can stretch one wait.
int pthread_cond_clockwait(pthread_cond_t* condition, pthread_mutex_t* mutex, clockid_t clock,
                           const struct timespec* deadline) {
  const long second = 1000000000;
  struct timespec now;
  struct timespec end;
  if (clock_gettime(clock, &now) != 0 || clock_gettime(CLOCK_REALTIME, &end) != 0)
    return EINVAL;
  const long nanoseconds = second + end.tv_nsec + deadline->tv_nsec - now.tv_nsec;
  end.tv_sec += deadline->tv_sec - now.tv_sec + nanoseconds / second - 1;
  end.tv_nsec = nanoseconds % second;
  return pthread_cond_timedwait(condition, mutex, &end);
}

/// LLVM names temporary files with it.
uint32_t arc4random(void) {
  uint32_t value = 0;
  if (getentropy(&value, sizeof value) != 0)
    abort();
  return value;
}

/// Only LLVM's timers ask, for a column that they leave out if it is zero.
struct mallinfo2 mallinfo2(void) {
  return (struct mallinfo2){0};
}

pid_t gettid(void) {
  return (pid_t)syscall(SYS_gettid);
}

void closefrom(int first) {
  DIR* const folder = opendir("/proc/self/fd");
  if (folder == NULL)
    return;
  for (const struct dirent* entry; (entry = readdir(folder)) != NULL;) {
    const int descriptor = (int)strtol(entry->d_name, NULL, 10);
    if (descriptor >= first && descriptor != dirfd(folder))
      close(descriptor);
  }
  closedir(folder);
}

// Signal handlers call the next two, so they read these tables, which later headers do not declare.
extern const char* const sys_errlist[];
extern const char* const sys_siglist[];
extern const int sys_nerr;

const char* strerrordesc_np(int error) {
  return error >= 0 && error < sys_nerr ? sys_errlist[error] : NULL;
}

const char* sigdescr_np(int number) {
  return number >= 0 && number < NSIG ? sys_siglist[number] : NULL;
}
