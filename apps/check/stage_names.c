#include "apps/check/stage_names.h"

const char *const qv_stage_names[QV_KERNEL_COUNT] = {
    [QV_CONSTANT] = "stage_constants",
    [QV_POLARISATION] = "stage_polarisations",
    [QV_SPINOR] = "stage_spinors",
    [QV_MOMENTUM] = "stage_momenta",
    [QV_PROPAGATOR] = "stage_propagators",
    [QV_PRODUCT] = "stage_weights",
    [QV_BOSON] = "stage_boson_currents",
    [QV_FIELD] = "stage_field_strengths",
    [QV_VERTEX] = "stage_gluon_vertices",
    [QV_WEYL_AXIAL] = "stage_massless_axial",
    [QV_CONTRACT] = "stage_contractions",
    [QV_FERMION] = "stage_fermion_currents",
    [QV_WEYL] = "stage_massless_currents",
    [QV_WEYL_BILINEAR] = "stage_massless_bilinears",
    [QV_WEYL_CLOSE] = "stage_closing", // no plan has both
    [QV_AXIAL] = "stage_axial",
    [QV_BILINEAR] = "stage_bilinears",
    [QV_BOTH_SPINS] = "stage_both_spins",
    [QV_CLOSE] = "stage_closing",
    [QV_MIX] = "stage_pairings",
    [QV_BUTTERFLY] = "stage_colour_blocks",
    [QV_COLOUR] = "stage_colour_sum"};
