#include "app/widgets/tailor-note-list.h"

#include <glib/gi18n.h>

#include "app/widgets/tailor-offer-view.h"

/* Measuring a paragraph at the width of one character takes tens of milliseconds. */
#define LEAST_CHARACTERS 40

struct _TailorNoteList
{
  GtkBox parent_instance;

  GtkLabel *title;
  char *shown; /* (nullable): the text of its rows, which are kept while that stays the same. */
};

G_DEFINE_FINAL_TYPE (TailorNoteList, tailor_note_list, GTK_TYPE_BOX)

static void
tailor_note_list_finalize (GObject *object)
{
  g_free (TAILOR_NOTE_LIST (object)->shown);

  G_OBJECT_CLASS (tailor_note_list_parent_class)->finalize (object);
}

static void
tailor_note_list_class_init (TailorNoteListClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tailor_note_list_finalize;
}

/* The title wraps because GTK 4.8 decides for good that a box does not wrap, if it is ever asked
 * while nothing in it does. */
static void
tailor_note_list_init (TailorNoteList *self)
{
  self->title = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "visible", FALSE, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->title), "heading");
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->title));

  g_object_set (self, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 6, "visible", FALSE,
                NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self), "card");
  gtk_widget_add_css_class (GTK_WIDGET (self), "notes");
}

void
tailor_note_list_set_title (TailorNoteList *self, const char *title)
{
  gtk_label_set_text (self->title, title);
  gtk_widget_set_visible (GTK_WIDGET (self->title), title != NULL);
}

static TailorNoteKinds
classify (const TailorNote *note, const TailorResult *result)
{
  if (note->severity != TAILOR_NOTE_WARNING)
    return TAILOR_NOTES_PLAIN;

  return tailor_offers_apply_to (note->offers, result->settings) ? TAILOR_NOTES_QUESTIONS
                                                                 : TAILOR_NOTES_WARNINGS;
}

static GtkWidget *
new_sign (const TailorNote *note)
{
  GtkWidget *sign;

  if (note->severity != TAILOR_NOTE_WARNING)
    return g_object_new (GTK_TYPE_LABEL, "label", "•", "yalign", 0.0, "width-request", 16,
                         "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);

  sign = g_object_new (GTK_TYPE_IMAGE, "icon-name", "dialog-warning-symbolic", "valign",
                       GTK_ALIGN_START, "margin-top", 2, "name", "warning", NULL);
  gtk_widget_add_css_class (sign, "warning");
  gtk_accessible_update_property (GTK_ACCESSIBLE (sign), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Warning"), -1);

  return sign;
}

static GtkWidget *
new_row (const TailorNote *note, const TailorResult *result)
{
  GtkWidget *row = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8);
  GtkWidget *body = gtk_box_new (GTK_ORIENTATION_VERTICAL, 9);
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", note->text, "xalign", 0.0, "wrap", TRUE,
                                   "wrap-mode", PANGO_WRAP_WORD_CHAR, "width-chars",
                                   LEAST_CHARACTERS, "hexpand", TRUE, "selectable", TRUE, NULL);

  gtk_widget_set_focusable (label, FALSE);
  gtk_box_append (GTK_BOX (body), label);
  if (classify (note, result) == TAILOR_NOTES_QUESTIONS)
    {
      gtk_box_append (GTK_BOX (body), tailor_offer_view_new (note->offers, result->settings));
      gtk_widget_set_margin_bottom (row, 6);
    }
  gtk_box_append (GTK_BOX (row), new_sign (note));
  gtk_box_append (GTK_BOX (row), body);

  return row;
}

void
tailor_note_list_show (TailorNoteList *self, const TailorResult *result, TailorNoteKinds kinds)
{
  g_autoptr (GPtrArray) notes = g_ptr_array_new ();
  g_autoptr (GString) text = g_string_new (NULL);
  GtkWidget *row;

  for (guint kind = TAILOR_NOTES_QUESTIONS; result != NULL && kind <= TAILOR_NOTES_PLAIN;
       kind <<= 1)
    for (guint i = 0; (kinds & kind) && i < result->notes->len; i++)
      {
        const TailorNote *note = result->notes->pdata[i];

        if (classify (note, result) != kind)
          continue;
        g_ptr_array_add (notes, (gpointer) note);
        g_string_append_printf (text, "%u %s\n", kind, note->text);
      }

  if (g_strcmp0 (text->str, self->shown) == 0)
    return;

  g_free (self->shown);
  self->shown = g_strdup (text->str);
  while ((row = gtk_widget_get_next_sibling (GTK_WIDGET (self->title))) != NULL)
    gtk_box_remove (GTK_BOX (self), row);
  for (guint i = 0; i < notes->len; i++)
    gtk_box_append (GTK_BOX (self), new_row (notes->pdata[i], result));
  gtk_widget_set_visible (GTK_WIDGET (self), notes->len > 0);
}
