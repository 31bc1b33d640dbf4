# The target `portable`: the programs of the archive and the wheel, in build/portable. They are the
# ordinary build's objects, linked again to glibc 2.28 and with static copies of all other libraries.
set(tree "${PROJECT_BINARY_DIR}/portable")
set(sysroot "${CMAKE_CURRENT_BINARY_DIR}/glibc/x86_64-conda-linux-gnu/sysroot")
set(loader "${tree}/lib/weft/loader/libOpenCL.so.1")
set(reader "${tree}/lib/weft/libLLVMSPIRVLib.so.22.1")

add_custom_command(OUTPUT "${loader}"
  COMMAND "${CMAKE_COMMAND}" "-DWEFT_DOWNLOADS=${WEFT_DOWNLOADS}" "-DTREE=${tree}"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/Fetch.cmake"
  DEPENDS Fetch.cmake VERBATIM)
add_custom_target(weft-portable-downloads DEPENDS "${loader}")

add_custom_command(OUTPUT "${reader}"
  COMMAND /usr/bin/python3 "${PROJECT_SOURCE_DIR}/packaging/detach.py" "${WEFT_SPIRV_LIBRARY}"
          "${reader}" libLLVM.so.22.1 libstdc++.so.6
  DEPENDS ../detach.py "${WEFT_SPIRV_LIBRARY}" weft-spirv-reader "${loader}" VERBATIM)
add_custom_target(portable DEPENDS "${reader}")
add_dependencies(portable weft-portable-downloads)

add_library(weft_newer_glibc OBJECT EXCLUDE_FROM_ALL newer_glibc.c unwinder.c)
set_target_properties(weft_newer_glibc PROPERTIES C_VISIBILITY_PRESET hidden)
target_compile_definitions(weft_newer_glibc PRIVATE _GNU_SOURCE)

# The compiler would look for the C++ library in the sysroot too.
execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=crtbegin.o
                OUTPUT_VARIABLE gcc_file COMMAND_ERROR_IS_FATAL ANY)
cmake_path(GET gcc_file PARENT_PATH gcc_folder)

add_library(weft_old_glibc INTERFACE)
target_link_options(weft_old_glibc INTERFACE "--sysroot=${sysroot}" "--gcc-install-dir=${gcc_folder}"
                    -static-libgcc "LINKER:--as-needed,--no-undefined,--strip-all")
target_link_libraries(weft_old_glibc INTERFACE -lpthread -ldl -lrt)
add_dependencies(weft_old_glibc weft-portable-downloads)

foreach(name z zstd png16)
  find_library(WEFT_STATIC_${name} lib${name}.a)
  if(NOT WEFT_STATIC_${name})
    set(WEFT_STATIC_${name} -l:lib${name}.a) # Only this target fails without it.
  endif()
endforeach()

# Links the objects of `original` into `folder`, with its options. Further arguments are libraries.
function(weft_link_portably original folder)
  set(name portable-${original})
  get_target_property(type ${original} TYPE)
  if(type STREQUAL "SHARED_LIBRARY")
    add_library(${name} SHARED EXCLUDE_FROM_ALL $<TARGET_OBJECTS:${original}>)
  else()
    add_executable(${name} EXCLUDE_FROM_ALL $<TARGET_OBJECTS:${original}>)
  endif()
  set_target_properties(${name} PROPERTIES
    OUTPUT_NAME $<TARGET_FILE_BASE_NAME:${original}> LINKER_LANGUAGE CXX SKIP_BUILD_RPATH ON
    RUNTIME_OUTPUT_DIRECTORY "${tree}/${folder}" LIBRARY_OUTPUT_DIRECTORY "${tree}/${folder}"
    LINK_OPTIONS $<TARGET_PROPERTY:${original},LINK_OPTIONS>)
  target_link_options(${name} PRIVATE -static-libstdc++)
  target_link_libraries(${name} PRIVATE weft_newer_glibc ${ARGN} weft_old_glibc)
  add_dependencies(portable ${name})
endfunction()

weft_link_portably(weft lib $<TARGET_PROPERTY:weft,LINK_LIBRARIES>)
weft_link_portably(weft_cli bin $<TARGET_PROPERTY:weft_cli,LINK_LIBRARIES>)
weft_link_portably(weft-platform bin "${loader}")
weft_link_portably(weft-simple bin "${loader}")
weft_link_portably(weft-mandelbrot bin "${loader}" ${WEFT_STATIC_png16} ${WEFT_STATIC_z})

get_target_property(libraries weft-compiler LINK_LIBRARIES)
list(REMOVE_ITEM libraries weft_llvm_compression)
weft_link_portably(weft-compiler lib/weft ${libraries} ${WEFT_STATIC_z} ${WEFT_STATIC_zstd})
# The SPIR-V reader gets the C++ library from the compiler too.
target_link_options(portable-weft-compiler PRIVATE "@${WEFT_READER_IMPORTS}.cxx-options")
add_dependencies(portable-weft-compiler weft-spirv-imports)

# Only the wheel gets this one.
add_library(weft-pyopencl MODULE EXCLUDE_FROM_ALL ../wheel/pyopencl_driver.c)
set_target_properties(weft-pyopencl PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(weft-pyopencl PRIVATE weft_old_glibc)
add_dependencies(portable weft-pyopencl)
