#include "live/tailor-sitting-setup.h"

#include <glib/gi18n.h>

#include "core/tailor-names.h"
#include "io/import/tailor-import.h"
#include "io/import/tailor-test-plan-file.h"
#include "irt/tailor-bank-match.h"
#include "irt/tailor-bank-sample.h"
#include "live/tailor-credentials.h"
#include "live/tailor-roster.h"
#include "live/tailor-sitting-engine.h"

/* An author's difficulty counts as much as one calibrated on so many persons, with a usual slope.
 */
#define AUTHOR_PERSONS "5"
#define AUTHOR_SLOPE 1.7

static const TailorSettingSpec specs[] = {
  { "form", TAILOR_SETTING_TEXT, N_ ("Form"),
    N_ ("Give only the questions of these names, parted by commas") },
  { "roster", TAILOR_SETTING_FILE, N_ ("Roster"), N_ ("A list of the only names that may join") },
  { "time-limit", TAILOR_SETTING_REAL, N_ ("Time limit"),
    N_ ("The minutes that each examinee has, not counting pauses"), NULL, 0.001, 100000 },
  { "paused", TAILOR_SETTING_FLAG, N_ ("Start paused"),
    N_ ("Let the class join, and show no question until the test is resumed"), "false" },
  { "max-examinees", TAILOR_SETTING_INTEGER, N_ ("Most examinees"),
    N_ ("No more than this many may join"), "5000", 1, TAILOR_MAX_EXAMINEES, .advanced = TRUE },
  { NULL },
};

const TailorSettingGroup tailor_sitting_settings = { N_ ("Sitting"), specs };

static gboolean
check_keys (const TailorQuestions *questions, GError **error)
{
  g_autoptr (GPtrArray) lacking = g_ptr_array_new ();
  g_autofree char *names = NULL;

  for (gsize j = 0; j < questions->n_questions; j++)
    if (questions->questions[j].key == TAILOR_NO_KEY)
      g_ptr_array_add (lacking, questions->questions[j].name);
  if (lacking->len == 0)
    return TRUE;

  names = tailor_names_quote (lacking);
  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_INPUT,
               ngettext ("The question %s has no key. Say which choice is right.",
                         "The questions %s have no key. Say which choices are right.",
                         lacking->len),
               names);

  return FALSE;
}

/* Takes the settings of the sitting that are given, and for a new one the others too. A pause is
 * for the beginning only: the same command must continue a test that was killed. */
static gboolean
take_rules (TailorSittingRecord *record,
            const TailorSettings *settings,
            gboolean is_new,
            GPtrArray *notes,
            GError **error)
{
  const char *roster = tailor_settings_get_text (settings, "roster");

  if (is_new)
    record->is_paused = tailor_settings_get_flag (settings, "paused");
  if (is_new || tailor_settings_is_given (settings, "max-examinees"))
    record->max_examinees = tailor_settings_get_integer (settings, "max-examinees");
  if (tailor_settings_is_given (settings, "time-limit"))
    record->time_limit = 60 * tailor_settings_get_real (settings, "time-limit");
  if (roster == NULL)
    return TRUE;

  g_ptr_array_set_size (record->roster, 0);

  return tailor_roster_read (roster, record->roster, notes, error);
}

/* Returns: (transfer full) (nullable): a bank of the author's difficulties, if there are any. */
static TailorBank *
bank_from_author (const TailorQuestions *questions)
{
  g_autoptr (TailorBank) bank = tailor_bank_new (questions->n_questions);
  g_autoptr (TailorLabels) samples = tailor_labels_new ();
  gboolean has_any = FALSE;

  for (gsize j = 0; j < questions->n_questions; j++)
    {
      const double difficulty = questions->questions[j].difficulty;

      bank->items[j] = (TailorItem){ isnan (difficulty) ? NAN : AUTHOR_SLOPE, difficulty, 0, 1 };
      tailor_labels_append (samples, AUTHOR_PERSONS, -1);
      has_any |= !isnan (difficulty);
    }
  bank->attributes = tailor_attributes_new (questions->n_questions);
  tailor_attributes_add (bank->attributes, TAILOR_SAMPLE_ATTRIBUTE, samples);

  return has_any ? g_steal_pointer (&bank) : NULL;
}

static gboolean
take_bank (TailorSittingRecord *record,
           const TailorSettings *settings,
           const TailorLabels *names,
           GPtrArray *notes,
           GError **error)
{
  const char *path = tailor_settings_get_text (settings, "bank");
  g_autoptr (GFile) file = NULL;
  g_autoptr (TailorDataset) dataset = NULL;

  if (path == NULL)
    return TRUE;

  file = g_file_new_for_path (path);
  dataset = tailor_dataset_load (file, TAILOR_DATASET_BANK, settings, NULL, error);
  if (dataset == NULL)
    return FALSE;

  record->bank = tailor_bank_match (dataset->bank, dataset->name, names, notes, error);
  if (record->bank != NULL && tailor_method_from_settings (settings)->prepare == NULL)
    tailor_offers_add (tailor_notes_add (notes, TAILOR_NOTE_WARNING,
                                         _ ("This method takes no known parameters from a bank. "
                                            "Give it as the prior bank to start from it."))
                           ->offers,
                       "prior-bank", path);

  return record->bank != NULL;
}

/* Returns: (transfer full): the method's own of @settings. Files go by their names alone, since a
 * sitting must not tell where its teacher keeps things. */
static TailorSettings *
copy_options (const TailorSettings *settings)
{
  TailorSettings *options = tailor_settings_new ();

  tailor_sitting_engine_declare_settings (options);
  tailor_settings_merge (options, settings);
  for (gsize k = 0; k < tailor_settings_get_n_specs (options); k++)
    {
      const TailorSettingSpec *spec = tailor_settings_get_spec (options, k, NULL);

      if (spec->kind == TAILOR_SETTING_FILE && tailor_settings_is_given (options, spec->name))
        {
          g_autofree char *name =
              g_filename_display_basename (tailor_settings_get_text (options, spec->name));

          tailor_settings_put (options, spec->name, name);
        }
    }

  return options;
}

static gboolean
take_plan (TailorSittingRecord *record,
           const TailorSettings *settings,
           GPtrArray *notes,
           GError **error)
{
  g_autoptr (TailorTestPlan) plan =
      tailor_sitting_engine_load_plan (record, settings, notes, error);
  g_autoptr (TailorSettings) options = copy_options (settings);

  if (plan == NULL)
    return FALSE;

  record->prior_bank = plan->prior_bank != NULL ? tailor_bank_ref (plan->prior_bank)
                                                : bank_from_author (record->questions);
  record->options = g_variant_ref_sink (tailor_settings_to_variant (options));
  tailor_test_plan_settle (plan, options);
  record->settings = g_variant_ref_sink (tailor_settings_to_variant (options));

  return TRUE;
}

TailorSittingRecord *
tailor_sitting_setup_new (const TailorQuestions *questions,
                          const TailorSettings *settings,
                          GPtrArray *notes,
                          GError **error)
{
  g_autoptr (TailorLabels) names = tailor_questions_dup_names (questions);
  g_autoptr (TailorSittingRecord) record = tailor_sitting_record_new (questions);
  g_autoptr (TailorSittingEngine) trial = NULL;

  record->code = tailor_code_new ();
  record->shuffle_seed = tailor_secret_draw ();
  if (tailor_settings_find (settings, "seed") != NULL)
    record->seed = tailor_settings_get_integer (settings, "seed");

  if (!check_keys (questions, error) || !take_rules (record, settings, TRUE, notes, error)
      || !take_bank (record, settings, names, notes, error)
      || !take_plan (record, settings, notes, error))
    return NULL;

  trial = tailor_sitting_engine_new (record, NULL, 1, NULL, error);

  return trial != NULL ? g_steal_pointer (&record) : NULL;
}

/* The title may follow the name of a file, and is left aside. */
static gboolean
are_same_questions (const TailorQuestions *a, const TailorQuestions *b)
{
  g_autoptr (GVariant) of_a = g_variant_ref_sink (tailor_questions_to_variant (a));
  TailorQuestions retitled = *b;
  g_autoptr (GVariant) of_b = NULL;

  retitled.title = a->title;
  of_b = g_variant_ref_sink (tailor_questions_to_variant (&retitled));

  return g_variant_equal (of_a, of_b);
}

static gboolean
check_options (const TailorSittingRecord *record, const TailorSettings *settings, GError **error)
{
  g_autoptr (TailorSettings) options = copy_options (settings);

  for (gsize k = 0; k < tailor_settings_get_n_specs (options); k++)
    {
      const TailorSettingSpec *spec = tailor_settings_get_spec (options, k, NULL);
      const char *stored = NULL;

      g_variant_lookup (record->options, spec->name, "&s", &stored);
      if (tailor_settings_is_given (options, spec->name)
          && g_strcmp0 (stored, tailor_settings_get_text (options, spec->name)) != 0)
        {
          g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
                       _ ("The sitting was begun with another value of “%s”, and all its examinees "
                          "must have the same test. Leave that setting out, or begin a new "
                          "sitting."),
                       _ (spec->label));
          return FALSE;
        }
    }

  return TRUE;
}

gboolean
tailor_sitting_setup_continue (TailorSittingRecord *record,
                               const TailorQuestions *questions,
                               const TailorSettings *settings,
                               GPtrArray *notes,
                               GError **error)
{
  if (record->has_ended)
    {
      g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_INPUT,
                           _ ("The sitting has ended. Begin a new one in another file, or resume "
                              "this one first."));
      return FALSE;
    }
  if (questions != NULL && !are_same_questions (record->questions, questions))
    {
      g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_INPUT,
                           _ ("The sitting holds other questions than these. Begin a new one in "
                              "another file, or give the sitting itself in place of the questions "
                              "to continue it."));
      return FALSE;
    }
  if (questions == NULL && tailor_settings_is_given (settings, "form"))
    {
      g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
                           _ ("A sitting keeps the questions that it began with. Leave the form "
                              "out, or begin a new sitting."));
      return FALSE;
    }
  if (!check_options (record, settings, error)
      || !take_rules (record, settings, FALSE, notes, error))
    return FALSE;

  tailor_notes_add (notes, TAILOR_NOTE_INFO,
                    ngettext ("The sitting is continued, with the %u examinee that it has.",
                              "The sitting is continued, with the %u examinees that it has.",
                              record->persons->len),
                    record->persons->len);

  return TRUE;
}
