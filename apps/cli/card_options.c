// The parameters that --param-card and --alphas give a process.
#include "apps/cli/options.h"

static qv_parameter_set from_card(const qv_options *options, const qv_process *process) {
  const bool has_alpha_s = options->alpha_s_given || options->pdf;
  return qv_needed_parameters(process) & ~((unsigned)has_alpha_s << QV_ALPHA_S);
}

qv_status qv_parameters_of(const qv_options *options, const qv_process *process,
                           qv_parameters *parameters, qv_error *error) {
  *parameters = options->parameters;
  if (!options->card_path)
    return QV_OK;
  return qv_apply_card(&options->card, from_card(options, process), parameters, error);
}

void qv_echo_card(const qv_options *options, const qv_process *process,
                  const qv_parameters *parameters, qv_parameter_set *echoed) {
  if (!options->card_path)
    return;
  char values[QV_PARAMETERS_TEXT];
  qv_format_parameters(parameters, from_card(options, process) & ~*echoed, values);
  *echoed |= from_card(options, process);
  if (*values)
    fprintf(stderr, "%s: from %s: %s\n", options->program, options->card.name, values);
  qv_error warning;
  if (qv_find_unused_mass(&options->card, process, &warning))
    fprintf(stderr, "%s: warning: %s\n", options->program, warning.message);
}
