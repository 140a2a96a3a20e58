#include "app/supermatrix/tailor-explanation-view.h"

#include <glib/gi18n.h>

#include "core/tailor-table.h"

#define MAX_NAMES 40

struct _TailorExplanationView
{
  AdwBin parent_instance;

  GtkLabel *title;
  GtkLabel *verdict;
  GtkLabel *wins;
  GtkLabel *losses;
  GtkLabel *z;
  GtkLabel *wins_heading;
  GtkLabel *wins_names;
  GtkLabel *losses_heading;
  GtkLabel *losses_names;
};

G_DEFINE_FINAL_TYPE (TailorExplanationView, tailor_explanation_view, ADW_TYPE_BIN)

/* A link is the element's side, a colon and its index. */
static gboolean
link_cb (TailorExplanationView *self, const char *link)
{
  const TailorElement element = { g_ascii_digit_value (link[0]),
                                  g_ascii_strtoull (link + 2, NULL, 10) };

  g_signal_emit_by_name (self, "element-chosen", &element);

  return GDK_EVENT_STOP;
}

static void
tailor_explanation_view_class_init (TailorExplanationViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  g_signal_new ("element-chosen", TAILOR_TYPE_EXPLANATION_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-explanation-view.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorExplanationView, title);
  gtk_widget_class_bind_template_child (widget_class, TailorExplanationView, verdict);
  gtk_widget_class_bind_template_child (widget_class, TailorExplanationView, wins);
  gtk_widget_class_bind_template_child (widget_class, TailorExplanationView, losses);
  gtk_widget_class_bind_template_child (widget_class, TailorExplanationView, z);
  gtk_widget_class_bind_template_child (widget_class, TailorExplanationView, wins_heading);
  gtk_widget_class_bind_template_child (widget_class, TailorExplanationView, wins_names);
  gtk_widget_class_bind_template_child (widget_class, TailorExplanationView, losses_heading);
  gtk_widget_class_bind_template_child (widget_class, TailorExplanationView, losses_names);
  gtk_widget_class_bind_template_callback (widget_class, link_cb);
}

static void
tailor_explanation_view_init (TailorExplanationView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static void
show_number (GtkLabel *label, double value, guint digits)
{
  g_autofree char *text = tailor_format_number (value, TAILOR_COLUMN_NUMBER, digits);

  gtk_label_set_text (label, text);
}

static void
show_evidence (GtkLabel *heading,
               GtkLabel *names,
               const TailorEvidence *evidence,
               const TailorSupermatrix *matrix)
{
  const guint n = evidence->indices->len;
  g_autoptr (GString) markup = g_string_new (n == 0 ? _ ("None") : "");

  for (guint i = 0; i < MIN (n, MAX_NAMES); i++)
    {
      const TailorElement element = tailor_evidence_get (evidence, i);
      g_autofree char *link =
          g_markup_printf_escaped ("<a href='%d:%u'>%s</a>", element.side, element.index,
                                   tailor_supermatrix_get_label (matrix, element));

      g_string_append_printf (markup, i > 0 ? ", %s" : "%s", link);
    }
  if (n > MAX_NAMES)
    {
      g_string_append_c (markup, '\n');
      g_string_append_printf (markup, ngettext ("…and %u more", "…and %u more", n - MAX_NAMES),
                              n - MAX_NAMES);
    }

  gtk_label_set_text (heading, evidence->heading);
  /* Setting it anew would take the focus from the link that was just activated. */
  if (!g_str_equal (gtk_label_get_label (names), markup->str))
    gtk_label_set_markup (names, markup->str);
}

void
tailor_explanation_view_show (TailorExplanationView *self,
                              const TailorExplanation *explanation,
                              const TailorSupermatrix *matrix)
{
  g_return_if_fail (TAILOR_IS_EXPLANATION_VIEW (self));

  gtk_label_set_text (self->title, explanation->title);
  gtk_label_set_text (self->verdict, explanation->verdict);
  show_number (self->wins, explanation->wins.indices->len, 0);
  show_number (self->losses, explanation->losses.indices->len, 0);
  show_number (self->z, explanation->z, 2);
  show_evidence (self->wins_heading, self->wins_names, &explanation->wins, matrix);
  show_evidence (self->losses_heading, self->losses_names, &explanation->losses, matrix);
}
