#include "app/form-pair/tailor-pair-files.h"

#include <glib/gi18n.h>

#include "app/data/tailor-importer.h"
#include "app/widgets/tailor-files.h"

/* A file on its way to a test. */
typedef struct
{
  TailorPage *page; /* (owned) */
  TailorTestSide side;
  gboolean swaps; /* The tests then change places. */
} Opening;

TailorAnalysis *
tailor_page_get_pair (TailorPage *page)
{
  return tailor_session_add_analysis (tailor_page_get_session (page), &tailor_efficiency_analysis);
}

static void
imported_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autofree Opening *opening = user_data;
  g_autoptr (TailorPage) page = opening->page;
  g_autoptr (GError) error = NULL;
  g_autoptr (TailorDataset) dataset = tailor_import_finish (result, &error);

  if (dataset == NULL)
    {
      tailor_document_report (tailor_page_get_document (page), error);
      return;
    }

  tailor_test_pair_open (tailor_page_get_pair (page), opening->side, dataset);
  if (opening->swaps)
    tailor_test_pair_swap (tailor_page_get_pair (page));
}

static void
file_chosen_cb (GtkWidget *widget, GFile *file, gpointer user_data)
{
  TailorPage *page = TAILOR_PAGE (widget);
  Opening *opening;

  if (file == NULL)
    return;

  opening = g_memdup2 (user_data, sizeof (Opening));
  opening->page = g_object_ref (page);
  tailor_import_file_async (
      widget, tailor_document_get_reader (tailor_page_get_document (page)), file,
      tailor_analysis_get_job (tailor_page_get_analysis (page))->input_kinds, imported_cb, opening);
}

static const char *
get_open_title (TailorTestSide side)
{
  return side == TAILOR_Y ? _ ("Open a File for Test Y") : _ ("Open a File for Test X");
}

static void
choose_file (TailorPage *page, TailorTestSide side, gboolean swaps)
{
  const TailorFileQuestion question = { get_open_title (swaps ? tailor_side_get_other (side)
                                                              : side) };
  const Opening opening = { NULL, side, swaps };

  tailor_choose_file (GTK_WIDGET (page), &question, file_chosen_cb,
                      g_memdup2 (&opening, sizeof opening), g_free);
}

static TailorTestSide
get_side (GVariant *target)
{
  return g_variant_get_int32 (target) == TAILOR_Y ? TAILOR_Y : TAILOR_X;
}

static void
open_cb (GSimpleAction *action, GVariant *target, gpointer page)
{
  choose_file (page, get_side (target), FALSE);
}

static void
open_and_swap_cb (GSimpleAction *action, GVariant *target, gpointer page)
{
  choose_file (page, TAILOR_X, TRUE);
}

static void
close_cb (GSimpleAction *action, GVariant *target, gpointer page)
{
  tailor_test_pair_close (tailor_page_get_pair (page), get_side (target));
}

static void
swap_cb (GSimpleAction *action, GVariant *target, gpointer page)
{
  tailor_test_pair_swap (tailor_page_get_pair (page));
}

void
tailor_pair_files_add_actions (TailorPage *page)
{
  static const GActionEntry entries[] = {
    { "open", open_cb, "i" },
    { "open-and-swap", open_and_swap_cb },
    { "close", close_cb, "i" },
    { "swap", swap_cb },
  };
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();

  g_action_map_add_action_entries (G_ACTION_MAP (actions), entries, G_N_ELEMENTS (entries), page);
  gtk_widget_insert_action_group (GTK_WIDGET (page), "chooser", G_ACTION_GROUP (actions));
  gtk_widget_insert_action_group (tailor_page_get_sidebar_header (page), "chooser",
                                  G_ACTION_GROUP (actions));
}

static GtkWidget *
new_button (const char *icon_name, const char *tooltip, const char *action)
{
  GtkWidget *button = gtk_button_new_from_icon_name (icon_name);

  gtk_widget_add_css_class (button, "flat");
  gtk_widget_set_valign (button, GTK_ALIGN_CENTER);
  gtk_widget_set_tooltip_text (button, tooltip);
  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, tooltip,
                                  -1);
  gtk_actionable_set_detailed_action_name (GTK_ACTIONABLE (button), action);

  return button;
}

GtkWidget *
tailor_pair_files_new_swap_button (void)
{
  return new_button ("object-flip-vertical-symbolic", _ ("Swap the Tests"), "chooser.swap");
}

#define TAILOR_TYPE_FILE_ROW (tailor_file_row_get_type ())
G_DECLARE_FINAL_TYPE (TailorFileRow, tailor_file_row, TAILOR, FILE_ROW, AdwActionRow)

struct _TailorFileRow
{
  AdwActionRow parent_instance;

  TailorTestSide side;
  const char *absent;
  GtkWidget *close;
};

G_DEFINE_FINAL_TYPE (TailorFileRow, tailor_file_row, ADW_TYPE_ACTION_ROW)

static void
tailor_file_row_class_init (TailorFileRowClass *klass)
{
}

static void
tailor_file_row_init (TailorFileRow *self)
{
}

static void
update_row (TailorFileRow *self, GParamSpec *pspec, TailorAnalysis *pair)
{
  const TailorDataset *input = tailor_analysis_get_input (pair, self->side);
  g_autofree char *title = g_markup_escape_text (input != NULL ? input->name : self->absent, -1);
  const char *kind = "";

  if (input != NULL && input->kind == TAILOR_DATASET_RESPONSES)
    kind = _ ("Responses");
  else if (input != NULL)
    kind = input->kind == TAILOR_DATASET_SCORES ? _ ("Score table") : _ ("Item bank");

  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (self), title);
  adw_action_row_set_subtitle (ADW_ACTION_ROW (self), kind);
  gtk_widget_set_visible (self->close, input != NULL);
}

GtkWidget *
tailor_pair_files_new_row (TailorAnalysis *pair, TailorTestSide side, const char *absent)
{
  TailorFileRow *self =
      g_object_new (TAILOR_TYPE_FILE_ROW, "title-lines", 1, "focusable", FALSE, NULL);
  const gboolean y = side == TAILOR_Y;

  self->side = side;
  self->absent = absent;
  self->close = new_button ("window-close-symbolic",
                            y ? _ ("Close the File of Test Y") : _ ("Close the File of Test X"),
                            y ? "chooser.close(0)" : "chooser.close(1)");
  adw_action_row_add_suffix (ADW_ACTION_ROW (self), self->close);
  adw_action_row_add_suffix (ADW_ACTION_ROW (self),
                             new_button ("document-open-symbolic", get_open_title (side),
                                         y ? "chooser.open(0)" : "chooser.open(1)"));

  g_signal_connect_object (pair, "notify::settings", G_CALLBACK (update_row), self,
                           G_CONNECT_SWAPPED);
  update_row (self, NULL, pair);

  return GTK_WIDGET (self);
}
