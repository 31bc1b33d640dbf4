// Files that are part of the compiler's executable, so that it needs none at run time.
#pragma once

extern "C" {

/// Each is a LibraryArchive.
extern const char weft_common_library[];
extern const char weft_ptx_library[];

/// The texts of Clang's opencl-c-base.h and opencl-c.h.
extern const char weft_base_header[];
extern const char weft_full_header[];

/// The headers that C files may include: names and texts in turn, up to an empty name.
extern const char weft_c_headers[];
}
