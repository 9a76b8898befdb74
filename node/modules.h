// The parts that need a large library, and are loaded only when used.
#ifndef QV_NODE_MODULES_H
#define QV_NODE_MODULES_H

// A symbol of the module in the file `name`. If it is NULL, dlerror says why.
const void *qv_load_module(const char *name, const char *symbol);

#endif
