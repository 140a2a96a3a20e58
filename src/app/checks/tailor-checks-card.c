#include "app/checks/tailor-checks-card.h"

#include "commands/check/tailor-check.h"

/* Up to here the checks take about a second. */
#define MAX_CELLS 3000000

const TailorAnalysisSpec tailor_checks_analysis = {
  .name = "check",
  .job = "check",
  .flags = TAILOR_ANALYSIS_AUTOMATIC | TAILOR_ANALYSIS_DESCRIBES_DATA,
};

struct _TailorChecksCard
{
  GtkButton parent_instance;

  GtkLabel *findings;
  TailorSession *session;
  TailorAnalysis *analysis; /* (unowned) */
  gboolean is_parent_mapped;
  gboolean is_watching;
};

G_DEFINE_FINAL_TYPE (TailorChecksCard, tailor_checks_card, GTK_TYPE_BUTTON)

static void
update_watching (TailorChecksCard *self)
{
  const TailorDataset *dataset = tailor_session_get_dataset (self->session);
  const gboolean watches = self->is_parent_mapped && dataset != NULL
                           && dataset->answers->n_persons * dataset->answers->n_items <= MAX_CELLS;

  if (watches != self->is_watching)
    tailor_analysis_watch (self->analysis, watches);
  self->is_watching = watches;
}

static void
parent_map_cb (TailorChecksCard *self)
{
  self->is_parent_mapped = TRUE;
  update_watching (self);
}

static void
parent_unmap_cb (TailorChecksCard *self)
{
  self->is_parent_mapped = FALSE;
  update_watching (self);
}

static void
result_changed_cb (TailorChecksCard *self)
{
  const TailorResult *result = tailor_analysis_get_result (self->analysis);
  const TailorTable *table =
      result != NULL ? tailor_result_find_table (result, TAILOR_CHECK_FINDING_TABLE) : NULL;
  g_autoptr (GString) text = g_string_new (NULL);

  for (gsize row = 0; table != NULL && row < tailor_table_get_n_rows (table); row++)
    {
      g_autofree char *finding = tailor_table_format (table, row, 0);

      g_string_append_printf (text, "%s%s", row > 0 ? " · " : "", finding);
    }
  gtk_label_set_text (self->findings, text->str);
  gtk_widget_set_visible (GTK_WIDGET (self), text->len > 0);
}

static void
tailor_checks_card_dispose (GObject *object)
{
  TailorChecksCard *self = TAILOR_CHECKS_CARD (object);

  if (self->session != NULL)
    parent_unmap_cb (self);
  G_OBJECT_CLASS (tailor_checks_card_parent_class)->dispose (object);

  g_clear_object (&self->session);
}

static void
tailor_checks_card_class_init (TailorChecksCardClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tailor_checks_card_dispose;
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-checks-card.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorChecksCard, findings);
}

static void
tailor_checks_card_init (TailorChecksCard *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
tailor_checks_card_new (TailorSession *session, GtkWidget *parent)
{
  TailorChecksCard *self = g_object_new (TAILOR_TYPE_CHECKS_CARD, NULL);

  self->session = g_object_ref (session);
  self->analysis = tailor_session_add_analysis (session, &tailor_checks_analysis);
  g_signal_connect_object (parent, "map", G_CALLBACK (parent_map_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (parent, "unmap", G_CALLBACK (parent_unmap_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "notify::dataset", G_CALLBACK (update_watching), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->analysis, "notify::result", G_CALLBACK (result_changed_cb), self,
                           G_CONNECT_SWAPPED);
  result_changed_cb (self);

  return GTK_WIDGET (self);
}
