// name_avx2 and so on: the build defines QV_ISA for each object library.
#ifndef QV_BACKENDS_CPU_ISA_NAMES_H
#define QV_BACKENDS_CPU_ISA_NAMES_H

#define QV_JOIN(name, isa) name##_##isa
#define QV_EXPAND(name, isa) QV_JOIN(name, isa)
#define QV_FOR_THIS_ISA(name) QV_EXPAND(name, QV_ISA)

#endif
