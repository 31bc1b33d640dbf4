# Run by the build: unpacks glibc 2.28 to link against, and puts an OpenCL loader into TREE.
include("${CMAKE_CURRENT_LIST_DIR}/../../cmake/CondaPackage.cmake")

weft_unpack_conda_package(noarch/sysroot_linux-64-2.28-h4ee821c_9
  c47299fe37aebb0fcf674b3be588e67e4afb86225be4b0d452c7eb75c086b851 "${CMAKE_BINARY_DIR}/glibc")
weft_unpack_conda_package(linux-64/ocl-icd-2.3.4-hb03c661_1
  75f3bf733523a338f73d6c276c4a26634877cd970edb558f2769d9fa52b100a9 "${CMAKE_BINARY_DIR}/ocl-icd")

file(MAKE_DIRECTORY "${TREE}/lib/weft/loader" "${TREE}/share/doc/weft")
file(COPY_FILE ocl-icd/info/licenses/COPYING "${TREE}/share/doc/weft/copyright-ocl-icd")
# Some bindings open it by the shorter name, and a wheel cannot hold a link.
foreach(name libOpenCL.so libOpenCL.so.1)
  file(COPY_FILE ocl-icd/lib/libOpenCL.so.1.0.0 "${TREE}/lib/weft/loader/${name}")
  file(TOUCH "${TREE}/lib/weft/loader/${name}")
endforeach()
