#include "commands/study/tailor-study-design.h"

#include <glib/gi18n.h>

#include "tailoring/tailor-cut.h"

#define USUAL_SIZE 40

/* Forty-eight bits, which a setting holds exactly. */
static guint64
finish_digest (GChecksum *checksum)
{
  char digits[13];

  g_strlcpy (digits, g_checksum_get_string (checksum), sizeof digits);

  return g_ascii_strtoull (digits, NULL, 16);
}

/* Stored studies must know their answers again however those are kept, so the digest is that of
 * the dense table wherever one can be had. */
static void
digest_answers (GChecksum *checksum, const TailorAnswers *answers)
{
  const gboolean may_be_dense =
      tailor_answers_check_size (answers->n_persons, answers->n_items, NULL);
  g_autoptr (TailorAnswers) table = tailor_answers_convert (
      answers, may_be_dense ? TAILOR_STORAGE_DENSE : TAILOR_STORAGE_COMPACT);
  const TailorCompactShape *shape = table->shape;

  g_checksum_update (checksum, (const guchar *) table->right_words,
                     table->n_words * sizeof (guint64));
  g_checksum_update (checksum, (const guchar *) table->wrong_words,
                     table->n_words * sizeof (guint64));
  if (table->points != NULL)
    g_checksum_update (checksum, table->points,
                       shape != NULL ? shape->n_cells : table->n_persons * table->n_items);
  if (shape == NULL)
    return;

  g_checksum_update (checksum, (const guchar *) shape->starts, table->n_persons * sizeof (guint32));
  g_checksum_update (checksum, (const guchar *) shape->places, shape->n_words * sizeof (guint32));
}

void
tailor_study_data_find_gaps (TailorStudyData *self, const TailorAnswers *answers)
{
  self->has_gaps =
      answers != NULL && tailor_answers_count (answers) < answers->n_persons * answers->n_items;
}

void
tailor_study_data_init (TailorStudyData *self, const TailorAnswers *answers, const TailorBank *bank)
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA256);

  *self = (TailorStudyData){ .n_items = bank != NULL ? bank->n_items : 0 };
  if (answers != NULL)
    {
      *self = (TailorStudyData){ answers->n_persons, answers->n_items };
      digest_answers (checksum, answers);
    }
  if (bank != NULL)
    tailor_bank_digest (bank, checksum);
  if (answers != NULL || bank != NULL)
    self->digest = finish_digest (checksum);
  tailor_study_data_find_gaps (self, answers);
}

void
tailor_study_data_add_prior (TailorStudyData *self, const TailorBank *prior)
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA256);

  g_checksum_update (checksum, (const guchar *) &self->digest, sizeof self->digest);
  tailor_bank_digest (prior, checksum);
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
read_shard (TailorStudyDesign *self, GError **error)
{
  const char *text = tailor_settings_get_text (self->settings, "shard");
  g_auto (GStrv) parts = g_strsplit (text != NULL ? text : "1/1", "/", -1);
  guint64 shard, n_shards;

  if (g_strv_length (parts) != 2
      || !g_ascii_string_to_unsigned (parts[1], 10, 1, 1000000, &n_shards, NULL)
      || !g_ascii_string_to_unsigned (parts[0], 10, 1, n_shards, &shard, NULL))
    {
      g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
                   _ ("The shard must be K/N with K from 1 to N, such as 2/8, not “%s”."), text);
      tailor_error_offer (error, "shard", NULL);
      return FALSE;
    }

  self->shard = shard;
  self->n_shards = n_shards;

  return TRUE;
}

/* Real answers have no model, and a bank leaves only the persons to be drawn. */
static void
drop_unused_settings (TailorStudyDesign *self)
{
  for (gsize i = 0; i < tailor_settings_get_n_specs (self->settings); i++)
    if (tailor_simulation_setting_is_replaced (self->settings, i,
                                               tailor_study_design_is_real (self)))
      tailor_settings_put (self->settings, tailor_settings_get_spec (self->settings, i, NULL)->name,
                           NULL);

  if (!tailor_study_design_is_real (self))
    tailor_settings_put (self->settings, "items", NULL);
}

/* Returns: (transfer full): the settings that the cells start from: with sizes, and without those
 * that only say how much is run, or how it is drawn. */
static TailorSettings *
prepare_shared_settings (TailorStudyDesign *self)
{
  const TailorStudyData *data = &self->data;
  TailorSettings *shared;

  if (data->n_items > 0)
    drop_unused_settings (self);

  shared = tailor_settings_copy (self->settings);
  if (tailor_settings_get_text (shared, "persons") == NULL)
    tailor_settings_put_number (shared, "persons",
                                data->n_persons > 0 ? data->n_persons : USUAL_SIZE);
  if (tailor_settings_get_text (shared, "items") == NULL)
    tailor_settings_put_number (shared, "items", data->n_items > 0 ? data->n_items : USUAL_SIZE);
  tailor_settings_put (shared, "preset", NULL);
  tailor_settings_put (shared, "replications", NULL);
  tailor_settings_put (shared, "shard", NULL);
  for (const TailorSettingSpec *spec = tailor_study_layout_settings.specs; spec->name != NULL;
       spec++)
    tailor_settings_put (shared, spec->name, NULL);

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
find_factors (TailorStudyDesign *self, TailorSettings *shared)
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
cross (const TailorStudyDesign *self, gsize factor, TailorStudyCell *draft, GArray *cells)
{
  const TailorFactor *current = &self->factors[factor];

  if (factor == self->n_factors)
    {
      const TailorStudyCell cell = { tailor_settings_copy (draft->settings),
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

static gboolean
find_cells (TailorStudyDesign *self, TailorSettings *shared, GError **error)
{
  g_autofree int *levels = g_new0 (int, self->n_factors);
  g_autoptr (GArray) cells = g_array_new (FALSE, FALSE, sizeof (TailorStudyCell));

  cross (self, 0, &(TailorStudyCell){ shared, levels }, cells);
  self->cells = g_array_steal (cells, &self->n_cells);
  if (self->n_cells > TAILOR_MAX_STUDY_CELLS)
    {
      g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_LIMIT,
                   _ ("The design has more than %d cells. Cross fewer values."),
                   TAILOR_MAX_STUDY_CELLS);
      return FALSE;
    }

  while (self->n_arms < self->n_cells
         && tailor_study_design_cells_agree (self, 0, self->n_arms,
                                             tailor_study_design_get_varied (self, TRUE)))
    self->n_arms++;
  self->n_conditions = self->n_cells / self->n_arms;

  return TRUE;
}

/* Pairs different methods under the same other settings or, with one method, each arm with the
 * first. */
static gboolean
is_pair (const TailorStudyDesign *self, gsize arm, gsize earlier)
{
  const guint64 method = TAILOR_FACTOR_BIT (tailor_study_design_find_factor (self, "method"));
  const guint64 varied = tailor_study_design_get_varied (self, FALSE);

  if (!(varied & method))
    return earlier == 0;

  return !tailor_study_design_cells_agree (self, arm, earlier, method)
         && tailor_study_design_cells_agree (self, arm, earlier, varied & ~method);
}

static void
find_pairs (TailorStudyDesign *self)
{
  g_autoptr (GArray) pairs = g_array_new (FALSE, FALSE, sizeof (TailorPair));

  for (gsize earlier = 0; earlier < self->n_arms; earlier++)
    for (gsize arm = earlier + 1; arm < self->n_arms; arm++)
      if (is_pair (self, arm, earlier))
        g_array_append_vals (pairs, &(TailorPair){ arm, earlier }, 1);

  self->pairs = g_array_steal (pairs, &self->n_pairs);
}

static gboolean
check_sample (const TailorStudyDesign *self, const TailorSimulation *size, GError **error)
{
  if (!tailor_study_design_is_real (self)
      || (size->n_persons <= self->data.n_persons && size->n_items <= self->data.n_items))
    return TRUE;

  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
               _ ("A sample of %zu × %zu cannot be drawn from answers of "
                  "%zu × %zu. Choose a smaller one."),
               size->n_persons, size->n_items, self->data.n_persons, self->data.n_items);
  tailor_error_offer (error, size->n_persons > self->data.n_persons ? "persons" : "items", NULL);

  return FALSE;
}

static gboolean
find_conditions (TailorStudyDesign *self, GError **error)
{
  g_autoptr (GChecksum) whole = g_checksum_new (G_CHECKSUM_SHA256);

  g_checksum_update (whole, (const guchar *) &self->data, offsetof (TailorStudyData, has_gaps));

  self->conditions = g_new0 (TailorCondition, self->n_conditions);
  for (gsize c = 0; c < self->n_conditions; c++)
    {
      const TailorSettings *settings = self->cells[c * self->n_arms].settings;
      TailorCondition *condition = &self->conditions[c];
      g_autoptr (GChecksum) own = g_checksum_new (G_CHECKSUM_SHA256);

      if (!tailor_simulation_init (&condition->simulation, settings, error)
          || !check_sample (self, &condition->simulation, error))
        return FALSE;

      if (self->data.n_items > 0)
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

static TailorMeasureSet
find_measures (const TailorStudyDesign *self, gsize cell)
{
  const TailorSimulation *simulation = &self->conditions[cell / self->n_arms].simulation;
  TailorMeasureNeeds given = 0;

  if (!tailor_study_design_is_real (self))
    given = tailor_simulation_provides (simulation, self->cells[cell].traits);
  else if (simulation->n_items < self->data.n_items)
    given = TAILOR_GIVEN_HELD_OUT_ITEMS;
  if (tailor_cut_is_given (self->cells[cell].settings))
    given |= TAILOR_GIVEN_CUT;

  return tailor_measures_select (TAILOR_SHOWN_IN_STUDY_ROWS, given);
}

TailorStudyDesign *
tailor_study_design_new (const TailorSettings *settings,
                         const TailorStudyData *data,
                         GError **error)
{
  g_autoptr (TailorStudyDesign) self = g_atomic_rc_box_new0 (TailorStudyDesign);
  g_autoptr (TailorSettings) shared = NULL;

  self->settings = tailor_study_resolve_settings (settings);
  self->data = *data;
  self->seed = tailor_settings_get_integer (self->settings, "seed");
  self->fixed_bank = tailor_settings_get_flag (self->settings, "fixed-bank");
  self->n_replications = tailor_settings_get_integer (self->settings, "replications");
  self->preset = data->digest == 0 ? tailor_preset_recognise (self->settings) : TAILOR_PRESET_NONE;
  self->n_fill_points = tailor_preset_count_fill_points (self->preset);
  if (tailor_study_design_is_real (self)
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
    self->measures |= find_measures (self, cell);

  return g_steal_pointer (&self);
}

TailorStudyDesign *
tailor_study_design_ref (const TailorStudyDesign *self)
{
  return g_atomic_rc_box_acquire ((TailorStudyDesign *) self);
}

static void
design_clear (gpointer data)
{
  TailorStudyDesign *self = data;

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
tailor_study_design_unref (TailorStudyDesign *self)
{
  g_atomic_rc_box_release_full (self, design_clear);
}
