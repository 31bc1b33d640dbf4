# A build of the library and its tests alone, with sanitizers. LLVM's code cannot be instrumented,
# so the compiler process is borrowed from an ordinary build.
set(WEFT_BUILD_COMPILER OFF)
set(WEFT_ORDINARY_BUILD "${PROJECT_SOURCE_DIR}/build" CACHE PATH "Where to borrow the compiler")

add_compile_options(-O1 -gline-tables-only -fno-omit-frame-pointer
                    -fsanitize=${WEFT_SANITIZE} -fno-sanitize-recover=all)
add_link_options(-fsanitize=${WEFT_SANITIZE})

file(MAKE_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
file(CREATE_LINK "${WEFT_ORDINARY_BUILD}/lib/weft" "${WEFT_PRIVATE_DIRECTORY}" SYMBOLIC)
