#include "commands/live/tailor-results-views.h"

#include <glib/gi18n.h>

#include "core/tailor-statistics.h"
#include "data/tailor-markdown.h"

static const TailorColumn person_columns[] = {
  { "name", N_ ("Name"), TAILOR_COLUMN_TEXT },
  { "score", N_ ("Grade"), TAILOR_COLUMN_PERCENT, 0,
    N_ ("The share of all the questions that this person is expected to get right") },
  { "lower", N_ ("At least"), TAILOR_COLUMN_PERCENT, 0,
    N_ ("The lower end of its interval (95%)") },
  { "upper", N_ ("At most"), TAILOR_COLUMN_PERCENT, 0, N_ ("The upper end of its interval (95%)") },
  { "error", N_ ("Standard error"), TAILOR_COLUMN_PERCENT, 1 },
  { "rank", N_ ("Rank"), TAILOR_COLUMN_NUMBER },
  { "asked", N_ ("Answers"), TAILOR_COLUMN_NUMBER },
  { "right", N_ ("Right"), TAILOR_COLUMN_NUMBER, 0,
    N_ ("Abler persons get harder questions, so this number does not compare them") },
  { "state", N_ ("State"), TAILOR_COLUMN_TEXT, .wording = tailor_examinee_states },
  { NULL },
};

static const TailorColumn cut_columns[] = {
  { "passes", N_ ("Passes"), TAILOR_COLUMN_FLAG },
  { "pass_chance", N_ ("Chance of passing"), TAILOR_COLUMN_PERCENT },
};

static const TailorColumn item_columns[] = {
  { "name", N_ ("Item"), TAILOR_COLUMN_TEXT },
  { "key", N_ ("Key"), TAILOR_COLUMN_TEXT },
  { "withdrawn", N_ ("Withdrawn"), TAILOR_COLUMN_FLAG },
  { "asked", N_ ("Answers"), TAILOR_COLUMN_NUMBER },
  { "right", N_ ("Right"), TAILOR_COLUMN_NUMBER },
  { "score", N_ ("Place in the order"), TAILOR_COLUMN_NUMBER, 2, N_ ("Higher is harder") },
  { "question", N_ ("Question"), TAILOR_COLUMN_TEXT },
  { NULL },
};

static const TailorColumn answer_columns[] = {
  { "name", N_ ("Name"), TAILOR_COLUMN_TEXT },
  { "item", N_ ("Item"), TAILOR_COLUMN_TEXT },
  { "choice", N_ ("Choice"), TAILOR_COLUMN_TEXT },
  { "right", N_ ("Right"), TAILOR_COLUMN_FLAG },
  { "seconds", N_ ("Seconds"), TAILOR_COLUMN_NUMBER, 1 },
  { NULL },
};

/* Fills the cells of @row from @column on. */
static void
set_numbers (TailorTable *table, gsize row, gsize column, const double *numbers, gsize n)
{
  for (gsize k = 0; k < n; k++)
    tailor_table_set_number (table, row, column + k, numbers[k]);
}

static void
set_letter (TailorTable *table, gsize row, gsize column, guint choice)
{
  tailor_table_set_text (table, row, column, (const char[]){ (char) ('A' + choice), '\0' });
}

TailorTable *
tailor_results_persons_table (const TailorGrades *grades, const TailorSittingStatus *status)
{
  TailorTable *table =
      tailor_table_new ("persons", _ ("Grades"), TAILOR_JSON_OBJECTS, person_columns);
  const gsize state_column = tailor_table_find_column (table, "state");
  const gsize n_cut_columns = isnan (grades->cut) ? 0 : G_N_ELEMENTS (cut_columns);

  for (gsize k = 0; k < n_cut_columns; k++)
    tailor_table_add_column (table, &cut_columns[k]);
  tailor_table_add_rows (table, status->n_joined);
  for (gsize i = 0; i < status->n_joined; i++)
    {
      const TailorExamineeStatus *examinee = &status->examinees[i];
      const TailorGrade *grade = &grades->grades[i];
      const double numbers[] = { grade->share,
                                 grade->lower,
                                 grade->upper,
                                 grade->error,
                                 grade->rank,
                                 examinee->n_answers,
                                 (double) tailor_answers_count_right (grades->answers, i) };

      tailor_table_set_text (table, i, 0, examinee->name);
      set_numbers (table, i, 1, numbers, G_N_ELEMENTS (numbers));
      tailor_table_set_text (table, i, state_column,
                             tailor_choices_find (tailor_examinee_states, examinee->state)->name);
      set_numbers (table, i, state_column + 1,
                   (const double[]){ grade->passes, grade->pass_chance }, n_cut_columns);
    }

  return table;
}

TailorTable *
tailor_results_items_table (const TailorGrades *grades, const TailorSittingStatus *status)
{
  TailorTable *table =
      tailor_table_new ("items", _ ("Questions"), TAILOR_JSON_OBJECTS, item_columns);
  const TailorQuestions *questions = status->questions;
  gsize next_score = status->n_joined;

  tailor_table_add_rows (table, questions->n_questions);
  for (gsize j = 0; j < questions->n_questions; j++)
    {
      const TailorQuestionStatus *item = &status->items[j];
      const gboolean has_score = !item->is_withdrawn && grades->final_scores != NULL;
      const double numbers[] = { item->is_withdrawn, item->n_answers, item->n_right,
                                 has_score ? grades->final_scores[next_score++] : NAN };
      g_autofree char *line = tailor_markdown_to_line (questions->questions[j].text, questions);

      tailor_table_set_text (table, j, 0, questions->questions[j].name);
      set_letter (table, j, 1, item->key);
      set_numbers (table, j, 2, numbers, G_N_ELEMENTS (numbers));
      tailor_table_set_text (table, j, 2 + G_N_ELEMENTS (numbers), line);
    }
  tailor_attributes_add_to_table (questions->attributes, table);

  return table;
}

TailorTable *
tailor_results_answers_table (const TailorSittingRecord *record)
{
  TailorTable *table =
      tailor_table_new ("answers", _ ("Answers"), TAILOR_JSON_NONE, answer_columns);

  tailor_table_add_rows (table, record->answers->len);
  for (guint k = 0; k < record->answers->len; k++)
    {
      const TailorSittingAnswer *answer = tailor_sitting_record_get_answer (record, k);
      const double is_right = tailor_sitting_record_judge (record, answer) == TAILOR_RIGHT;

      tailor_table_set_text (table, k, 0,
                             tailor_sitting_record_get_person (record, answer->person)->name);
      tailor_table_set_text (table, k, 1, record->questions->questions[answer->item].name);
      set_letter (table, k, 2, answer->choice);
      tailor_table_set_number (table, k, 3,
                               record->items[answer->item].is_withdrawn ? NAN : is_right);
      tailor_table_set_number (table, k, 4, round (answer->seconds * 1000.0) / 1000);
    }

  return table;
}

/* A class that is too small to rank stays in the order in which it joined. */
static void
order_persons (const TailorGrades *grades, guint32 *order)
{
  const gsize n_persons = grades->answers->n_persons;
  g_autofree double *keys = g_new (double, n_persons);

  for (gsize i = 0; i < n_persons; i++)
    keys[i] = grades->is_too_small && !isnan (grades->grades[i].share) ? 0 : grades->grades[i].rank;
  tailor_order (keys, n_persons, order);
}

TailorFigure *
tailor_results_grades_figure (const TailorGrades *grades)
{
  const gsize n = grades->n_graded;
  TailorFigure *figure = tailor_figure_new (
      "grades", _ ("Grades"),
      /* xgettext:no-c-format */
      _ ("Each examinee’s expected share right on all the questions, with its 95% interval."));
  g_autofree guint32 *order = g_new (guint32, grades->answers->n_persons);
  g_autofree double *places = g_new (double, n);
  g_autofree double *shares = g_new (double, n);
  g_autofree double *lower = g_new (double, n);
  g_autofree double *upper = g_new (double, n);
  g_autoptr (TailorLabels) names = NULL;
  const TailorAxis x = { grades->is_too_small ? _ ("Examinees, as they joined") : _ ("Rank"),
                         TAILOR_AXIS_WHOLE, 0.5, (double) n + 0.5 };
  const TailorAxis y = { _ ("Expected share right"), TAILOR_AXIS_PERCENT, 0, 1 };

  if (n == 0)
    {
      tailor_figure_set_empty_reason (figure, _ ("Nobody has answered yet."));
      return figure;
    }

  order_persons (grades, order);
  names = tailor_labels_select (grades->answers->person_labels, order, n);
  for (gsize k = 0; k < n; k++)
    {
      places[k] = (double) k + 1;
      shares[k] = grades->grades[order[k]].share;
      lower[k] = grades->grades[order[k]].lower;
      upper[k] = grades->grades[order[k]].upper;
    }

  tailor_figure_add_panel (figure, &(TailorPanel){ .x = x, .y = y });
  if (!isnan (grades->cut))
    tailor_figure_add_layer (figure,
                             &(TailorLayer){ TAILOR_LAYER_RULE_Y, _ ("Pass mark"),
                                             .value = grades->cut / grades->answers->n_items });
  tailor_figure_add_layer (figure,
                           &(TailorLayer){ TAILOR_LAYER_POINTS, .n = n, .x = places, .y = shares,
                                           .lower = lower, .upper = upper, .labels = names });

  return figure;
}
