#include "events/packer.h"

const qv_packer qv_gzip = {0};
