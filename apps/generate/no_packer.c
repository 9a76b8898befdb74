#include "apps/generate/packer.h"

const qv_packer qv_gzip = {0};
