# The target weft-spirv-reader, which puts Khronos's SPIR-V reader beside the compiler.
set(default_reader "")
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  set(default_reader NONE) # The download is for x86-64.
endif()
set(WEFT_SPIRV_READER "${default_reader}" CACHE FILEPATH
    "The system's libLLVMSPIRVLib.so.22.1, to use instead of a download; NONE to do without SPIR-V")
include("${CMAKE_CURRENT_LIST_DIR}/CondaPackage.cmake")

set(WEFT_SPIRV_LIBRARY "${WEFT_PRIVATE_DIRECTORY}/libLLVMSPIRVLib.so.22.1")
set(WEFT_SPIRV_LICENCE "${PROJECT_BINARY_DIR}/copyright-spirv-llvm-translator")

if(WEFT_SPIRV_READER OR IS_SYMLINK "${WEFT_SPIRV_LIBRARY}")
  file(REMOVE "${WEFT_SPIRV_LIBRARY}" "${WEFT_SPIRV_LICENCE}")
endif()
if(NOT WEFT_SPIRV_READER)
  add_custom_command(OUTPUT "${WEFT_SPIRV_LIBRARY}"
    COMMAND "${CMAKE_COMMAND}" "-DWEFT_DOWNLOADS=${WEFT_DOWNLOADS}" "-DLIBRARY=${WEFT_SPIRV_LIBRARY}"
            "-DLICENCE=${WEFT_SPIRV_LICENCE}" -P "${CMAKE_CURRENT_LIST_DIR}/FetchSpirvReader.cmake"
    DEPENDS "${CMAKE_CURRENT_LIST_DIR}/FetchSpirvReader.cmake" VERBATIM)
  add_custom_target(weft-spirv-reader DEPENDS "${WEFT_SPIRV_LIBRARY}")
  add_dependencies(weft-compiler weft-spirv-reader)
elseif(NOT WEFT_SPIRV_READER MATCHES "(^|/)NONE$")
  if(NOT EXISTS "${WEFT_SPIRV_READER}")
    message(FATAL_ERROR "WEFT_SPIRV_READER names ${WEFT_SPIRV_READER}, which does not exist")
  endif()
  file(MAKE_DIRECTORY "${WEFT_PRIVATE_DIRECTORY}")
  file(CREATE_LINK "${WEFT_SPIRV_READER}" "${WEFT_SPIRV_LIBRARY}" SYMBOLIC)
endif()

# The reader asks for LLVM's shared library. A compiler that holds LLVM answers to that name, and
# exports what the reader uses.
if(WEFT_STATIC_LLVM AND NOT WEFT_SPIRV_READER MATCHES "(^|/)NONE$")
  set(WEFT_READER_IMPORTS "${PROJECT_BINARY_DIR}/spirv-reader")
  set(exports "${WEFT_READER_IMPORTS}")
  add_custom_command(OUTPUT "${exports}.options" "${exports}.versions" "${exports}.cxx-options"
    COMMAND "${CMAKE_COMMAND}" "-DNM=${CMAKE_NM}" "-DLIBRARY=${WEFT_SPIRV_LIBRARY}"
            "-DSTEM=${exports}" -P "${CMAKE_CURRENT_LIST_DIR}/ListReaderImports.cmake"
    DEPENDS "${WEFT_SPIRV_LIBRARY}" "${CMAKE_CURRENT_LIST_DIR}/ListReaderImports.cmake" VERBATIM)
  add_custom_target(weft-spirv-imports DEPENDS "${exports}.options")
  add_dependencies(weft-compiler weft-spirv-imports)
  target_link_options(weft-compiler PRIVATE "@${exports}.options"
    "LINKER:--version-script=${exports}.versions" "LINKER:-soname=libLLVM.so.22.1")
  set_property(TARGET weft-compiler APPEND PROPERTY LINK_DEPENDS "${exports}.options")
endif()
