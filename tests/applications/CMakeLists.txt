# Programs that nobody here wrote, from Debian. Each fails if it does not run on Weft's CPU device.
add_test(NAME applications.clinfo COMMAND clinfo --raw)
set_tests_properties(applications.clinfo PROPERTIES
  PASS_REGULAR_EXPRESSION "CL_PLATFORM_NAME +Weft" FAIL_REGULAR_EXPRESSION ": error -[0-9]+>|size mismatch")

add_test(NAME applications.pyopencl
  COMMAND /usr/bin/python3 "${CMAKE_CURRENT_SOURCE_DIR}/pyopencl_arrays.py")

foreach(routine xdot xgemv)
  add_test(NAME applications.clblast_${routine} COMMAND clblast_test_${routine})
endforeach()

get_property(tests DIRECTORY PROPERTY TESTS)
set_tests_properties(${tests} PROPERTIES ENVIRONMENT
  "OCL_ICD_VENDORS=${PROJECT_BINARY_DIR}/vendors;WEFT_DEVICES=cpu;XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache")
