/* The page's commands: the actions matrix.NAME, their keys, and finding. */

#include <glib/gi18n.h>
#include <math.h>

#include "app/supermatrix/tailor-supermatrix-page-private.h"
#include "app/widgets/tailor-export-dialog.h"
#include "app/widgets/tailor-files.h"
#include "app/widgets/tailor-sharing.h"
#include "supermatrix/tailor-lesson.h"
#include "supermatrix/tailor-matrix-numbers.h"

#define ZOOM_STEP 2.0

static void
option_cb (GSimpleAction *action, GVariant *state, gpointer user_data)
{
  tailor_supermatrix_page_set_option (user_data, g_action_get_name (G_ACTION (action)), state);
}

/* In the lesson, the text goes along to the first step of the stage. */
static void
stage_cb (GSimpleAction *action, GVariant *state, gpointer user_data)
{
  TailorSupermatrixPage *self = user_data;
  const TailorStage stage = CLAMP (g_variant_get_int32 (state), 0, TAILOR_N_STAGES - 1);
  int step = 0;

  while (tailor_lesson_steps[step].stage != stage)
    step++;
  if (self->step != TAILOR_NO_LESSON)
    tailor_supermatrix_page_set_step (self, step);
  else
    tailor_supermatrix_page_set_stage (self, stage);
}

static void
lesson_cb (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  tailor_supermatrix_page_set_step (user_data, 0);
}

static void
leave_lesson_cb (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  tailor_supermatrix_page_set_step (user_data, TAILOR_NO_LESSON);
}

static void
turn_cb (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  TailorSupermatrixPage *self = user_data;

  tailor_supermatrix_page_set_step (
      self, self->step + (action == tailor_supermatrix_page_get_action (self, "next") ? 1 : -1));
}

static void
zoom_cb (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  TailorSupermatrixPage *self = user_data;

  tailor_matrix_view_zoom (
      self->view, action == tailor_supermatrix_page_get_action (self, "zoom-in")    ? ZOOM_STEP
                  : action == tailor_supermatrix_page_get_action (self, "zoom-out") ? 1 / ZOOM_STEP
                                                                                    : 0);
}

static void
share_cb (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  g_autoptr (TailorFigure) figure = tailor_supermatrix_page_dup_figure (user_data);

  if (action == tailor_supermatrix_page_get_action (user_data, "copy"))
    tailor_copy_figure (user_data, figure);
  else if (action == tailor_supermatrix_page_get_action (user_data, "export"))
    tailor_export_dialog_present (user_data, figure);
  else
    tailor_save_figure_numbers (user_data, figure);
}

static gboolean
write_matrix_cb (GOutputStream *stream,
                 gconstpointer matrix,
                 GCancellable *cancellable,
                 GError **error)
{
  return tailor_matrix_write_csv (matrix, stream, cancellable, error);
}

static void
save_matrix_cb (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  TailorSupermatrixPage *self = user_data;
  const TailorFileFilter filters[] = { { _ ("CSV files"), "csv" }, { NULL } };

  tailor_save_as (user_data,
                  &(TailorFileQuestion){ _ ("Save the Whole Matrix"), "supermatrix.csv", filters },
                  write_matrix_cb, tailor_supermatrix_ref (self->matrix),
                  (GDestroyNotify) tailor_supermatrix_unref);
}

static void
find_cb (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  TailorSupermatrixPage *self = user_data;

  gtk_widget_set_visible (GTK_WIDGET (self->search_entry), TRUE);
  gtk_widget_grab_focus (GTK_WIDGET (self->search_entry));
}

/* Where the answers of @element turn from right to wrong: against the nearest of the other kind. */
static TailorCell
find_frontier (const TailorSupermatrix *matrix, TailorElement element)
{
  const TailorSide side = !element.side;
  const double *scores = matrix->now->scores[side];
  const double own = matrix->now->scores[element.side][element.index];
  TailorElement nearest = { side, matrix->order[side][0] };

  for (guint32 i = 0; i < matrix->n[side]; i++)
    if (fabs (scores[i] - own) < fabs (scores[nearest.index] - own))
      nearest.index = i;

  return element.side == TAILOR_SIDE_PERSONS ? (TailorCell){ element, nearest }
                                             : (TailorCell){ nearest, element };
}

static void
search (TailorSupermatrixPage *self, gboolean onwards)
{
  const char *text = gtk_editable_get_text (GTK_EDITABLE (self->search_entry));
  TailorCell cell;

  gtk_widget_remove_css_class (GTK_WIDGET (self->search_entry), "error");
  if (self->matrix == NULL || text[0] == '\0')
    return;

  onwards &= self->found.index < self->matrix->n[self->found.side];
  if (!tailor_supermatrix_find (self->matrix, text, onwards ? &self->found : NULL, &self->found))
    {
      gtk_widget_add_css_class (GTK_WIDGET (self->search_entry), "error");
      return;
    }

  cell = find_frontier (self->matrix, self->found);
  tailor_supermatrix_page_select (self, &self->found);
  tailor_matrix_view_zoom_to (self->view, &cell);
}

static void
search_changed_cb (TailorSupermatrixPage *self)
{
  search (self, FALSE);
}

static void
next_match_cb (TailorSupermatrixPage *self)
{
  search (self, TRUE);
}

static void
end_search_cb (TailorSupermatrixPage *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->view));
  gtk_widget_set_visible (GTK_WIDGET (self->search_entry), FALSE);
  gtk_editable_set_text (GTK_EDITABLE (self->search_entry), "");
}

static void
add_stage_buttons (TailorSupermatrixPage *self)
{
  for (TailorStage stage = 0; stage < TAILOR_N_STAGES; stage++)
    {
      GtkWidget *button = gtk_toggle_button_new ();

      gtk_button_set_child (GTK_BUTTON (button),
                            g_object_new (GTK_TYPE_LABEL, "justify", GTK_JUSTIFY_CENTER,
                                          "ellipsize", PANGO_ELLIPSIZE_END, NULL));
      gtk_widget_set_tooltip_text (button,
                                   _ (tailor_choices_find (tailor_stage_choices, stage)->label));
      gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "i", stage);
      gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "matrix.stage");
      gtk_box_append (self->stages, button);
    }
}

/* They work wherever the focus is, as long as the page is on screen. */
static void
add_keys (TailorSupermatrixPage *self)
{
  static const char *const keys[][2] = {
    { "<Control>plus|<Control>equal|<Control>KP_Add", "matrix.zoom-in" },
    { "<Control>minus|<Control>KP_Subtract", "matrix.zoom-out" },
    { "<Control>0", "matrix.zoom-reset" },
    { "<Control>f", "matrix.find" },
    { "<Control>c", "matrix.copy" },
  };
  GtkShortcutController *controller = GTK_SHORTCUT_CONTROLLER (gtk_shortcut_controller_new ());

  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    gtk_shortcut_controller_add_shortcut (
        controller, gtk_shortcut_new (gtk_shortcut_trigger_parse_string (keys[i][0]),
                                      gtk_named_action_new (keys[i][1])));
  for (TailorStage stage = 0; stage < TAILOR_N_STAGES; stage++)
    gtk_shortcut_controller_add_shortcut (
        controller, gtk_shortcut_new_with_arguments (
                        gtk_keyval_trigger_new (GDK_KEY_1 + stage, GDK_CONTROL_MASK),
                        gtk_named_action_new ("matrix.stage"), "i", stage));
  gtk_shortcut_controller_set_scope (controller, GTK_SHORTCUT_SCOPE_MANAGED);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (controller));
}

void
tailor_supermatrix_page_add_actions (TailorSupermatrixPage *self)
{
  static const GActionEntry entries[] = {
    { "stage", NULL, "i", "0", stage_cb },
    { "sort", NULL, "i", "0", option_cb },
    { "changes", NULL, NULL, "true", option_cb },
    { "lesson", lesson_cb },
    { "leave-lesson", leave_lesson_cb },
    { "previous", turn_cb },
    { "next", turn_cb },
    { "zoom-in", zoom_cb },
    { "zoom-out", zoom_cb },
    { "zoom-reset", zoom_cb },
    { "find", find_cb },
    { "copy", share_cb },
    { "export", share_cb },
    { "save-numbers", share_cb },
    { "save-matrix", save_matrix_cb },
  };

  self->actions = g_simple_action_group_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), entries, G_N_ELEMENTS (entries),
                                   self);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "matrix", G_ACTION_GROUP (self->actions));
  tailor_supermatrix_page_set_stage (self, TAILOR_STAGE_G);
  tailor_supermatrix_page_update_actions (self);
  add_stage_buttons (self);
  add_keys (self);

  g_signal_connect_swapped (self->search_entry, "search-changed", G_CALLBACK (search_changed_cb),
                            self);
  g_signal_connect_swapped (self->search_entry, "next-match", G_CALLBACK (next_match_cb), self);
  g_signal_connect_swapped (self->search_entry, "activate", G_CALLBACK (next_match_cb), self);
  g_signal_connect_swapped (self->search_entry, "stop-search", G_CALLBACK (end_search_cb), self);
}
