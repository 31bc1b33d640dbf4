// The driver that the wheel registers with PyOpenCL's loader. It stands for the libweft.so beside
// it, unless OCL_ICD_VENDORS has chosen a Weft already, as `weft run` does. That loader reads its
// own folder in either case, and would list Weft twice.
#include <dlfcn.h>
#include <stdlib.h>

typedef void* Lookup(const char* name);

static Lookup* find_platform(void) {
  if (getenv("OCL_ICD_VENDORS") != NULL && dlopen("libweft.so", RTLD_LAZY | RTLD_NOLOAD) != NULL)
    return NULL;
  void* const library = dlopen("$ORIGIN/libweft.so", RTLD_LAZY);
  return library != NULL ? (Lookup*)dlsym(library, "clGetExtensionFunctionAddress") : NULL;
}

/// A loader finds all else through this. It calls it from one thread, after it has opened every
/// driver.
void* clGetExtensionFunctionAddress(const char* name) {
  static Lookup* lookup = NULL;
  if (lookup == NULL)
    lookup = find_platform();
  return lookup != NULL ? lookup(name) : NULL;
}
