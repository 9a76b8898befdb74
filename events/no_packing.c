#include "events/packing.h"

FILE *(*const qv_open_packing)(FILE *file) = NULL;
