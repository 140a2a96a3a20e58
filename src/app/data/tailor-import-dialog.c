#include "app/data/tailor-import-dialog.h"

#include <glib/gi18n.h>

#include "app/data/tailor-import-cards.h"
#include "app/data/tailor-import-offers.h"
#include "app/widgets/tailor-files.h"
#include "app/widgets/tailor-settings-form.h"
#include "app/widgets/tailor-style.h"

#define COLUMNS_ON_PAGE 50

struct _TailorImportDialog
{
  AdwWindow parent_instance;

  AdwWindowTitle *title;
  GtkProgressBar *progress;
  GtkWidget *verdict;
  GtkLabel *summary;
  GtkFlowBox *answers;
  GtkWidget *sheet_box;
  GtkDropDown *sheets;
  GtkWidget *columns_group;
  GtkWidget *pager;
  GtkBox *columns;
  GtkWidget *codes_group;
  GtkFlowBox *codes;
  GtkLabel *notes;
  AdwBin *form;

  GTask *task; /* Until it has returned. */
  TailorWorker *worker;
  TailorImportWork *draft; /* Holds the settings as they are edited. */
  TailorImportWork *shown; /* (nullable): the last reading. */
  gsize first_column;
};

G_DEFINE_FINAL_TYPE (TailorImportDialog, tailor_import_dialog, ADW_TYPE_WINDOW)

static char *
summarise (const TailorDataset *dataset)
{
  g_autofree char *persons = NULL;

  if (dataset->kind == TAILOR_DATASET_SCORES)
    return g_strdup_printf (_ ("A score table, with scores up to %zu"), dataset->top_score);
  if (dataset->kind == TAILOR_DATASET_BANK)
    return g_strdup_printf (
        ngettext ("A bank of %zu item", "A bank of %zu items", dataset->bank->n_items),
        dataset->bank->n_items);

  persons = tailor_format_number (dataset->answers->n_persons, TAILOR_COLUMN_NUMBER, 0);

  return g_strdup_printf (_ ("Ready to open. Persons × items: %s × %zu"), persons,
                          dataset->answers->n_items);
}

static void
show_verdict (TailorImportDialog *self)
{
  const TailorDataset *dataset = self->shown->dataset;
  g_autofree char *summary = dataset != NULL ? summarise (dataset) : NULL;
  g_autoptr (GString) notes = g_string_new (NULL);
  g_autoptr (TailorOffers) offers = tailor_offers_new ();

  if (dataset == NULL)
    tailor_offers_extend (offers, tailor_error_get_offers (self->shown->error));
  for (guint i = 0; dataset != NULL && i < dataset->notes->len; i++)
    {
      const TailorNote *note = dataset->notes->pdata[i];

      g_string_append_printf (notes, i > 0 ? "\n%s" : "%s", note->text);
      tailor_offers_extend (offers, note->offers);
    }

  gtk_label_set_text (self->summary, dataset != NULL ? summary : self->shown->preview->problem);
  gtk_label_set_text (self->notes, notes->str);
  gtk_widget_set_visible (GTK_WIDGET (self->notes), notes->len > 0);
  tailor_widget_set_css_class (self->verdict, "asking", dataset == NULL);
  tailor_import_offers_show (self->answers, offers, self->draft->settings);
}

static void
show_columns (TailorImportDialog *self)
{
  const gsize n = self->shown->preview->columns->len;

  if (self->first_column >= n)
    self->first_column = 0;
  tailor_import_cards_show_columns (self->columns, self->shown->preview, self->first_column,
                                    MIN (n - self->first_column, COLUMNS_ON_PAGE));
  gtk_widget_set_visible (self->columns_group, n > 0);
  gtk_widget_set_visible (self->pager, n > COLUMNS_ON_PAGE);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "import.earlier", self->first_column > 0);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "import.later",
                                 self->first_column + COLUMNS_ON_PAGE < n);
}

static void
show_work (TailorImportDialog *self, TailorImportWork *work)
{
  const TailorPreview *preview = work->preview;

  g_clear_pointer (&self->shown, tailor_import_work_free);
  self->shown = work;
  if (preview->sheets != NULL && gtk_drop_down_get_model (self->sheets) == NULL)
    {
      g_autoptr (GtkStringList) names = gtk_string_list_new ((const char *const *) preview->sheets);

      gtk_drop_down_set_model (self->sheets, G_LIST_MODEL (names));
      gtk_drop_down_set_selected (self->sheets, preview->sheet);
      gtk_widget_set_visible (self->sheet_box, preview->sheets[1] != NULL);
    }

  show_verdict (self);
  show_columns (self);
  tailor_import_cards_show_codes (self->codes, preview);
  gtk_widget_set_visible (self->codes_group, preview->codes->len > 0);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "import.open", work->dataset != NULL);
}

static void
read_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (TailorImportDialog) self = user_data;
  TailorImportWork *work = tailor_worker_run_finish (TAILOR_WORKER (source), result, NULL);

  if (work != NULL)
    show_work (self, work);
}

static void
put (TailorImportDialog *self, const char *name, const char *text)
{
  tailor_settings_put (self->draft->settings, name, text != NULL && *text != '\0' ? text : NULL);
}

static gboolean
has_changed (TailorImportDialog *self, const char *name)
{
  return self->shown != NULL
         && g_strcmp0 (tailor_settings_get_text (self->shown->settings, name),
                       tailor_settings_get_text (self->draft->settings, name))
                != 0;
}

static void
reread (TailorImportDialog *self)
{
  /* Columns that were chosen in one table mean nothing in another. */
  if (has_changed (self, "layout") || has_changed (self, "sheet"))
    {
      put (self, "id-column", NULL);
      put (self, "item-columns", NULL);
      put (self, "value-column", NULL);
    }

  tailor_settings_form_sync (TAILOR_SETTINGS_FORM (adw_bin_get_child (self->form)));
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "import.open", FALSE);
  tailor_import_work_start (self->draft, self->worker, read_cb, g_object_ref (self));
}

static void
worker_changed_cb (TailorImportDialog *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self->progress), tailor_worker_is_busy (self->worker));
  gtk_progress_bar_set_fraction (self->progress,
                                 MAX (tailor_worker_get_fraction (self->worker), 0));
}

static void
sheet_chosen_cb (TailorImportDialog *self)
{
  if (!gtk_widget_get_visible (self->sheet_box))
    return;

  put (self, "sheet",
       gtk_string_object_get_string (gtk_drop_down_get_selected_item (self->sheets)));
  reread (self);
}

static void
role_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TailorImportDialog *self = TAILOR_IMPORT_DIALOG (widget);
  guint32 column, role;

  g_variant_get (parameter, "(uu)", &column, &role);
  tailor_preview_choose_role (self->shown->preview, column, role, self->draft->settings);
  reread (self);
}

static void
meaning_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TailorImportDialog *self = TAILOR_IMPORT_DIALOG (widget);
  guint32 code, meaning;

  g_variant_get (parameter, "(uu)", &code, &meaning);
  tailor_preview_choose_meaning (self->shown->preview, code, meaning, self->draft->settings);
  reread (self);
}

static void
set_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  const char *name, *text;

  g_variant_get (parameter, "(&s&s)", &name, &text);
  put (TAILOR_IMPORT_DIALOG (widget), name, text);
  reread (TAILOR_IMPORT_DIALOG (widget));
}

static void
file_chosen_cb (GtkWidget *widget, GFile *file, gpointer user_data)
{
  const TailorSettingSpec *spec = user_data;

  if (file == NULL)
    return;

  put (TAILOR_IMPORT_DIALOG (widget), spec->name, g_file_peek_path (file));
  reread (TAILOR_IMPORT_DIALOG (widget));
}

static void
choose_file_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  const TailorSettingSpec *spec = tailor_settings_find (
      TAILOR_IMPORT_DIALOG (widget)->draft->settings, g_variant_get_string (parameter, NULL));

  tailor_choose_file (widget, &(TailorFileQuestion){ _ (spec->label) }, file_chosen_cb,
                      (gpointer) spec, NULL);
}

static void
turn_page_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TailorImportDialog *self = TAILOR_IMPORT_DIALOG (widget);

  self->first_column += g_str_equal (action, "import.later") ? COLUMNS_ON_PAGE : -COLUMNS_ON_PAGE;
  show_columns (self);
}

static void
open_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TailorImportDialog *self = TAILOR_IMPORT_DIALOG (widget);
  g_autoptr (GTask) task = NULL;

  if (!tailor_settings_form_check (TAILOR_SETTINGS_FORM (adw_bin_get_child (self->form))))
    return;

  task = g_steal_pointer (&self->task);
  g_task_return_pointer (task, tailor_dataset_ref (self->shown->dataset),
                         (GDestroyNotify) tailor_dataset_unref);
  gtk_window_destroy (GTK_WINDOW (self));
}

static void
dismiss (GTask *task)
{
  g_task_return_new_error (task, G_IO_ERROR, G_IO_ERROR_CANCELLED, "The import was dismissed");
}

/* A reading in progress holds a reference, so this cannot wait for dispose. */
static void
tailor_import_dialog_unrealize (GtkWidget *widget)
{
  TailorImportDialog *self = TAILOR_IMPORT_DIALOG (widget);
  g_autoptr (GTask) task = g_steal_pointer (&self->task);

  g_signal_handlers_disconnect_by_data (self->worker, self);
  g_signal_handlers_disconnect_by_data (adw_bin_get_child (self->form), self);
  tailor_worker_abandon (self->worker);
  gtk_window_set_transient_for (GTK_WINDOW (self), NULL);
  if (task != NULL)
    dismiss (task);

  GTK_WIDGET_CLASS (tailor_import_dialog_parent_class)->unrealize (widget);
}

static void
tailor_import_dialog_finalize (GObject *object)
{
  TailorImportDialog *self = TAILOR_IMPORT_DIALOG (object);

  g_object_unref (self->worker);
  g_clear_pointer (&self->draft, tailor_import_work_free);
  g_clear_pointer (&self->shown, tailor_import_work_free);

  G_OBJECT_CLASS (tailor_import_dialog_parent_class)->finalize (object);
}

static void
tailor_import_dialog_class_init (TailorImportDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tailor_import_dialog_finalize;
  widget_class->unrealize = tailor_import_dialog_unrealize;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-import-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorImportDialog, title);
  gtk_widget_class_bind_template_child (widget_class, TailorImportDialog, progress);
  gtk_widget_class_bind_template_child (widget_class, TailorImportDialog, verdict);
  gtk_widget_class_bind_template_child (widget_class, TailorImportDialog, summary);
  gtk_widget_class_bind_template_child (widget_class, TailorImportDialog, answers);
  gtk_widget_class_bind_template_child (widget_class, TailorImportDialog, sheet_box);
  gtk_widget_class_bind_template_child (widget_class, TailorImportDialog, sheets);
  gtk_widget_class_bind_template_child (widget_class, TailorImportDialog, columns_group);
  gtk_widget_class_bind_template_child (widget_class, TailorImportDialog, pager);
  gtk_widget_class_bind_template_child (widget_class, TailorImportDialog, columns);
  gtk_widget_class_bind_template_child (widget_class, TailorImportDialog, codes_group);
  gtk_widget_class_bind_template_child (widget_class, TailorImportDialog, codes);
  gtk_widget_class_bind_template_child (widget_class, TailorImportDialog, notes);
  gtk_widget_class_bind_template_child (widget_class, TailorImportDialog, form);
  gtk_widget_class_bind_template_callback (widget_class, sheet_chosen_cb);

  gtk_widget_class_install_action (widget_class, "import.role", "(uu)", role_cb);
  gtk_widget_class_install_action (widget_class, "import.meaning", "(uu)", meaning_cb);
  gtk_widget_class_install_action (widget_class, "import.set", "(ss)", set_cb);
  gtk_widget_class_install_action (widget_class, "import.choose-file", "s", choose_file_cb);
  gtk_widget_class_install_action (widget_class, "import.earlier", NULL, turn_page_cb);
  gtk_widget_class_install_action (widget_class, "import.later", NULL, turn_page_cb);
  gtk_widget_class_install_action (widget_class, "import.open", NULL, open_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
tailor_import_dialog_init (TailorImportDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->worker = tailor_worker_new ();
  g_signal_connect_swapped (self->worker, "changed", G_CALLBACK (worker_changed_cb), self);
}

void
tailor_import_dialog_show (GTask *task, TailorImportWork *work)
{
  static const char *const hidden[] = { "sheet", NULL };
  g_autoptr (TailorImportWork) first = work;
  GtkWidget *parent = GTK_WIDGET (gtk_widget_get_root (g_task_get_source_object (task)));
  g_autofree char *name = NULL;
  TailorImportDialog *self;
  GtkWidget *form;

  if (parent == NULL || !gtk_widget_get_visible (parent))
    {
      dismiss (task);
      return;
    }

  self = g_object_new (TAILOR_TYPE_IMPORT_DIALOG, "transient-for", parent, NULL);
  self->task = g_object_ref (task);
  /* The task keeps the parent alive, so "destroy-with-parent" would wait for ever. */
  g_signal_connect_object (parent, "unrealize", G_CALLBACK (gtk_window_destroy), self,
                           G_CONNECT_SWAPPED);
  self->draft = tailor_import_work_new (&work->source, work->kinds, work->settings);
  name = tailor_source_dup_name (&work->source);
  adw_window_title_set_subtitle (self->title, name);
  form = tailor_settings_form_new (self->draft->settings, hidden);
  g_signal_connect_swapped (form, "changed", G_CALLBACK (reread), self);
  adw_bin_set_child (self->form, form);

  if (work->preview != NULL)
    show_work (self, g_steal_pointer (&first));
  else
    reread (self);
  gtk_window_present (GTK_WINDOW (self));
}
