# For AArch64 Linux, with the libraries that make_sysroot.sh has put in CMAKE_SYSROOT.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER_TARGET aarch64-linux-gnu)
set(CMAKE_CXX_COMPILER_TARGET aarch64-linux-gnu)
foreach(kind INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)

# Each program names the sysroot's loader and libraries, since tests start them with a bare
# environment. Unlike a RUNPATH, an RPATH also serves the libraries that a program loads.
set(libraries "${CMAKE_SYSROOT}/lib/aarch64-linux-gnu:${CMAKE_SYSROOT}/usr/lib/aarch64-linux-gnu")
set(CMAKE_EXE_LINKER_FLAGS_INIT "-fuse-ld=lld -Wl,--disable-new-dtags \"-Wl,-rpath,${libraries}\" \
\"-Wl,--dynamic-linker,${CMAKE_SYSROOT}/lib/ld-linux-aarch64.so.1\"")
