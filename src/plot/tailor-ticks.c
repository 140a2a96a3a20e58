/* Choosing a scale's ticks. Each kind of scale offers ever sparser sets, and the first whose labels
 * stay apart is taken. */

#include "plot/tailor-scale.h"

#define SLACK 1e-9
#define MAX_MEASURED 48

typedef struct
{
  TailorScale *scale;
  TailorText *text;
  double font_size;
  gboolean upright;
  double length;
} Chooser;

const char *
tailor_tick_get_label (const TailorTick *self)
{
  return self->category != NULL ? self->category : self->number;
}

static void
add_tick (TailorScale *self, double value, int digits)
{
  gboolean percent = self->axis->scale == TAILOR_AXIS_PERCENT;
  double t = self->logarithmic ? log (value) : value, slack = SLACK * (self->high - self->low);
  g_autofree char *number = NULL;
  TailorTick *tick = &self->ticks[self->n_ticks];

  if (t < self->low - slack || t > self->high + slack || self->n_ticks == TAILOR_MAX_TICKS)
    return;

  if (value != 0 && (fabs (value) >= 1e10 || (digits > 6 && fabs (value) < 1e-4)))
    number = g_strdup_printf ("%g", value);
  else
    number = tailor_format_number (value, percent ? TAILOR_COLUMN_PERCENT : TAILOR_COLUMN_NUMBER,
                                   CLAMP (digits - 2 * percent, 0, 12));
  *tick = (TailorTick){ value, .category = tailor_axis_get_category (self->axis, value) };
  g_snprintf (tick->number, sizeof tick->number, "%s%s", number[0] == '-' ? "−" : "",
              number + (number[0] == '-'));
  self->n_ticks++;
}

/* Uses the fewest decimals that show @value exactly, or else two significant digits. */
static void
add_free_tick (TailorScale *self, double value)
{
  int least = MAX (0, (int) ceil (-log10 (value) - SLACK));

  for (int digits = least; digits <= least + 2; digits++)
    {
      double scaled = value * pow (10, digits);

      if (fabs (scaled - round (scaled)) < 1e-6)
        {
          add_tick (self, value, digits);
          return;
        }
    }
  add_tick (self, value, least + 1);
}

static double
label_width (const Chooser *self, gsize tick)
{
  return tailor_text_measure (self->text, tailor_tick_get_label (&self->scale->ticks[tick]),
                              &self->scale->label_style, NULL);
}

static gboolean
labels_stay_apart (const Chooser *self)
{
  const TailorScale *scale = self->scale;
  double last_reach = 0;

  for (gsize i = 0; i < scale->n_ticks; i++)
    {
      double reach =
          self->upright ? 0.9 * self->font_size : label_width (self, i) / 2 + 0.5 * self->font_size;

      if (i > 0
          && fabs (tailor_scale_place (scale, scale->ticks[i].value)
                   - tailor_scale_place (scale, scale->ticks[i - 1].value))
                 < reach + last_reach)
        return FALSE;
      last_reach = reach;
    }

  return TRUE;
}

/* The least of 1, 2 and 5 times a power of ten that is @least or more. */
static double
round_step (double least)
{
  double power = pow (10, floor (log10 (least))), lead = least / power * (1 - SLACK);

  if (lead <= 1)
    return power;
  if (lead <= 2)
    return 2 * power;

  return lead <= 5 ? 5 * power : 10 * power;
}

/* Ticks at the multiples of @step, or only at the @outermost two of them. */
static void
set_multiples (TailorScale *scale, double step, gboolean outermost)
{
  const double first = ceil (tailor_scale_get_value (scale, scale->start) / step - SLACK);
  const double n_steps = floor (tailor_scale_get_value (scale, scale->end) / step + SLACK) - first;
  const int n = (int) CLAMP (n_steps, 0, outermost ? 1 : TAILOR_MAX_TICKS);

  scale->n_ticks = 0;
  for (int i = 0; i <= n; i++)
    add_tick (scale, (first + (outermost ? i * n_steps : i)) * step,
              (int) ceil (-log10 (step) - SLACK));
}

/* One tick gives an axis no scale. So a short one gets two near its ends, as round as will stay
 * apart, and no finer than @least_step. Returns whether there are such. */
static gboolean
choose_pair (const Chooser *self, double step, double least_step)
{
  for (int attempt = 0; attempt < 4 && step >= least_step; attempt++)
    {
      set_multiples (self->scale, step, TRUE);
      if (self->scale->n_ticks == 2 && labels_stay_apart (self))
        return TRUE;
      step = round_step (0.4 * step);
    }

  return FALSE;
}

static void
choose_even (const Chooser *self)
{
  TailorScale *scale = self->scale;
  const double low = tailor_scale_get_value (scale, scale->start);
  const double high = tailor_scale_get_value (scale, scale->end);
  const double n_wanted =
      CLAMP (self->length / ((self->upright ? 2.7 : 4.2) * self->font_size), 4, 11);
  const double least_step = scale->axis->scale == TAILOR_AXIS_WHOLE && ceil (low) <= high ? 1 : 0;
  double step = fmax (round_step ((high - low) / n_wanted), least_step);

  set_multiples (scale, step, FALSE);
  for (int attempt = 0; attempt < 8 && !labels_stay_apart (self); attempt++)
    {
      step = round_step (1.5 * step);
      set_multiples (scale, step, FALSE);
    }
  if (scale->n_ticks < 2 && !choose_pair (self, round_step (0.4 * step), least_step))
    set_multiples (scale, step, FALSE);
}

static void
choose_decades (const Chooser *self)
{
  static const double leads[][4] = { { 1, 2, 5 }, { 1, 3 }, { 1 } };
  TailorScale *scale = self->scale;
  int first = floor (scale->low / G_LN10), last = ceil (scale->high / G_LN10);

  for (int attempt = 0; attempt < 12; attempt++)
    {
      int stride = 1 << MAX (attempt - 2, 0);

      scale->n_ticks = 0;
      for (int decade = first / stride * stride; decade <= last; decade += stride)
        for (const double *lead = leads[MIN (attempt, 2)]; *lead != 0; lead++)
          add_free_tick (scale, *lead * pow (10, decade));
      if (scale->n_ticks <= 12 && labels_stay_apart (self))
        return;
    }
}

/* A ratio and its reciprocal get ticks together, so that the axis reads the same both ways. */
static void
choose_ratios (const Chooser *self)
{
  static const double sets[][8] = {
    { 1.1, 1.25, 1.5, 2 }, { 1.25, 1.5, 2, 3, 4 }, { 1.5, 2, 3, 4, 6 }, { 1.5, 2.5, 4 },
    { 2, 4, 8, 16, 32 },   { 4, 16, 64 },          { 10, 100, 1000 },
  };
  TailorScale *scale = self->scale;
  double reach = fmax (scale->high, -scale->low);

  for (gsize s = 0; s < G_N_ELEMENTS (sets); s++)
    {
      int n = 0;

      while (sets[s][n] != 0)
        n++;
      if (reach > 1.25 * log (sets[s][n - 1]))
        continue;

      scale->n_ticks = 0;
      for (int i = n - 1; i >= 0; i--)
        add_free_tick (scale, 1 / sets[s][i]);
      add_free_tick (scale, 1);
      for (int i = 0; i < n; i++)
        add_free_tick (scale, sets[s][i]);
      if (scale->n_ticks <= 9 && labels_stay_apart (self))
        return;
    }
  choose_decades (self);
}

static double
widest_word (const Chooser *self, const char *label)
{
  g_auto (GStrv) words = g_strsplit (label, " ", 8);
  double widest = 0;

  for (char **word = words; *word != NULL; word++)
    widest =
        fmax (widest, tailor_text_measure (self->text, *word, &self->scale->label_style, NULL));

  return widest;
}

/* Names stand level if they can, wrapped if need be; long ones slant; too many are thinned. */
static void
choose_categories (const Chooser *self, double max_depth)
{
  TailorScale *scale = self->scale;
  const TailorLabels *names = scale->axis->categories;
  gsize length = tailor_labels_get_length (names);
  gsize first = CLAMP (ceil (scale->low), 0, length);
  gsize end = CLAMP (floor (scale->high) + 1, first, length);
  double slot = self->length / (scale->high - scale->low), needed = 1.25 * self->font_size;
  double widest = 0, stride;

  for (gsize i = first; i < end && !self->upright; i += 1 + (end - first) / MAX_MEASURED)
    widest = fmax (widest, widest_word (self, tailor_labels_get (names, i)));

  if (self->upright)
    scale->label_style.max_width = max_depth;
  else if (widest + 4 <= slot)
    {
      scale->label_style.max_width = slot - 3;
      scale->label_style.max_lines = 3;
    }
  else if (widest < 3 * self->font_size && slot < needed)
    needed = widest + self->font_size;
  else
    scale->label_style = (TailorTextStyle){ TAILOR_TICK_SCALE, .max_width = max_depth,
                                            .x_anchor = 1, .y_anchor = 0.5, .angle = -G_PI / 3 };

  stride = ceil (fmax (needed / slot, (end - first) / (double) TAILOR_MAX_TICKS));
  for (gsize i = first; i < end; i += (gsize) fmin (fmax (stride, 1), length))
    add_tick (scale, i, 0);
}

static void
measure_labels (const Chooser *self)
{
  TailorScale *scale = self->scale;

  scale->label_depth = scale->overhang = 0;
  for (gsize i = 0; i < scale->n_ticks; i++)
    {
      const TailorTick *tick = &scale->ticks[i];
      double height, angle = -scale->label_style.angle;
      double width = tailor_text_measure (self->text, tailor_tick_get_label (tick),
                                          &scale->label_style, &height);

      scale->label_depth = fmax (
          scale->label_depth, self->upright ? width : width * sin (angle) + height * cos (angle));
      if (!self->upright && angle == 0)
        scale->overhang =
            fmax (0, tailor_scale_place (scale, tick->value) + width / 2 - scale->end);
    }
}

void
tailor_scale_choose_ticks (TailorScale *self,
                           TailorText *text,
                           double font_size,
                           gboolean upright,
                           double max_depth)
{
  const Chooser chooser = { self, text, font_size, upright, fabs (self->end - self->start) };

  self->n_ticks = 0;
  self->label_style = (TailorTextStyle){ TAILOR_TICK_SCALE, .x_anchor = upright ? 1 : 0.5,
                                         .y_anchor = upright ? 0.5 : 0 };
  if (self->axis->categories != NULL)
    choose_categories (&chooser, max_depth);
  else
    {
      if (self->axis->scale == TAILOR_AXIS_RATIO)
        choose_ratios (&chooser);
      else if (self->logarithmic)
        choose_decades (&chooser);
      if (self->n_ticks < 3 && !(self->logarithmic && self->high - self->low > G_LN10))
        choose_even (&chooser);
    }
  measure_labels (&chooser);
}
