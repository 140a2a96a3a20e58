#include "commands/questions/tailor-questions-job.h"

#include <glib/gi18n.h>

#include "core/tailor-sentences.h"
#include "data/tailor-markdown.h"
#include "io/questions/tailor-question-file.h"

/* With fewer questions, everyone is asked most of them. */
#define FEW_QUESTIONS 15

static const TailorSettingSpec specs[] = {
  { "sheet", TAILOR_SETTING_TEXT, N_ ("Sheet"), N_ ("The workbook’s sheet, by name or number"),
    .advanced = TRUE },
  { "encoding", TAILOR_SETTING_TEXT, N_ ("Encoding"),
    N_ ("A text file’s encoding, such as Windows-1252, if not UTF-8"), .advanced = TRUE },
  { NULL },
};

static const TailorSettingGroup group = { N_ ("Reading Files"), specs };

static void
declare (TailorSettings *settings)
{
  tailor_settings_add_group (settings, &group);
}

static TailorTable *
make_table (const TailorQuestions *questions)
{
  static const TailorColumn columns[] = {
    { "item", N_ ("Item"), TAILOR_COLUMN_TEXT },
    { "remark", N_ ("Remark"), TAILOR_COLUMN_TEXT },
    { "question", N_ ("Question"), TAILOR_COLUMN_TEXT },
    { "choices", N_ ("Choices"), TAILOR_COLUMN_NUMBER },
    { "key", N_ ("Key"), TAILOR_COLUMN_TEXT },
    { "right_choice", N_ ("Right choice"), TAILOR_COLUMN_TEXT },
    { "shuffled", N_ ("Shuffled"), TAILOR_COLUMN_FLAG },
    { NULL },
  };
  TailorTable *table =
      tailor_table_new (TAILOR_QUESTION_TABLE, _ ("Questions"), TAILOR_JSON_OBJECTS, columns);

  tailor_table_add_rows (table, questions->n_questions);
  for (gsize j = 0; j < questions->n_questions; j++)
    {
      const TailorQuestion *question = &questions->questions[j];
      const gboolean has_key = question->key != TAILOR_NO_KEY;
      const char letter[] = { has_key ? (char) ('A' + question->key) : '\0', '\0' };
      g_autofree char *text = tailor_markdown_to_line (question->text, questions);
      g_autofree char *right =
          tailor_markdown_to_line (has_key ? question->choices[question->key] : "", questions);

      tailor_table_set_text (table, j, 0, question->name);
      if (!has_key || tailor_question_find_repeated_choice (question) >= 0)
        tailor_table_set_text (table, j, 1, has_key ? _ ("Repeated choice") : _ ("No key"));
      tailor_table_set_text (table, j, 2, text);
      tailor_table_set_number (table, j, 3, question->n_choices);
      tailor_table_set_text (table, j, 4, letter);
      tailor_table_set_text (table, j, 5, right);
      tailor_table_set_number (table, j, 6, !question->keeps_order);
    }
  tailor_attributes_add_to_table (questions->attributes, table);

  return table;
}

static char *
write_sentence (const TailorQuestions *questions, const GPtrArray *notes)
{
  const gsize n = questions->n_questions;
  GString *text = g_string_new (NULL);
  gboolean has_warning = FALSE;
  gsize n_keyless = 0;

  for (gsize j = 0; j < n; j++)
    n_keyless += questions->questions[j].key == TAILOR_NO_KEY;
  for (guint i = 0; i < notes->len; i++)
    has_warning |= ((const TailorNote *) notes->pdata[i])->severity == TAILOR_NOTE_WARNING;

  if (n_keyless > 0)
    tailor_sentences_add (text,
                          ngettext ("The test cannot be given yet: %zu question has no key.",
                                    "The test cannot be given yet: %zu questions have no key.",
                                    n_keyless),
                          n_keyless);
  else if (has_warning)
    tailor_sentences_add (text,
                          ngettext ("%zu question can be given, but read the warnings first.",
                                    "%zu questions can be given, but read the warnings first.", n),
                          n);
  else
    tailor_sentences_add (
        text,
        ngettext ("%zu question is ready to be given.", "%zu questions are ready to be given.", n),
        n);
  if (n < FEW_QUESTIONS)
    tailor_sentences_add (text, "%s", _ ("With so few, tailoring has little to choose from."));

  return g_string_free (text, FALSE);
}

TailorResult *
tailor_questions_describe (const TailorRequest *request,
                           const TailorQuestions *questions,
                           const GPtrArray *notes)
{
  TailorResult *result = tailor_request_new_result (request);

  g_free (result->subject);
  result->subject = g_strdup (questions->title);
  result->sentence = write_sentence (questions, notes);
  result->detail = tailor_questions_ref (questions);
  tailor_notes_extend (result->notes, notes);
  tailor_result_add_value (result,
                           &(TailorColumn){ "questions", N_ ("Questions"), TAILOR_COLUMN_NUMBER },
                           questions->n_questions);
  tailor_result_add_table (result, make_table (questions));

  return result;
}

static TailorResult *
run (const TailorRequest *request, TailorContext *context, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (request->paths[0]);
  g_autoptr (GPtrArray) notes = tailor_notes_new ();
  g_autoptr (TailorQuestions) questions =
      tailor_questions_load (file, request->settings, notes, context, error);

  return questions != NULL ? tailor_questions_describe (request, questions, notes) : NULL;
}

static GVariant *
store (gconstpointer detail)
{
  return tailor_questions_to_variant (detail);
}

static gpointer
restore (GVariant *variant, GError **error)
{
  return tailor_questions_new_from_variant (variant, error);
}

static const TailorDetailClass detail = { (GDestroyNotify) tailor_questions_unref, store, restore };

const TailorJobClass tailor_questions_job = {
  .name = "questions",
  .title = N_ ("Questions"),
  .summary = N_ ("List a file’s questions, and what needs a look before they are given"),
  .operands = "QUESTIONS",
  .min_inputs = 1,
  .max_inputs = 1,
  .declare = declare,
  .run = run,
  .detail = &detail,
};
