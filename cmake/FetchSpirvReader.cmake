# Run by the build: puts Khronos's SPIR-V reader at LIBRARY and its licence at LICENCE.
# Debian's newest release of it is for LLVM 15, so it comes from conda-forge's package.
include("${CMAKE_CURRENT_LIST_DIR}/CondaPackage.cmake")

set(scratch "${CMAKE_CURRENT_BINARY_DIR}/spirv-reader")
weft_unpack_conda_package(linux-64/libllvmspirv22-22.1.6-h7ef34fa_0
  92cf9b37f7e779c5104d70bdea96c083d856a3eb59a55ad08779b777ee66cc2b "${scratch}" OPTIONAL)
if(NOT EXISTS "${scratch}")
  message(WARNING "Without that reader, Weft will not take SPIR-V")
  return()
endif()

cmake_path(GET LIBRARY FILENAME name)
cmake_path(GET LIBRARY PARENT_PATH folder)
file(MAKE_DIRECTORY "${folder}")
file(RENAME "${scratch}/info/licenses/LICENSE.TXT" "${LICENCE}")
file(RENAME "${scratch}/lib/${name}" "${LIBRARY}")
file(TOUCH "${LIBRARY}")
file(REMOVE_RECURSE "${scratch}")
