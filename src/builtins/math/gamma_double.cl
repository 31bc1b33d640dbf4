#include "double_terms.h"

#define IS_DOUBLE 1
#include "gamma.h"
