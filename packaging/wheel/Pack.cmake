# CPack runs this to make the wheel: the archive's files, as the Python package weft_opencl.
set(tag py3-none-manylinux_2_28_x86_64)
set(root "${CPACK_TOPLEVEL_DIRECTORY}/wheel")
set(package "${root}/weft_opencl")
set(info "${root}/weft_opencl-${CPACK_PACKAGE_VERSION}.dist-info")

file(REMOVE_RECURSE "${root}")
file(MAKE_DIRECTORY "${root}")
file(RENAME "${CPACK_TEMPORARY_DIRECTORY}" "${package}")
file(GLOB modules "${CMAKE_CURRENT_LIST_DIR}/weft_opencl/*.py")
file(COPY ${modules} DESTINATION "${package}")

# The examples need an OpenCL loader of the system, which a manylinux wheel may not.
file(GLOB examples "${package}/bin/weft-*")
file(REMOVE ${examples})

# The loader in PyOpenCL's wheel reads this folder, and resolves $ORIGIN to it.
file(WRITE "${root}/pyopencl/.libs/weft.icd" "$ORIGIN/../../weft_opencl/lib/libweft-pyopencl.so\n")
file(COPY "${CPACK_WEFT_BUILD}/packaging/portable/libweft-pyopencl.so" DESTINATION "${package}/lib")

file(GLOB licences "${package}/share/doc/weft/LICENSE" "${package}/share/doc/weft/copyright*")
file(COPY ${licences} DESTINATION "${info}/licenses")
list(TRANSFORM licences REPLACE ".*/" "License-File: ")
list(JOIN licences "\n" licence_fields)
configure_file("${CMAKE_CURRENT_LIST_DIR}/METADATA.in" "${info}/METADATA" @ONLY)
file(WRITE "${info}/WHEEL" "Wheel-Version: 1.0\nGenerator: cpack\nRoot-Is-Purelib: false\nTag: ${tag}\n")
file(WRITE "${info}/entry_points.txt" "[console_scripts]\nweft = weft_opencl.__main__:main\n")

execute_process(COMMAND /usr/bin/python3 -m wheel pack --dest-dir "${CPACK_TOPLEVEL_DIRECTORY}" "${root}"
                OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
set(CPACK_EXTERNAL_BUILT_PACKAGES
    "${CPACK_TOPLEVEL_DIRECTORY}/weft_opencl-${CPACK_PACKAGE_VERSION}-${tag}.whl")
