// What a private copy of GCC's unwinder needs, in a process that may have another.
#include <dlfcn.h>
#include <link.h>
#include <stdbool.h>
#include <stddef.h>
#include <unwind.h>

struct Search {
  ElfW(Addr) address;
  void* frames;
};

static int search_object(struct dl_phdr_info* object, size_t size, void* data) {
  (void)size;
  struct Search* const search = data;
  bool holds_address = false;
  search->frames = NULL;
  for (int i = 0; i < object->dlpi_phnum; ++i) {
    const ElfW(Phdr)* const segment = &object->dlpi_phdr[i];
    const ElfW(Addr) start = object->dlpi_addr + segment->p_vaddr;
    if (segment->p_type == PT_LOAD && search->address - start < segment->p_memsz)
      holds_address = true;
    else if (segment->p_type == PT_GNU_EH_FRAME)
      search->frames = (void*)start;
  }
  return holds_address;
}

/// Stands in for the function of glibc 2.35, and gives the one field that the unwinder reads.
int _dl_find_object(void* address, struct dl_find_object* result) {
  struct Search search = {(ElfW(Addr))address, NULL};
  if (dl_iterate_phdr(search_object, &search) == 0)
    return -1;
  *result = (struct dl_find_object){.dlfo_eh_frame = search.frames};
  return 0;
}

static _Unwind_Reason_Code stop(struct _Unwind_Context* context, void* data) {
  (void)context;
  (void)data;
  return _URC_END_OF_STACK;
}

/// The unwinder learns the sizes of registers in its first walk. Without them it aborts when the
/// application's copy starts the walk, as for an exception from a callback.
__attribute__((constructor)) static void prepare_unwinder(void) {
  _Unwind_Backtrace(stop, NULL);
}
