#include <signal.h>
#include <stdlib.h>

__attribute__((constructor)) static void load(void) {
#if defined(CRASH)
  raise(SIGSEGV);
#elif defined(EXIT)
  exit(0);
#endif
}
