#pragma once

#include "artifact/check_launch.hpp"

namespace weft::check {

/// All but `meet`. Their work-items must be Items of a Group.
CheckHooks access_hooks(bool notes_touches);

} // namespace weft::check
