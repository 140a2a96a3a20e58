/* The Efficiency page: two tests, the questions that their data leave open, and the curve. */

#include <glib/gi18n.h>

#include "app/data/tailor-importer.h"
#include "app/efficiency/tailor-test-chooser.h"
#include "app/tailor-page.h"
#include "app/widgets/tailor-files.h"
#include "app/widgets/tailor-result-view.h"
#include "commands/efficiency/tailor-efficiency-settings.h"
#include "commands/efficiency/tailor-item-list.h"

#define TAILOR_TYPE_EFFICIENCY_PAGE (tailor_efficiency_page_get_type ())
G_DECLARE_FINAL_TYPE (TailorEfficiencyPage,
                      tailor_efficiency_page,
                      TAILOR,
                      EFFICIENCY_PAGE,
                      TailorPage)

struct _TailorEfficiencyPage
{
  TailorPage parent_instance;

  GtkStack *stack;
  AdwBin *result_bin;
  AdwStatusPage *common_question;

  TailorResultView *view;
  TailorTestChooser *chooser;          /* The base class keeps it alive. */
  TailorDataset *inputs[TAILOR_SIDES]; /* (nullable): see tailor_test_chooser_sync(). */
  TailorTestSide opening;              /* The test for which a file is being opened. */
};

G_DEFINE_FINAL_TYPE (TailorEfficiencyPage, tailor_efficiency_page, TAILOR_TYPE_PAGE)

static void
announce_settings (TailorEfficiencyPage *self)
{
  TailorPage *page = TAILOR_PAGE (self);

  tailor_session_settings_changed (tailor_page_get_session (page), tailor_page_get_job (page));
}

static gsize
count_shared_items (TailorEfficiencyPage *self)
{
  const TailorAnswers *y = self->inputs[TAILOR_Y]->answers;
  const TailorAnswers *x = self->inputs[TAILOR_X]->answers;

  return y != NULL && x != NULL ? tailor_labels_pair (y->item_labels, x->item_labels, NULL) : 0;
}

/* Returns the name of the stack's page for what must be asked before there is a curve, or NULL. */
static const char *
find_question (TailorEfficiencyPage *self)
{
  const TailorSettings *settings = tailor_page_get_settings (TAILOR_PAGE (self));
  const TailorDataset *y = self->inputs[TAILOR_Y];
  const TailorDataset *x = self->inputs[TAILOR_X];

  if (y == NULL)
    return x != NULL ? "first" : NULL;
  if (x == NULL)
    return y->kind == TAILOR_DATASET_SCORES ? "second" : NULL;
  if (((y->kind | x->kind) & ~TAILOR_DATASET_BANK) != TAILOR_DATASET_RESPONSES)
    return NULL;
  if (!tailor_settings_is_given (settings, "groups"))
    return "groups";
  if (!tailor_settings_is_given (settings, "common-items")
      && !tailor_settings_is_given (settings, "common-list") && count_shared_items (self) > 0)
    return "common";

  return NULL;
}

static void
update (TailorEfficiencyPage *self)
{
  const char *question = find_question (self);
  const char *answer = tailor_page_get_result (TAILOR_PAGE (self)) != NULL ? "result" : "waiting";

  if (g_strcmp0 (question, "common") == 0)
    {
      const gsize n = count_shared_items (self);
      g_autofree char *text = g_strdup_printf (
          ngettext (
              "%zu item label is in both files. Two files may use one label for different items.",
              "%zu item labels are in both files. Two files may use one label for different items.",
              n),
          n);

      adw_status_page_set_description (self->common_question, text);
    }

  gtk_stack_set_visible_child_name (self->stack, question != NULL ? question : answer);
  tailor_test_chooser_sync (self->chooser, self->inputs);
}

static void
hold_input (TailorEfficiencyPage *self, TailorTestSide side, const TailorDataset *dataset)
{
  TailorDataset *old = self->inputs[side];

  self->inputs[side] = dataset != NULL ? tailor_dataset_ref (dataset) : NULL;
  if (old != NULL)
    tailor_dataset_unref (old);
}

static void
reset_group (TailorSettings *settings, const TailorSettingGroup *group)
{
  for (const TailorSettingSpec *spec = group->specs; spec->name != NULL; spec++)
    tailor_settings_put (settings, spec->name, NULL);
}

/* What was said about one file says nothing about the next. */
static void
set_input (TailorEfficiencyPage *self, TailorTestSide side, const TailorDataset *dataset)
{
  TailorSettings *settings = tailor_page_get_settings (TAILOR_PAGE (self));
  const gboolean had_two = self->inputs[TAILOR_X] != NULL;

  hold_input (self, side, dataset);
  reset_group (settings, &tailor_efficiency_form_settings[side]);
  /* Subsets of one test do not outlast it, but a score table's KR-20 does. */
  if (!had_two
      && (side == TAILOR_Y || self->inputs[TAILOR_Y] == NULL
          || self->inputs[TAILOR_Y]->kind != TAILOR_DATASET_SCORES))
    reset_group (settings, &tailor_efficiency_form_settings[tailor_side_get_other (side)]);
  reset_group (settings, &tailor_efficiency_identity_settings);
  tailor_settings_put (settings, "method", NULL);

  tailor_page_restore (TAILOR_PAGE (self), NULL, NULL);
  announce_settings (self);
}

static void
start_over (TailorEfficiencyPage *self, const TailorDataset *dataset)
{
  hold_input (self, TAILOR_X, NULL);
  set_input (self, TAILOR_Y, dataset);
}

static void
data_changed_cb (TailorEfficiencyPage *self, TailorSession *session)
{
  start_over (self, tailor_session_get_dataset (session));
}

static void
imported_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (TailorEfficiencyPage) self = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (TailorDataset) dataset = tailor_import_finish (result, &error);

  if (self->chooser == NULL)
    return;

  if (dataset != NULL)
    set_input (self, self->opening, dataset);
  else
    tailor_session_report (tailor_page_get_session (TAILOR_PAGE (self)), error);
}

static void
file_chosen_cb (GtkWidget *widget, GFile *file, gpointer side)
{
  TailorEfficiencyPage *self = TAILOR_EFFICIENCY_PAGE (widget);
  TailorPage *page = TAILOR_PAGE (self);

  if (file == NULL)
    return;

  self->opening = GPOINTER_TO_INT (side);
  tailor_import_file_async (widget, tailor_session_get_file_worker (tailor_page_get_session (page)),
                            file, tailor_page_get_job (page)->input_kinds, imported_cb,
                            g_object_ref (self));
}

static void
open_cb (GSimpleAction *action, GVariant *target, gpointer user_data)
{
  const TailorTestSide side = g_variant_get_int32 (target) == TAILOR_Y ? TAILOR_Y : TAILOR_X;
  const TailorFileQuestion question = { side == TAILOR_Y ? _ ("Open a File for Test Y")
                                                         : _ ("Open a File for Test X") };

  tailor_choose_file (user_data, &question, file_chosen_cb, GINT_TO_POINTER (side), NULL);
}

static void
close_cb (GSimpleAction *action, GVariant *target, gpointer user_data)
{
  TailorEfficiencyPage *self = user_data;
  const TailorTestSide kept = g_variant_get_int32 (target) == TAILOR_Y ? TAILOR_X : TAILOR_Y;
  g_autoptr (TailorDataset) dataset =
      self->inputs[kept] != NULL ? tailor_dataset_ref (self->inputs[kept]) : NULL;

  start_over (self, dataset);
}

static void
swap_cb (GSimpleAction *action, GVariant *target, gpointer user_data)
{
  TailorEfficiencyPage *self = user_data;
  TailorDataset *y = self->inputs[TAILOR_Y];

  tailor_efficiency_swap (tailor_page_get_settings (TAILOR_PAGE (self)),
                          self->inputs[TAILOR_X] != NULL);
  if (self->inputs[TAILOR_X] != NULL)
    {
      self->inputs[TAILOR_Y] = self->inputs[TAILOR_X];
      self->inputs[TAILOR_X] = y;
      tailor_page_restore (TAILOR_PAGE (self), NULL, NULL);
    }
  announce_settings (self);
}

/* The target is a setting and its value, such as "groups=same". */
static void
answer_cb (GSimpleAction *action, GVariant *target, gpointer user_data)
{
  g_auto (GStrv) words = g_strsplit (g_variant_get_string (target, NULL), "=", 2);

  tailor_settings_put (tailor_page_get_settings (user_data), words[0], words[1]);
  announce_settings (user_data);
}

static void
add_inputs (TailorEfficiencyPage *self, TailorRequest *request)
{
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    if (self->inputs[side] != NULL)
      tailor_request_add_input (request, self->inputs[side]);
}

static gboolean
tailor_efficiency_page_prepare (TailorPage *page, TailorRequest *request, GError **error)
{
  TailorEfficiencyPage *self = TAILOR_EFFICIENCY_PAGE (page);

  if (find_question (self) != NULL)
    {
      g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_AMBIGUOUS,
                           _ ("Answer the question on this page first."));
      return FALSE;
    }

  /* The page runs by itself, so no press of Run dismisses the last refusal. */
  gtk_widget_activate_action (GTK_WIDGET (self), "win.error", "s", "");
  tailor_test_chooser_drop_hidden (self->chooser, request->settings);
  add_inputs (self, request);

  return TRUE;
}

static void
tailor_efficiency_page_show_result (TailorPage *page, const TailorResult *result)
{
  TailorEfficiencyPage *self = TAILOR_EFFICIENCY_PAGE (page);
  const TailorRequest *origin = result != NULL ? tailor_page_get_origin (page) : NULL;

  /* A result from a project brings its inputs with it. */
  for (TailorTestSide side = 0; origin != NULL && side < TAILOR_SIDES; side++)
    hold_input (self, side, tailor_request_get_input (origin, side));

  tailor_result_view_set_result (self->view, result);
  update (self);
}

static void
tailor_efficiency_page_open_example (TailorPage *page)
{
  start_over (TAILOR_EFFICIENCY_PAGE (page), NULL);
  tailor_page_run_preset (page, "lord-1973");
}

/* A second table or bank joins the first; anything else starts a new comparison. */
static gboolean
tailor_efficiency_page_take_dataset (TailorPage *page, const TailorDataset *dataset)
{
  TailorEfficiencyPage *self = TAILOR_EFFICIENCY_PAGE (page);
  const TailorDataset *y = self->inputs[TAILOR_Y];

  if (tailor_page_get_result (page) != NULL)
    tailor_session_offer_undo (tailor_page_get_session (page), _ ("Opened “%s”"), dataset->name);
  if (y != NULL && y->kind == dataset->kind && self->inputs[TAILOR_X] == NULL)
    set_input (self, TAILOR_X, dataset);
  else
    start_over (self, dataset);

  return TRUE;
}

/* The state says whether the first of the inputs is that of Y. */
static GVariant *
tailor_efficiency_page_save_state (TailorPage *page, TailorRequest *draft)
{
  TailorEfficiencyPage *self = TAILOR_EFFICIENCY_PAGE (page);

  add_inputs (self, draft);

  return g_variant_new_boolean (self->inputs[TAILOR_Y] != NULL);
}

static void
tailor_efficiency_page_load_state (TailorPage *page, GVariant *state, const TailorRequest *draft)
{
  TailorEfficiencyPage *self = TAILOR_EFFICIENCY_PAGE (page);
  gboolean has_y;

  if (draft == NULL || !g_variant_is_of_type (state, G_VARIANT_TYPE_BOOLEAN))
    return;

  has_y = g_variant_get_boolean (state);
  hold_input (self, TAILOR_Y, has_y ? tailor_request_get_input (draft, 0) : NULL);
  hold_input (self, TAILOR_X, tailor_request_get_input (draft, has_y));
}

static void
tailor_efficiency_page_constructed (GObject *object)
{
  static const GActionEntry entries[] = {
    { "open", open_cb, "i" },
    { "close", close_cb, "i" },
    { "swap", swap_cb },
    { "answer", answer_cb, "s" },
  };
  TailorEfficiencyPage *self = TAILOR_EFFICIENCY_PAGE (object);
  TailorPage *page = TAILOR_PAGE (object);
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();
  TailorSession *session;

  G_OBJECT_CLASS (tailor_efficiency_page_parent_class)->constructed (object);

  session = tailor_page_get_session (page);
  self->chooser = tailor_test_chooser_new (tailor_page_get_settings (page));
  tailor_page_set_sidebar_header (page, GTK_WIDGET (self->chooser));

  g_action_map_add_action_entries (G_ACTION_MAP (actions), entries, G_N_ELEMENTS (entries), self);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "chooser", G_ACTION_GROUP (actions));
  gtk_widget_insert_action_group (GTK_WIDGET (self->chooser), "chooser", G_ACTION_GROUP (actions));

  g_signal_connect_object (self->chooser, "changed", G_CALLBACK (announce_settings), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "settings-changed::efficiency", G_CALLBACK (update), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "data-changed", G_CALLBACK (data_changed_cb), self,
                           G_CONNECT_SWAPPED);
  data_changed_cb (self, session);
}

static void
tailor_efficiency_page_dispose (GObject *object)
{
  TailorEfficiencyPage *self = TAILOR_EFFICIENCY_PAGE (object);

  self->chooser = NULL;
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    hold_input (self, side, NULL);
  adw_bin_set_child (ADW_BIN (self), NULL);
  gtk_widget_dispose_template (GTK_WIDGET (self), TAILOR_TYPE_EFFICIENCY_PAGE);

  G_OBJECT_CLASS (tailor_efficiency_page_parent_class)->dispose (object);
}

/* Returns: (transfer none): the names of the settings that the chooser shows. */
static const char *const *
list_own_settings (void)
{
  const TailorSettingGroup *groups[] = {
    &tailor_efficiency_form_settings[TAILOR_Y], &tailor_efficiency_form_settings[TAILOR_X],
    &tailor_efficiency_identity_settings,       &tailor_efficiency_standard_settings,
    &tailor_efficiency_simulation_settings,
  };
  GPtrArray *names = g_ptr_array_new_null_terminated (0, NULL, TRUE);

  for (gsize g = 0; g < G_N_ELEMENTS (groups); g++)
    for (const TailorSettingSpec *spec = groups[g]->specs; spec->name != NULL; spec++)
      g_ptr_array_add (names, (gpointer) spec->name);

  return (const char *const *) g_ptr_array_free (names, FALSE);
}

static void
tailor_efficiency_page_class_init (TailorEfficiencyPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  TailorPageClass *page_class = TAILOR_PAGE_CLASS (klass);

  G_OBJECT_CLASS (klass)->constructed = tailor_efficiency_page_constructed;
  G_OBJECT_CLASS (klass)->dispose = tailor_efficiency_page_dispose;

  page_class->name = "efficiency";
  page_class->title = N_ ("Efficiency");
  page_class->icon_name = "tailor-efficiency-symbolic";
  page_class->summary = N_ ("Find which of two tests measures better, and for whom.");
  page_class->help = N_ (
      "A relative efficiency of 2 means that test X would have to be twice as long to measure as "
      "well as test Y at that level of ability. Below 1, X is the better test.\n\n"
      "Compare two parts of one test, or open a second file for X: responses, a score table or an "
      "item bank. Choose “Ticked items” to build a short form and watch the curve follow.\n\n"
      "The solid line is Lord’s formula 16, which needs only the two score distributions. The "
      "dashed line comes from calibrated items. The sentence claims a difference only where the "
      "wider, simultaneous band excludes 1.");
  page_class->flags = TAILOR_PAGE_AUTOMATIC;
  page_class->hidden_settings = list_own_settings ();
  page_class->prepare = tailor_efficiency_page_prepare;
  page_class->show_result = tailor_efficiency_page_show_result;
  page_class->open_example = tailor_efficiency_page_open_example;
  page_class->take_dataset = tailor_efficiency_page_take_dataset;
  page_class->save_state = tailor_efficiency_page_save_state;
  page_class->load_state = tailor_efficiency_page_load_state;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-efficiency-page.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorEfficiencyPage, stack);
  gtk_widget_class_bind_template_child (widget_class, TailorEfficiencyPage, result_bin);
  gtk_widget_class_bind_template_child (widget_class, TailorEfficiencyPage, common_question);
}

static void
tailor_efficiency_page_init (TailorEfficiencyPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->view = TAILOR_RESULT_VIEW (tailor_result_view_new (TAILOR_RESULT_ALL));
  adw_bin_set_child (self->result_bin, tailor_scrolled_page_new (GTK_WIDGET (self->view)));
}
