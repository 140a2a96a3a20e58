/* The Assemble page: the forms, their blueprint, and the pool that they are chosen from. */

#include <glib/gi18n.h>

#include "app/assemble/tailor-pool-view.h"
#include "app/blueprint/tailor-blueprint-editor.h"
#include "app/data/tailor-importer.h"
#include "app/page/tailor-page.h"
#include "app/widgets/tailor-files.h"
#include "app/widgets/tailor-result-view.h"
#include "commands/form-pair/tailor-item-list.h"

#define TAILOR_TYPE_ASSEMBLE_PAGE (tailor_assemble_page_get_type ())
G_DECLARE_FINAL_TYPE (TailorAssemblePage, tailor_assemble_page, TAILOR, ASSEMBLE_PAGE, TailorPage)

struct _TailorAssemblePage
{
  TailorPage parent_instance;

  GtkStack *stack;
  GtkWidget *content;
  TailorResultView *summary;
  GtkWidget *next_steps;
  GtkDropDown *form_chooser;
  GtkWidget *compare_button;
  TailorResultView *figures;
  TailorBlueprintEditor *editor;
  TailorPoolView *pool;
  TailorResultView *tables;
  GtkWidget *sidebar_header;
  AdwPreferencesRow *source_row;
  GtkWidget *close_button;
};

G_DEFINE_FINAL_TYPE (TailorAssemblePage, tailor_assemble_page, TAILOR_TYPE_PAGE)

static TailorAnalysis *
get_analysis (TailorAssemblePage *self)
{
  return tailor_page_get_analysis (TAILOR_PAGE (self));
}

static gboolean
has_answers (TailorAssemblePage *self)
{
  const TailorDataset *source = tailor_assemble_analysis_get_source (get_analysis (self));

  return source != NULL && source->kind == TAILOR_DATASET_RESPONSES;
}

static void
list_forms (TailorAssemblePage *self, guint n_forms)
{
  GtkStringList *names = GTK_STRING_LIST (gtk_drop_down_get_model (self->form_chooser));
  const guint n_before = g_list_model_get_n_items (G_LIST_MODEL (names));

  if (n_before > n_forms)
    gtk_string_list_splice (names, n_forms, n_before - n_forms, NULL);
  for (gsize f = n_before; f < n_forms; f++)
    gtk_string_list_take (names, g_strdup_printf (_ ("Form %zu"), f + 1));
  gtk_widget_set_visible (GTK_WIDGET (self->form_chooser), n_forms > 1);
  gtk_widget_set_visible (self->next_steps, n_forms > 0);
}

static void
show_blueprint (TailorAssemblePage *self, const TailorDataset *source)
{
  TailorAnalysis *analysis = get_analysis (self);
  g_autoptr (GPtrArray) forms = g_ptr_array_new_with_free_func (g_free);

  for (gsize f = 0; f < tailor_assemble_analysis_count_forms (analysis); f++)
    g_ptr_array_add (forms, tailor_assemble_analysis_mark_form (analysis, f));
  tailor_blueprint_editor_set_pool (self->editor, tailor_assemble_analysis_get_pool (analysis),
                                    source != NULL ? source->import : NULL);
  tailor_blueprint_editor_set_forms (self->editor, forms);
  tailor_blueprint_editor_set_blueprint (self->editor,
                                         tailor_assemble_analysis_dup_blueprint (analysis));
}

static void
blueprint_edited_cb (TailorAssemblePage *self)
{
  tailor_assemble_analysis_set_blueprint (get_analysis (self),
                                          tailor_blueprint_editor_get_blueprint (self->editor));
}

/* Out of sight it waits, or a large pool would slow every change of the data. */
static void
update (TailorAssemblePage *self)
{
  TailorAnalysis *analysis = get_analysis (self);
  const TailorDataset *source = tailor_assemble_analysis_get_source (analysis);

  if (!gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  gtk_stack_set_visible_child_name (self->stack, source != NULL ? "forms" : "empty");
  adw_preferences_row_set_title (self->source_row, source != NULL ? source->name : _ ("No items"));
  gtk_widget_set_visible (self->close_button,
                          tailor_analysis_get_input (analysis, 0) != NULL && !has_answers (self));
  gtk_widget_set_visible (self->compare_button, has_answers (self));
  list_forms (self, tailor_assemble_analysis_count_forms (analysis));
  show_blueprint (self, source);
  tailor_pool_view_sync (self->pool, analysis);
}

static void
imported_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (TailorAssemblePage) self = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (TailorDataset) bank = tailor_import_finish (result, &error);

  if (bank != NULL)
    tailor_assemble_analysis_open (get_analysis (self), bank);
  else
    tailor_document_report (tailor_page_get_document (TAILOR_PAGE (self)), error);
}

static void
file_chosen_cb (GtkWidget *widget, GFile *file, gpointer data)
{
  TailorDocument *document = tailor_page_get_document (TAILOR_PAGE (widget));

  if (file != NULL)
    tailor_import_file_async (widget, tailor_document_get_reader (document), file,
                              TAILOR_DATASET_BANK, imported_cb, g_object_ref (widget));
}

static void
open_bank_cb (TailorAssemblePage *self)
{
  tailor_choose_file (GTK_WIDGET (self), &(TailorFileQuestion){ _ ("Open an Item Bank") },
                      file_chosen_cb, NULL, NULL);
}

static void
close_bank_cb (TailorAssemblePage *self)
{
  tailor_assemble_analysis_open (
      get_analysis (self),
      tailor_session_get_dataset (tailor_page_get_session (TAILOR_PAGE (self))));
}

/* Returns: (transfer full): by item, whether it is in the form that is chosen. */
static gboolean *
mark_chosen_form (TailorAssemblePage *self)
{
  return tailor_assemble_analysis_mark_form (get_analysis (self),
                                             gtk_drop_down_get_selected (self->form_chooser));
}

/* Returns: (transfer full): a request for the job called @name, on the source of the items. */
static TailorRequest *
request_on_source (TailorAssemblePage *self, const char *name)
{
  TailorRequest *request = tailor_request_new (tailor_job_find (name));

  tailor_request_add_input (request, tailor_assemble_analysis_get_source (get_analysis (self)));

  return request;
}

/* The form becomes test Y, and the old form or else the whole test X. */
static void
open_in_efficiency_cb (TailorAssemblePage *self)
{
  TailorPage *page = TAILOR_PAGE (self);
  TailorRequest *request = request_on_source (self, "efficiency");
  TailorAnalysis *pair =
      tailor_session_find_analysis (tailor_page_get_session (page), request->job);
  const char *old_form = tailor_settings_get_text (tailor_page_get_settings (page), "old-form");
  g_autofree gboolean *given = mark_chosen_form (self);
  g_autofree char *form = tailor_item_list_write (
      tailor_assemble_analysis_get_pool (get_analysis (self)).labels, given);

  tailor_settings_put (request->settings, "y", "list");
  tailor_settings_put (request->settings, "y-list", form);
  tailor_settings_put (request->settings, "x", old_form != NULL ? "list" : "all");
  tailor_settings_put (request->settings, "x-list", old_form);
  tailor_analysis_get_spec (pair)->start_over (pair, tailor_request_get_input (request, 0));
  tailor_document_run_request (tailor_page_get_document (page), request);
}

/* Compare holds out items of its own choosing, so it takes the form's length and not its list. */
static void
open_in_compare_cb (TailorAssemblePage *self)
{
  const TailorLabels *labels = tailor_assemble_analysis_get_pool (get_analysis (self)).labels;
  TailorRequest *request = request_on_source (self, "compare");
  g_autofree gboolean *given = mark_chosen_form (self);
  gsize length = 0;

  for (gsize j = 0; j < tailor_labels_get_length (labels); j++)
    length += given[j];
  tailor_settings_put_number (request->settings, "length", MAX (length, 1));
  tailor_document_run_request (tailor_page_get_document (TAILOR_PAGE (self)), request);
}

static gboolean
tailor_assemble_page_shows_setting (TailorPage *page, const char *name)
{
  static const char *const on_the_page[] = { "rules", "enemy-sets", "pin", "bar", NULL };

  /* The page reads these files into the blueprint, so only a project can have set them. */
  if (g_str_equal (name, "blueprint") || g_str_equal (name, "enemies"))
    return tailor_settings_is_given (tailor_page_get_settings (page), name);
  if (g_str_equal (name, "bank"))
    return has_answers (TAILOR_ASSEMBLE_PAGE (page));
  if (g_str_equal (name, "overlap"))
    return tailor_settings_get_integer (tailor_page_get_settings (page), "forms") > 1;

  return !g_strv_contains (on_the_page, name);
}

static void
tailor_assemble_page_show_result (TailorPage *page, const TailorResult *result)
{
  TailorAssemblePage *self = TAILOR_ASSEMBLE_PAGE (page);

  tailor_result_view_set_result (self->summary, result);
  tailor_result_view_set_result (self->figures, result);
  tailor_result_view_set_result (self->tables, result);
}

static void
tailor_assemble_page_constructed (GObject *object)
{
  TailorAssemblePage *self = TAILOR_ASSEMBLE_PAGE (object);

  G_OBJECT_CLASS (tailor_assemble_page_parent_class)->constructed (object);

  tailor_page_set_sidebar_header (TAILOR_PAGE (self), self->sidebar_header);
  g_signal_connect (self, "analysis-notify::settings", G_CALLBACK (update), NULL);
  g_signal_connect (self, "analysis-notify::result", G_CALLBACK (update), NULL);
  g_signal_connect_swapped (self->editor, "edited", G_CALLBACK (blueprint_edited_cb), self);
  g_signal_connect_after (self, "map", G_CALLBACK (update), NULL);
}

static void
describe_page (TailorPageClass *klass)
{
  klass->name = "assemble";
  klass->title = N_ ("Assemble");
  klass->icon_name = "tailor-assemble-symbolic";
  klass->summary = N_ ("Choose the items of a shorter form, or of several parallel ones.");
  klass->help = N_ (
      "Set a length, and the form follows. With a cut score it keeps the whole test’s decisions as "
      "far as it can; with abilities it has the most information there; and with an old form it "
      "matches that with the fewest items.\n\n"
      "Every form meets the blueprint. Pin an item to put it in every form, or bar it to keep it "
      "out.\n\n"
      "With answers, the headline figures are cross-validated: the choice is repeated without the "
      "persons who judge it. The tables have the list of items and the conversion of scores.");
  klass->question = N_ ("Which items should a shorter form have?");
  klass->has_own_blueprint = TRUE;
  klass->group = TAILOR_PAGE_GROUP_FORMS;
  klass->number = 8;
  klass->analysis = &tailor_assemble_analysis;
  klass->has_own_empty_state = TRUE;
  klass->shows_setting = tailor_assemble_page_shows_setting;
  klass->show_result = tailor_assemble_page_show_result;
}

static void
tailor_assemble_page_class_init (TailorAssemblePageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->constructed = tailor_assemble_page_constructed;
  describe_page (TAILOR_PAGE_CLASS (klass));

  g_type_ensure (TAILOR_TYPE_BLUEPRINT_EDITOR);
  g_type_ensure (TAILOR_TYPE_POOL_VIEW);
  g_type_ensure (TAILOR_TYPE_RESULT_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-assemble-page.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorAssemblePage, stack);
  gtk_widget_class_bind_template_child (widget_class, TailorAssemblePage, content);
  gtk_widget_class_bind_template_child (widget_class, TailorAssemblePage, summary);
  gtk_widget_class_bind_template_child (widget_class, TailorAssemblePage, next_steps);
  gtk_widget_class_bind_template_child (widget_class, TailorAssemblePage, form_chooser);
  gtk_widget_class_bind_template_child (widget_class, TailorAssemblePage, compare_button);
  gtk_widget_class_bind_template_child (widget_class, TailorAssemblePage, figures);
  gtk_widget_class_bind_template_child (widget_class, TailorAssemblePage, editor);
  gtk_widget_class_bind_template_child (widget_class, TailorAssemblePage, pool);
  gtk_widget_class_bind_template_child (widget_class, TailorAssemblePage, tables);
  gtk_widget_class_bind_template_child (widget_class, TailorAssemblePage, sidebar_header);
  gtk_widget_class_bind_template_child (widget_class, TailorAssemblePage, source_row);
  gtk_widget_class_bind_template_child (widget_class, TailorAssemblePage, close_button);
  gtk_widget_class_bind_template_callback (widget_class, open_bank_cb);
  gtk_widget_class_bind_template_callback (widget_class, close_bank_cb);
  gtk_widget_class_bind_template_callback (widget_class, open_in_efficiency_cb);
  gtk_widget_class_bind_template_callback (widget_class, open_in_compare_cb);
}

static void
tailor_assemble_page_init (TailorAssemblePage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  tailor_result_view_set_parts (self->summary, TAILOR_RESULT_SENTENCE | TAILOR_RESULT_HEADLINES);
  tailor_result_view_set_parts (self->figures, TAILOR_RESULT_FIGURES);
  tailor_result_view_set_parts (self->tables, TAILOR_RESULT_NOTES | TAILOR_RESULT_TABLES);
  gtk_stack_add_named (self->stack, tailor_scrolled_page_new (self->content), "forms");
}
