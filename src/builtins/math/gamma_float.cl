#include "float_terms.h"

#define IS_DOUBLE 0
#include "gamma.h"
