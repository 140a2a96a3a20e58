#include "commands/study/tailor-design.h"

#include <glib/gi18n.h>

#include "commands/study/tailor-study-settings.h"

#define USUAL_SIZE 40

/* Forty-eight bits, which a setting holds exactly. */
static guint64
finish_digest (GChecksum *checksum)
{
  char digits[13];

  g_strlcpy (digits, g_checksum_get_string (checksum), sizeof digits);

  return g_ascii_strtoull (digits, NULL, 16);
}

void
tailor_design_source_init (TailorDesignSource *self,
                           const TailorAnswers *answers,
                           const TailorBank *bank)
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA256);

  *self = (TailorDesignSource){ .n_items = bank != NULL ? bank->n_items : 0 };
  if (answers != NULL)
    {
      const gsize size = answers->n_persons * answers->stride * sizeof (guint64);

      *self = (TailorDesignSource){ answers->n_persons, answers->n_items };
      g_checksum_update (checksum, (const guchar *) answers->right, size);
      g_checksum_update (checksum, (const guchar *) answers->wrong, size);
    }
  if (bank != NULL)
    tailor_bank_digest (bank, checksum);
  if (answers != NULL || bank != NULL)
    self->digest = finish_digest (checksum);
}

/* Of the examinees' settings, or of all the others, the seed among them. Defaults are left
 * out, so that a setting added in a later version moves no random number. */
static void
digest_settings (GChecksum *checksum, const TailorSettings *settings, gboolean of_examinees)
{
  for (gsize i = 0; i < tailor_settings_get_n_specs (settings); i++)
    {
      const TailorSettingSpec *spec = tailor_settings_get_spec (settings, i, NULL);
      const char *value = tailor_settings_get_text (settings, spec->name);
      g_autofree char *line = NULL;

      if (tailor_study_setting_is_of_examinees (settings, i) != of_examinees
          || g_strcmp0 (value, spec->fallback) == 0 || spec->kind == TAILOR_SETTING_FILE
          || !tailor_settings_applies (settings, spec->name))
        continue;

      line = g_strdup_printf ("%s=%s\n", spec->name, value);
      g_checksum_update (checksum, (const guchar *) line, -1);
    }
}

static gboolean
read_shard (TailorDesign *self, GError **error)
{
  const char *text = tailor_settings_get_text (self->settings, "shard");
  g_auto (GStrv) parts = g_strsplit (text != NULL ? text : "1/1", "/", -1);
  guint64 shard, n_shards;

  if (g_strv_length (parts) != 2
      || !g_ascii_string_to_unsigned (parts[1], 10, 1, 1000000, &n_shards, NULL)
      || !g_ascii_string_to_unsigned (parts[0], 10, 1, n_shards, &shard, NULL))
    {
      g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
                   _ ("The shard (--shard) must be K/N with K from 1 to N, such as 2/8, not “%s”."),
                   text);
      return FALSE;
    }

  self->shard = shard;
  self->n_shards = n_shards;

  return TRUE;
}

/* Real answers have no model, and a bank leaves only the persons to be drawn. */
static void
drop_unused_settings (TailorDesign *self)
{
  for (gsize i = 0; i < tailor_settings_get_n_specs (self->settings); i++)
    {
      const TailorSettingGroup *group;
      const char *name = tailor_settings_get_spec (self->settings, i, &group)->name;
      const gboolean of_persons =
          g_str_has_prefix (name, "ability") || g_str_equal (name, "missing-share");

      if (group == &tailor_simulation_settings && (tailor_design_is_real (self) || !of_persons))
        tailor_settings_put (self->settings, name, NULL);
    }

  if (!tailor_design_is_real (self))
    tailor_settings_put (self->settings, "items", NULL);
}

/* Returns: (transfer full): the settings that the cells start from: with sizes, and without those
 * that only say how much is run. */
static TailorSettings *
prepare_shared_settings (TailorDesign *self)
{
  const TailorDesignSource *source = &self->source;
  TailorSettings *shared;

  if (source->n_items > 0)
    drop_unused_settings (self);

  shared = tailor_settings_copy (self->settings);
  if (tailor_settings_get_text (shared, "persons") == NULL)
    tailor_settings_put_number (shared, "persons",
                                source->n_persons > 0 ? source->n_persons : USUAL_SIZE);
  if (tailor_settings_get_text (shared, "items") == NULL)
    tailor_settings_put_number (shared, "items",
                                source->n_items > 0 ? source->n_items : USUAL_SIZE);
  tailor_settings_put (shared, "preset", NULL);
  tailor_settings_put (shared, "replications", NULL);
  tailor_settings_put (shared, "shard", NULL);

  return shared;
}

static GStrv
list_distinct (const TailorSettings *settings, const char *name)
{
  g_auto (GStrv) values = tailor_settings_get_list (settings, name);
  GStrv distinct = g_new0 (char *, g_strv_length (values) + 1);

  for (gsize i = 0, n = 0; values[i] != NULL; i++)
    if (!g_strv_contains ((const char *const *) distinct, values[i]))
      distinct[n++] = g_strdup (values[i]);

  return distinct;
}

/* Leaves one value in each of the lists of @shared. */
static void
find_factors (TailorDesign *self, TailorSettings *shared)
{
  static const char *const always[] = { "persons", "items", "method", NULL };
  const gsize n_specs = tailor_settings_get_n_specs (shared);

  self->factors = g_new0 (TailorFactor, n_specs);
  for (gsize i = 0; i < n_specs; i++)
    {
      const TailorSettingSpec *spec = tailor_settings_get_spec (shared, i, NULL);
      g_auto (GStrv) levels = NULL;
      gsize n_levels;

      if (!tailor_settings_is_list (shared, spec->name))
        continue;

      levels = list_distinct (shared, spec->name);
      n_levels = g_strv_length (levels);
      tailor_settings_put (shared, spec->name, levels[0]);
      if (g_strv_contains (always, spec->name)
          || (n_levels > 1 && tailor_settings_applies (self->settings, spec->name)))
        self->factors[self->n_factors++] =
            (TailorFactor){ spec, tailor_study_setting_is_of_examinees (shared, i),
                            spec->kind == TAILOR_SETTING_INTEGER
                                || spec->kind == TAILOR_SETTING_REAL,
                            g_steal_pointer (&levels), n_levels };
    }
}

/* Appends every combination of the factors from @factor on, the last changing fastest. A setting
 * is declared after the one that decides whether it applies. */
static void
cross (const TailorDesign *self, gsize factor, TailorDesignCell *draft, GArray *cells)
{
  const TailorFactor *current = &self->factors[factor];

  if (factor == self->n_factors)
    {
      const TailorDesignCell cell = { tailor_settings_copy (draft->settings),
                                      g_memdup2 (draft->levels, self->n_factors * sizeof (int)),
                                      tailor_method_get_traits (draft->settings) };

      g_array_append_val (cells, cell);
    }
  else if (!tailor_settings_applies (draft->settings, current->spec->name))
    {
      draft->levels[factor] = -1;
      tailor_settings_put (draft->settings, current->spec->name, NULL);
      cross (self, factor + 1, draft, cells);
    }
  else
    for (gsize i = 0; i < current->n_levels && cells->len <= TAILOR_MAX_STUDY_CELLS; i++)
      {
        draft->levels[factor] = (int) i;
        tailor_settings_put (draft->settings, current->spec->name, current->levels[i]);
        cross (self, factor + 1, draft, cells);
      }
}

gboolean
tailor_design_cells_agree (const TailorDesign *self, gsize a, gsize b, guint64 factors)
{
  for (gsize f = 0; f < self->n_factors; f++)
    if ((factors & TAILOR_FACTOR_BIT (f)) && self->cells[a].levels[f] != self->cells[b].levels[f]
        && MIN (self->cells[a].levels[f], self->cells[b].levels[f]) >= 0)
      return FALSE;

  return TRUE;
}

static gboolean
find_cells (TailorDesign *self, TailorSettings *shared, GError **error)
{
  g_autofree int *levels = g_new0 (int, self->n_factors);
  g_autoptr (GArray) cells = g_array_new (FALSE, FALSE, sizeof (TailorDesignCell));

  cross (self, 0, &(TailorDesignCell){ shared, levels }, cells);
  self->cells = g_array_steal (cells, &self->n_cells);
  if (self->n_cells > TAILOR_MAX_STUDY_CELLS)
    {
      g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_LIMIT,
                   _ ("The design has more than %d cells. Cross fewer values."),
                   TAILOR_MAX_STUDY_CELLS);
      return FALSE;
    }

  while (
      self->n_arms < self->n_cells
      && tailor_design_cells_agree (self, 0, self->n_arms, tailor_design_get_varied (self, TRUE)))
    self->n_arms++;
  self->n_conditions = self->n_cells / self->n_arms;

  return TRUE;
}

/* Different methods under the same shared settings; with one method, each arm and the first. */
static void
find_pairs (TailorDesign *self)
{
  const guint64 method = TAILOR_FACTOR_BIT (tailor_design_find_factor (self, "method"));
  const guint64 varied = tailor_design_get_varied (self, FALSE);
  g_autoptr (GArray) pairs = g_array_new (FALSE, FALSE, sizeof (TailorPair));

  for (gsize b = 0; b < (varied & method ? self->n_arms : 1); b++)
    for (gsize a = b + 1; a < self->n_arms; a++)
      if (!(varied & method)
          || (!tailor_design_cells_agree (self, a, b, method)
              && tailor_design_cells_agree (self, a, b, varied & ~method)))
        g_array_append_vals (pairs, &(TailorPair){ a, b }, 1);

  self->pairs = g_array_steal (pairs, &self->n_pairs);
}

static gboolean
check_sample (const TailorDesign *self, const TailorSimulation *size, GError **error)
{
  if (!tailor_design_is_real (self)
      || (size->n_persons <= self->source.n_persons && size->n_items <= self->source.n_items))
    return TRUE;

  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
               _ ("A sample of %zu × %zu (--persons, --items) cannot be drawn from answers of "
                  "%zu × %zu. Choose a smaller one."),
               size->n_persons, size->n_items, self->source.n_persons, self->source.n_items);

  return FALSE;
}

static gboolean
find_conditions (TailorDesign *self, GError **error)
{
  g_autoptr (GChecksum) whole = g_checksum_new (G_CHECKSUM_SHA256);

  g_checksum_update (whole, (const guchar *) &self->source, sizeof self->source);

  self->conditions = g_new0 (TailorCondition, self->n_conditions);
  for (gsize c = 0; c < self->n_conditions; c++)
    {
      const TailorSettings *settings = self->cells[c * self->n_arms].settings;
      TailorCondition *condition = &self->conditions[c];
      g_autoptr (GChecksum) own = g_checksum_new (G_CHECKSUM_SHA256);

      if (!tailor_simulation_init (&condition->simulation, settings, error)
          || !check_sample (self, &condition->simulation, error))
        return FALSE;

      if (self->source.n_items > 0)
        condition->simulation.model = TAILOR_MODEL_4PL;
      digest_settings (own, settings, TRUE);
      condition->key = finish_digest (own);
      g_checksum_update (whole, (const guchar *) &condition->key, sizeof condition->key);
    }

  for (gsize arm = 0; arm < self->n_arms; arm++)
    {
      digest_settings (whole, self->cells[arm].settings, FALSE);
      g_checksum_update (whole, (const guchar *) "\n", 1);
    }
  self->fingerprint = finish_digest (whole);

  return TRUE;
}

static guint
find_metrics (const TailorDesign *self, gsize cell)
{
  const TailorSimulation *simulation = &self->conditions[cell / self->n_arms].simulation;
  const guint common =
      TAILOR_METRIC_BIT (TAILOR_METRIC_RESPONSES) | TAILOR_METRIC_BIT (TAILOR_METRIC_SHARE_ASKED)
      | TAILOR_METRIC_BIT (TAILOR_METRIC_TAU_B) | TAILOR_METRIC_BIT (TAILOR_METRIC_PERSON_VALIDITY)
      | TAILOR_METRIC_BIT (TAILOR_METRIC_ITEM_VALIDITY)
      | TAILOR_METRIC_BIT (TAILOR_METRIC_IMPLIED_RIGHT)
      | TAILOR_METRIC_BIT (TAILOR_METRIC_CPU_SECONDS);

  if (tailor_design_is_real (self))
    return simulation->n_items < self->source.n_items
               ? common | TAILOR_METRIC_BIT (TAILOR_METRIC_HELD_OUT_VALIDITY)
               : common;
  if (simulation->model == TAILOR_MODEL_GUTTMAN)
    return common | TAILOR_METRIC_BIT (TAILOR_METRIC_ENTROPY_BOUND);
  if (self->cells[cell].traits & TAILOR_METHOD_ESTIMATES_ABILITY)
    return common | TAILOR_METRIC_BIT (TAILOR_METRIC_BIAS) | TAILOR_METRIC_BIT (TAILOR_METRIC_RMSE);

  return common;
}

TailorDesign *
tailor_design_new (const TailorSettings *settings, const TailorDesignSource *source, GError **error)
{
  g_autoptr (TailorDesign) self = g_atomic_rc_box_new0 (TailorDesign);
  g_autoptr (TailorSettings) shared = NULL;

  self->settings = tailor_study_resolve_settings (settings);
  self->source = *source;
  self->seed = tailor_settings_get_integer (self->settings, "seed");
  self->fixed_bank = tailor_settings_get_flag (self->settings, "fixed-bank");
  self->n_replications = tailor_settings_get_integer (self->settings, "replications");
  self->is_paper =
      source->digest == 0 && tailor_preset_matches (TAILOR_PRESET_CUDECK_1979, self->settings);
  if (tailor_design_is_real (self)
      && tailor_settings_get_choice (settings, "preset") != TAILOR_PRESET_NONE)
    {
      g_set_error_literal (
          error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
          _ ("A preset simulates its examinees. Leave out the preset or the file."));
      return NULL;
    }

  shared = prepare_shared_settings (self);
  find_factors (self, shared);
  if (!read_shard (self, error) || !find_cells (self, shared, error)
      || !find_conditions (self, error))
    return NULL;

  find_pairs (self);
  for (gsize cell = 0; cell < self->n_cells; cell++)
    self->metrics |= find_metrics (self, cell);

  return g_steal_pointer (&self);
}

TailorDesign *
tailor_design_ref (const TailorDesign *self)
{
  return g_atomic_rc_box_acquire ((TailorDesign *) self);
}

static void
design_clear (gpointer data)
{
  TailorDesign *self = data;

  for (gsize i = 0; i < self->n_cells; i++)
    {
      tailor_settings_free (self->cells[i].settings);
      g_free (self->cells[i].levels);
    }
  for (gsize i = 0; i < self->n_factors; i++)
    g_strfreev (self->factors[i].levels);

  tailor_settings_free (self->settings);
  g_free (self->factors);
  g_free (self->conditions);
  g_free (self->cells);
  g_free (self->pairs);
}

void
tailor_design_unref (TailorDesign *self)
{
  g_atomic_rc_box_release_full (self, design_clear);
}

gsize
tailor_design_count_own (const TailorDesign *self)
{
  return (self->n_replications + self->n_shards - self->shard) / self->n_shards;
}

gsize
tailor_design_get_replication (const TailorDesign *self, gsize index)
{
  return self->shard + index * self->n_shards;
}

guint64
tailor_design_get_varied (const TailorDesign *self, gboolean of_examinees)
{
  guint64 factors = 0;

  for (gsize f = 0; f < self->n_factors; f++)
    if (self->factors[f].of_examinees == of_examinees && self->factors[f].n_levels > 1)
      factors |= TAILOR_FACTOR_BIT (f);

  return factors;
}

const char *
tailor_design_get_level (const TailorDesign *self, gsize cell, gsize factor)
{
  const int level = self->cells[cell].levels[factor];

  return level >= 0 ? self->factors[factor].levels[level] : NULL;
}

const char *
tailor_design_get_method (const TailorDesign *self, gsize cell)
{
  return tailor_settings_get_text (self->cells[cell].settings, "method");
}

char *
tailor_design_describe (const TailorDesign *self, gsize cell, guint64 factors)
{
  const TailorSettings *settings = self->cells[cell].settings;
  GString *text = g_string_new (NULL);

  for (gsize f = 0; f < self->n_factors; f++)
    {
      const TailorSettingSpec *spec = self->factors[f].spec;

      if (!(factors & TAILOR_FACTOR_BIT (f)) || self->cells[cell].levels[f] < 0)
        continue;

      if (text->len > 0)
        g_string_append (text, ", ");
      if (self->factors[f].is_number)
        g_string_append_printf (text, "%s = %.10g", _ (spec->label),
                                tailor_settings_get_real (settings, spec->name));
      else if (spec->kind == TAILOR_SETTING_FLAG)
        g_string_append_printf (text, "%s = %s", _ (spec->label),
                                tailor_settings_get_flag (settings, spec->name) ? _ ("on")
                                                                                : _ ("off"));
      else
        g_string_append (text, _ (tailor_settings_get_chosen (settings, spec->name)->label));
    }

  return g_string_free (text, FALSE);
}

char *
tailor_design_describe_arm (const TailorDesign *self, gsize cell)
{
  return tailor_design_describe (
      self, cell,
      tailor_design_get_varied (self, FALSE)
          | TAILOR_FACTOR_BIT (tailor_design_find_factor (self, "method")));
}

TailorMetric
tailor_design_get_validity (const TailorDesign *self)
{
  for (gsize c = 0; c < self->n_conditions; c++)
    if (self->conditions[c].simulation.n_items >= self->source.n_items)
      return TAILOR_METRIC_PERSON_VALIDITY;

  return TAILOR_METRIC_HELD_OUT_VALIDITY;
}

gssize
tailor_design_find_factor (const TailorDesign *self, const char *name)
{
  for (gsize f = 0; f < self->n_factors; f++)
    if (g_str_equal (self->factors[f].spec->name, name))
      return (gssize) f;

  return -1;
}
