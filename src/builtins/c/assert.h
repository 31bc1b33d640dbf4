#pragma once

// A kernel cannot abort.
#define assert(condition) ((void)0)
#define static_assert _Static_assert
