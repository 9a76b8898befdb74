// Reads the value of each flag into the options.
#include "apps/cli/options.h"
#include "core/text/numbers.h"
#include "events/output_file.h"

#include <limits.h>
#include <math.h>
#include <strings.h>

static qv_status read_choice(const char *value, const char *const *names, int count, int *choice,
                             qv_error *error) {
  char list[128] = "";
  for (*choice = 0; *choice < count; ++*choice) {
    if (strcasecmp(value, names[*choice]) == 0)
      return QV_OK;
    const size_t used = strlen(list);
    snprintf(list + used, sizeof list - used, "%s%s", used ? ", " : "", names[*choice]);
  }
  *choice = 0;
  return QV_FAIL(error, QV_BAD_INPUT, "'%s' is not among the choices: %s", value, list);
}

qv_status qv_read_count(const char *value, uint64_t *count, qv_error *error) {
  if (qv_parse_count(value, count))
    return QV_OK;
  return QV_FAIL(error, QV_BAD_INPUT, "'%s' is not a whole number from 0 to 2^64 - 1, in digits",
                 value);
}

static qv_status read_real(const char *value, double *real, qv_error *error) {
  if (qv_parse_real(value, real) && isfinite(*real) && *real >= 0)
    return QV_OK;
  return QV_FAIL(error, QV_BAD_INPUT, "'%s' is not a positive number", value);
}

static qv_status read_int(const char *value, int least, int greatest, int *number,
                          qv_error *error) {
  uint64_t count = 0;
  if (!qv_parse_count(value, &count) || count < (uint64_t)least || count > (uint64_t)greatest)
    return QV_FAIL(error, QV_BAD_INPUT, "'%s' is not a whole number from %d to %d", value, least,
                   greatest);
  *number = (int)count;
  return QV_OK;
}

static qv_status apply_setting(qv_settings *s, qv_flag flag, const char *value, qv_error *error) {
  int number = 0;
  switch (flag) {
  case QV_FLAG_BACKEND:
    s->backend = value;
    break;
  case QV_FLAG_ISA:
    s->isa = value;
    break;
  case QV_FLAG_THREADS:
    return read_int(value, 1, QV_MAX_THREADS, &s->threads, error);
  case QV_FLAG_LAYOUT:
    QV_TRY(read_choice(value, qv_layout_names, QV_LAYOUT_COUNT, &number, error));
    s->layout = (qv_layout)number;
    break;
  case QV_FLAG_BATCH:
    QV_TRY(read_int(value, QV_CHUNK, QV_MAX_BATCH, &number, error));
    s->batch_events = (size_t)number;
    break;
  case QV_FLAG_PRECISION:
    QV_TRY(read_choice(value, qv_precision_names, QV_PRECISION_COUNT, &number, error));
    s->precision = (qv_precision)number;
    break;
  case QV_FLAG_MAPPING:
    QV_TRY(read_choice(value, qv_mapping_names, QV_MAPPING_COUNT, &number, error));
    s->mapping = (qv_mapping)number;
    break;
  case QV_FLAG_CLOCK:
    QV_TRY(read_choice(value, qv_clock_names, QV_CLOCK_KINDS, &number, error));
    s->clock = (qv_clock_kind)number;
    break;
  case QV_FLAG_MAXREGCOUNT:
    return read_int(value, 1, INT_MAX, &s->register_cap, error);
  case QV_FLAG_BLOCK_EVENTS:
    return read_int(value, 1, INT_MAX, &s->block_events, error);
  case QV_FLAG_TILE:
    return read_int(value, 1, INT_MAX, &s->tile, error);
  case QV_FLAG_DEVICE:
    QV_TRY(read_int(value, 0, SHRT_MAX, &number, error));
    s->device = number + 1;
    break;
  default:
    break;
  }
  return QV_OK;
}

static qv_status apply_generation(qv_options *o, qv_flag flag, const char *value, qv_error *error) {
  switch (flag) {
  case QV_FLAG_PDF:
    o->pdf = value;
    break;
  case QV_FLAG_SCALE:
    o->scale = 0;
    if (strcasecmp(value, "ht/2") != 0 &&
        !(qv_parse_real(value, &o->scale) && o->scale >= 1e-3 && o->scale <= 1e7))
      return QV_FAIL(error, QV_BAD_INPUT, "'%s' is neither ht/2 nor a scale from 0.001 to 1e7 GeV",
                     value);
    break;
  case QV_FLAG_EVENTS:
    QV_TRY(qv_read_count(value, &o->events, error));
    return o->events <= 10000000000
               ? QV_OK
               : QV_FAIL(error, QV_BAD_INPUT, "the limit is 10^10 events a run");
  case QV_FLAG_OUTPUT:
    o->output_path = value;
    break;
  case QV_FLAG_ACCURACY:
    if (!qv_parse_real(value, &o->accuracy) || !(o->accuracy >= 1e-5 && o->accuracy < 1))
      return QV_FAIL(error, QV_BAD_INPUT,
                     "'%s' is not a relative error from 1e-5 to below 1, such as 0.003", value);
    break;
  case QV_FLAG_GRID:
    o->grid_path = value;
    return qv_is_replaced_whole(value)
               ? QV_OK
               : QV_FAIL(error, QV_BAD_INPUT, "'%s' is not a regular file", value);
  default:
    return apply_setting(&o->settings, flag, value, error);
  }
  return QV_OK;
}

qv_status qv_apply_value(qv_options *o, qv_flag flag, const char *value, qv_error *error) {
  static const char *const rambos[] = {"massive", "massless"}, *const bindings[] = {"auto", "none"};
  int choice = 0;
  switch (flag) {
  case QV_FLAG_PROCESS:
    o->reaction = value;
    return o->mode == QV_GENERATE ? QV_OK : qv_find_process(value, &o->process, error);
  case QV_FLAG_ENERGY:
    return read_real(value, &o->energy, error);
  case QV_FLAG_RAMBO:
    QV_TRY(read_choice(value, rambos, QV_COUNT(rambos), &choice, error));
    o->massless = choice;
    break;
  case QV_FLAG_CUTS:
    return qv_parse_cuts(value, &o->cuts, error);
  case QV_FLAG_ALPHAS:
    QV_TRY(read_real(value, &o->parameters.alpha_s, error));
    return qv_check_parameter(QV_ALPHA_S, o->parameters.alpha_s, error);
  case QV_FLAG_PARAM_CARD:
    o->card_path = value;
    break;
  case QV_FLAG_SEED:
    return qv_read_count(value, &o->seed, error);
  case QV_FLAG_FIRST_EVENT:
    return qv_read_count(value, &o->first_event, error);
  case QV_FLAG_DUMP_MOMENTA:
    o->dump_path = value;
    break;
  case QV_FLAG_MOMENTA:
  case QV_FLAG_VALIDATE:
    o->momenta_path = value;
    break;
  case QV_FLAG_TOLERANCE:
    return read_real(value, &o->tolerance, error);
  case QV_FLAG_MIN_TIME:
    QV_TRY(read_real(value, &o->min_time, error));
    return o->min_time > 0 ? QV_OK : QV_FAIL(error, QV_BAD_INPUT, "it must be above 0");
  case QV_FLAG_BIND:
    QV_TRY(read_choice(value, bindings, QV_COUNT(bindings), &choice, error));
    o->unbound = choice;
    break;
  case QV_FLAG_JSON_FILE:
    o->record_path = value;
    break;
  case QV_FLAG_PROFILE:
    o->profile_path = value;
    o->settings.profiles = true;
    break;
  case QV_FLAG_CSV:
    o->csv_path = value;
    break;
  default:
    return apply_generation(o, flag, value, error);
  }
  return QV_OK;
}
