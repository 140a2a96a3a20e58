/* What the page has on show: its matrix, the chosen cell and the step of the lesson. */

#include <glib/gi18n.h>

#include "app/supermatrix/tailor-supermatrix-page-private.h"
#include "commands/run/tailor-run.h"
#include "supermatrix/tailor-lesson.h"
#include "supermatrix/tailor-matrix-figure.h"
#include "supermatrix/tailor-matrix-numbers.h"
#include "supermatrix/tailor-matrix-words.h"

#define SPINNER_DELAY_MS 400

typedef struct
{
  TailorMatrixSource *source;
  TailorMatrixOptions options;
  TailorSupermatrix *previous; /* (nullable) */
} Query;

static void
query_free (gpointer data)
{
  Query *query = data;

  tailor_matrix_source_unref (query->source);
  g_clear_pointer (&query->previous, tailor_supermatrix_unref);
  g_free (query);
}

static gpointer
make_matrix (gpointer input, TailorContext *context, GError **error)
{
  const Query *query = input;

  return tailor_supermatrix_new (query->source, &query->options, query->previous, context, error);
}

GSimpleAction *
tailor_supermatrix_page_get_action (TailorSupermatrixPage *self, const char *name)
{
  return G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self->actions), name));
}

TailorMatrixOptions
tailor_supermatrix_page_get_options (TailorSupermatrixPage *self)
{
  GActionGroup *group = G_ACTION_GROUP (self->actions);
  g_autoptr (GVariant) stage = g_action_group_get_action_state (group, "stage");
  g_autoptr (GVariant) sort = g_action_group_get_action_state (group, "sort");
  g_autoptr (GVariant) changes = g_action_group_get_action_state (group, "changes");

  return (TailorMatrixOptions){ .stage = g_variant_get_int32 (stage),
                                g_variant_get_int32 (sort),
                                g_variant_get_boolean (changes) };
}

/* The lesson keeps the order of the file. */
static TailorMatrixOptions
get_options_in_force (TailorSupermatrixPage *self)
{
  const TailorMatrixOptions chosen = tailor_supermatrix_page_get_options (self);

  return self->step == TAILOR_NO_LESSON
             ? chosen
             : (TailorMatrixOptions){ .stage = chosen.stage, TAILOR_SORT_FILE };
}

void
tailor_supermatrix_page_set_option (TailorSupermatrixPage *self, const char *name, GVariant *state)
{
  g_simple_action_set_state (tailor_supermatrix_page_get_action (self, name), state);
  tailor_supermatrix_page_update (self);
}

void
tailor_supermatrix_page_set_stage (TailorSupermatrixPage *self, TailorStage stage)
{
  tailor_supermatrix_page_set_option (self, "stage", g_variant_new_int32 (stage));
}

void
tailor_supermatrix_page_update_actions (TailorSupermatrixPage *self)
{
  const TailorMatrixLayout *layout = tailor_matrix_view_get_layout (self->view);
  const gboolean is_zoomed = layout != NULL && !tailor_matrix_layout_is_whole (layout);
  const gboolean in_lesson = self->step != TAILOR_NO_LESSON;
  const gboolean has_matrix = self->matrix != NULL;
  const struct
  {
    const char *name;
    gboolean enabled;
  } states[] = {
    { "sort", !in_lesson },
    { "changes", !in_lesson },
    { "previous", self->step > 0 },
    { "next", in_lesson && self->step < TAILOR_N_LESSON_STEPS - 1 },
    { "zoom-out", is_zoomed },
    { "zoom-reset", is_zoomed },
    { "find", has_matrix },
    { "copy", has_matrix },
    { "export", has_matrix },
    { "save-numbers", has_matrix },
    { "save-matrix",
      has_matrix && tailor_supermatrix_get_size (self->matrix) <= TAILOR_MATRIX_MAX_WRITTEN },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (states); i++)
    g_simple_action_set_enabled (tailor_supermatrix_page_get_action (self, states[i].name),
                                 states[i].enabled);
}

static TailorSession *
get_session (TailorSupermatrixPage *self)
{
  return tailor_page_get_session (TAILOR_PAGE (self));
}

static gboolean
has_element (const TailorSupermatrixPage *self, TailorElement element)
{
  return self->matrix != NULL && element.index < self->matrix->n[element.side];
}

static const TailorSteps *
get_steps (TailorSupermatrixPage *self)
{
  return self->source != NULL ? self->source->steps : NULL;
}

/* Returns whether the session's selection is in the matrix. */
static gboolean
get_selection (TailorSupermatrixPage *self, TailorElement *element)
{
  gsize index = 0;
  const TailorSelectionKind kind = tailor_session_get_selection (get_session (self), &index);

  if (kind == TAILOR_SELECTION_ITEM && get_steps (self) != NULL)
    index = get_steps (self)->first[MIN (index, get_steps (self)->n_items)];
  *element =
      (TailorElement){ kind == TAILOR_SELECTION_PERSON ? TAILOR_SIDE_PERSONS : TAILOR_SIDE_ITEMS,
                       index };

  return kind != TAILOR_SELECTION_NONE && self->step == TAILOR_NO_LESSON
         && has_element (self, *element);
}

/* The lesson's persons and items are not those of the other pages. */
static void
share_selection (TailorSupermatrixPage *self, const TailorElement *element)
{
  tailor_matrix_view_set_selection (self->view, element);
  if (self->step != TAILOR_NO_LESSON)
    return;

  self->choosing = TRUE;
  if (element == NULL)
    tailor_session_select (get_session (self), TAILOR_SELECTION_NONE, 0);
  else if (element->side == TAILOR_SIDE_PERSONS)
    tailor_session_select (get_session (self), TAILOR_SELECTION_PERSON, element->index);
  else if (get_steps (self) == NULL)
    tailor_session_select (get_session (self), TAILOR_SELECTION_ITEM, element->index);
  else if (element->index < get_steps (self)->n_steps)
    tailor_session_select (get_session (self), TAILOR_SELECTION_ITEM,
                           get_steps (self)->item_of_step[element->index]);
  self->choosing = FALSE;
}

static void
explain (TailorSupermatrixPage *self, const TailorCell *cell)
{
  TailorExplanation *old = g_steal_pointer (&self->explanation);

  if (cell != NULL && has_element (self, cell->row) && has_element (self, cell->column))
    {
      self->explanation = tailor_explanation_new (self->matrix, cell);
      tailor_explanation_view_show (self->explanation_view, self->explanation, self->matrix);
    }
  /* Not sooner, because @cell may lie in it. */
  g_clear_pointer (&old, tailor_explanation_free);
  tailor_matrix_view_set_explanation (self->view, self->explanation);
  gtk_widget_set_visible (GTK_WIDGET (self->explanation_view), self->explanation != NULL);
  gtk_widget_set_visible (self->hint, self->explanation == NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->view), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  self->explanation != NULL ? self->explanation->verdict
                                                            : gtk_label_get_text (self->sentence),
                                  -1);
}

void
tailor_supermatrix_page_select (TailorSupermatrixPage *self, const TailorElement *element)
{
  explain (self, NULL);
  share_selection (self, element);
}

static void
cell_chosen_cb (TailorSupermatrixPage *self, const TailorCell *cell)
{
  explain (self, cell);
  if (cell == NULL)
    share_selection (self, NULL);
  else
    share_selection (self, tailor_cell_get_block (cell) == TAILOR_BLOCK_WRONG ? &cell->column
                                                                              : &cell->row);
}

/* The explanation stays in the panel, for the next link. */
static void
link_chosen_cb (TailorSupermatrixPage *self, const TailorElement *link)
{
  share_selection (self, link);
  tailor_matrix_view_reveal (self->view, *link);
  tailor_matrix_view_set_explanation (self->view, NULL);
}

static void
selection_changed_cb (TailorSupermatrixPage *self)
{
  TailorElement element;
  gboolean selected;

  if (self->choosing || self->step != TAILOR_NO_LESSON)
    return;

  selected = get_selection (self, &element);
  explain (self, NULL);
  tailor_matrix_view_set_selection (self->view, selected ? &element : NULL);
  if (selected)
    tailor_matrix_view_reveal (self->view, element);
}

static void
label_stages (TailorSupermatrixPage *self)
{
  GtkWidget *button = gtk_widget_get_first_child (GTK_WIDGET (self->stages));

  for (TailorStage stage = 0; stage < TAILOR_N_STAGES; stage++)
    {
      g_autofree char *markup = g_markup_printf_escaped (
          "%s\n<span size='small' weight='normal'>%s</span>", tailor_stage_get_name (stage),
          tailor_stage_get_symbol (stage, self->matrix->now->source->rule.route));

      gtk_label_set_markup (GTK_LABEL (gtk_button_get_child (GTK_BUTTON (button))), markup);
      button = gtk_widget_get_next_sibling (button);
    }
}

static void
show_words (TailorSupermatrixPage *self)
{
  g_autofree char *sentence = tailor_matrix_make_sentence (self->matrix);
  g_autofree char *title = tailor_matrix_make_title (self->matrix);

  gtk_label_set_text (self->sentence,
                      self->step == TAILOR_NO_LESSON
                          ? sentence
                          : _ ("The worked example of Cudeck, McCormick and Cliff (1979)"));
  gtk_label_set_text (self->stage_title, title);
  gtk_label_set_text (self->stage_text, tailor_matrix_describe_stage (self->matrix));
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->view), GTK_ACCESSIBLE_PROPERTY_LABEL, title,
                                  -1);
  label_stages (self);
}

/* Takes over @matrix (nullable). */
static void
show_matrix (TailorSupermatrixPage *self, TailorSupermatrix *matrix)
{
  g_autoptr (TailorSupermatrix) old = self->matrix;
  const gboolean is_same_cohort =
      old != NULL && matrix != NULL && old->now->source->cohort == matrix->now->source->cohort;
  TailorElement element;

  self->matrix = matrix;
  tailor_matrix_view_set_matrix (self->view, matrix);
  if (matrix != NULL)
    show_words (self);
  tailor_matrix_view_set_selection (self->view, get_selection (self, &element) ? &element : NULL);
  if (is_same_cohort && self->explanation != NULL)
    explain (self, &self->explanation->cell);
  else
    explain (self, self->step != TAILOR_NO_LESSON ? tailor_lesson_steps[self->step].cell : NULL);
  tailor_supermatrix_page_update_actions (self);
}

static void
spin_cb (gpointer user_data)
{
  TailorSupermatrixPage *self = user_data;

  self->spinner_timer = 0;
  gtk_spinner_start (self->spinner);
}

static void
stop_spinner (TailorSupermatrixPage *self)
{
  g_clear_handle_id (&self->spinner_timer, g_source_remove);
  gtk_spinner_stop (self->spinner);
}

static gpointer
prepare_matrix (gpointer owner)
{
  TailorSupermatrixPage *self = owner;
  Query *query;

  if (self->source == NULL || !gtk_widget_get_mapped (owner))
    return NULL;

  query = g_new (Query, 1);
  query->source = tailor_matrix_source_ref (self->source);
  query->options = get_options_in_force (self);
  query->options.round =
      tailor_playback_get_round (tailor_session_get_playback (get_session (self)));
  query->previous = self->matrix != NULL ? tailor_supermatrix_ref (self->matrix) : NULL;
  if (self->spinner_timer == 0)
    self->spinner_timer = g_timeout_add_once (SPINNER_DELAY_MS, spin_cb, self);

  return query;
}

static void
deliver_matrix (gpointer self, gpointer matrix)
{
  stop_spinner (self);
  show_matrix (self, matrix);
}

static void
abandon_matrix (TailorSupermatrixPage *self)
{
  tailor_refresher_abandon (self->maker);
  stop_spinner (self);
}

void
tailor_supermatrix_page_update (TailorSupermatrixPage *self)
{
  tailor_refresher_request (self->maker);
}

/* Takes over @source (nullable). */
static void
set_source (TailorSupermatrixPage *self, TailorMatrixSource *source)
{
  g_autoptr (TailorMatrixSource) old = self->source;

  self->source = source;
  if (old == NULL || source == NULL || old->cohort != source->cohort)
    {
      abandon_matrix (self);
      show_matrix (self, NULL);
    }
  gtk_stack_set_visible_child_name (self->stack, source != NULL ? "matrix" : "empty");
  tailor_supermatrix_page_update (self);
}

void
tailor_supermatrix_page_set_step (TailorSupermatrixPage *self, int step)
{
  const TailorResult *result = tailor_page_get_result (TAILOR_PAGE (self));
  const TailorRun *run = result != NULL ? tailor_result_get_run (result) : NULL;
  const gboolean was_in_lesson = self->step != TAILOR_NO_LESSON;
  g_autofree char *progress = NULL;

  self->step = step;
  gtk_widget_set_visible (self->lesson_card, step != TAILOR_NO_LESSON);
  gtk_widget_set_visible (self->stage_card, step == TAILOR_NO_LESSON);
  if (step == TAILOR_NO_LESSON)
    {
      set_source (self,
                  run != NULL ? tailor_matrix_source_new_for_run (run->cohort, run->log) : NULL);
      if (was_in_lesson)
        tailor_supermatrix_page_set_stage (self, TAILOR_STAGE_G);
      return;
    }

  if (!was_in_lesson)
    set_source (self, tailor_lesson_new_source (TAILOR_ROUTE_ITEMS));
  progress = g_strdup_printf (_ ("Step %d of %d"), step + 1, TAILOR_N_LESSON_STEPS);
  gtk_label_set_text (self->lesson_progress, progress);
  gtk_label_set_text (self->lesson_title, _ (tailor_lesson_steps[step].title));
  gtk_label_set_text (self->lesson_text, _ (tailor_lesson_steps[step].text));
  explain (self, tailor_lesson_steps[step].cell);
  tailor_supermatrix_page_set_stage (self, tailor_lesson_steps[step].stage);
  tailor_supermatrix_page_update_actions (self);
}

TailorFigure *
tailor_supermatrix_page_dup_figure (TailorPage *page)
{
  TailorSupermatrixPage *self = TAILOR_SUPERMATRIX_PAGE (page);
  const TailorResult *result = tailor_page_get_result (page);
  TailorFigure *figure;

  if (self->matrix == NULL)
    return NULL;

  figure = tailor_matrix_figure_new (self->matrix, tailor_matrix_view_get_layout (self->view));
  if (self->step == TAILOR_NO_LESSON && result != NULL)
    {
      g_autofree char *provenance = tailor_result_get_provenance (result);

      tailor_figure_set_provenance (figure, provenance);
    }

  return figure;
}

void
tailor_supermatrix_page_follow_session (TailorSupermatrixPage *self)
{
  static const TailorRefresherClass maker = {
    .work = { make_matrix, query_free, (GDestroyNotify) tailor_supermatrix_unref,
              .is_heavy = TRUE },
    .prepare = prepare_matrix,
    .deliver = deliver_matrix,
  };

  self->maker = tailor_refresher_new (&maker, self);
  g_signal_connect_swapped (self, "map", G_CALLBACK (tailor_refresher_resume), self->maker);
  g_signal_connect (self, "unmap", G_CALLBACK (abandon_matrix), NULL);
  g_signal_connect_object (tailor_session_get_playback (get_session (self)), "notify::round",
                           G_CALLBACK (tailor_supermatrix_page_update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (get_session (self), "notify::selection",
                           G_CALLBACK (selection_changed_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_swapped (self->view, "cell-chosen", G_CALLBACK (cell_chosen_cb), self);
  g_signal_connect_swapped (self->explanation_view, "element-chosen", G_CALLBACK (link_chosen_cb),
                            self);
}
