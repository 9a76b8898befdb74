#include "events/packing.h"

const qv_packing *const qv_gzip = NULL;
