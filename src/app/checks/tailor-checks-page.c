/* The Checks page: what needs a look, worst first, and then the evidence. */

#include <glib/gi18n.h>

#include "app/checks/tailor-checks-card.h"
#include "app/page/tailor-page.h"
#include "app/page/tailor-selection-link.h"
#include "app/widgets/tailor-note-list.h"
#include "commands/check/tailor-check.h"

#define TAILOR_TYPE_CHECKS_PAGE (tailor_checks_page_get_type ())
G_DECLARE_FINAL_TYPE (TailorChecksPage, tailor_checks_page, TAILOR, CHECKS_PAGE, TailorPage)

struct _TailorChecksPage
{
  TailorPage parent_instance;

  TailorResultView *summary;
  TailorNoteList *findings;
  TailorResultView *evidence;
  TailorNoteList *notes;
};

G_DEFINE_FINAL_TYPE (TailorChecksPage, tailor_checks_page, TAILOR_TYPE_PAGE)

static gboolean
tailor_checks_page_shows_setting (TailorPage *page, const char *name)
{
  return !g_str_equal (name, "seed")
         && !(g_str_equal (name, "model")
              && tailor_settings_is_given (tailor_page_get_settings (page), "bank"));
}

static void
tailor_checks_page_show_result (TailorPage *page, const TailorResult *result)
{
  TailorChecksPage *self = TAILOR_CHECKS_PAGE (page);

  tailor_result_view_set_result (self->summary, result);
  tailor_note_list_show (self->findings, result, TAILOR_NOTES_WARNINGS);
  tailor_result_view_set_result (self->evidence, result);
  tailor_note_list_show (self->notes, result, TAILOR_NOTES_PLAIN);
}

static void
tailor_checks_page_constructed (GObject *object)
{
  static const TailorSelectionPlaces places = { TAILOR_CHECK_ITEM_TABLE, TAILOR_CHECK_ITEM_TAG,
                                                TAILOR_CHECK_PERSON_TABLE,
                                                TAILOR_CHECK_PERSON_TAG };
  TailorPage *page = TAILOR_PAGE (object);

  G_OBJECT_CLASS (tailor_checks_page_parent_class)->constructed (object);

  tailor_selection_link (tailor_page_get_session (page), TAILOR_CHECKS_PAGE (page)->evidence,
                         &places);
  tailor_checks_page_show_result (page, NULL);
}

static void
tailor_checks_page_class_init (TailorChecksPageClass *klass)
{
  TailorPageClass *page_class = TAILOR_PAGE_CLASS (klass);

  G_OBJECT_CLASS (klass)->constructed = tailor_checks_page_constructed;

  page_class->name = "checks";
  page_class->title = N_ ("Checks");
  page_class->icon_name = "tailor-checks-symbolic";
  page_class->summary =
      N_ ("See how many abilities the test measures, and which items and persons do not fit.");
  page_class->help = N_ ("Shortening a test rests on three things: that it measures one ability, "
                         "that its items do not depend on "
                         "each other, and that the answers follow each item’s curve. This page "
                         "checks all three, and lists what "
                         "needs a look, worst first.\n\n"
                         "A finding is both beyond chance and large enough to matter. So a sound "
                         "test seldom has any, and in a "
                         "large sample an item can have a tiny p and still not be flagged.\n\n"
                         "With an item bank, the answers are held to its parameters, which shows "
                         "items that have drifted.");
  page_class->question = N_ ("Is the test sound?");
  page_class->opens_item = TRUE;
  page_class->group = TAILOR_PAGE_GROUP_DATA;
  page_class->is_about_answers = TRUE;
  page_class->analysis = &tailor_checks_analysis;
  page_class->shows_setting = tailor_checks_page_shows_setting;
  page_class->show_result = tailor_checks_page_show_result;
}

/* The warnings are the list of findings, and the table of pairs marks the dependent ones. */
static void
tailor_checks_page_init (TailorChecksPage *self)
{
  static const char *const evidence[] = {
    TAILOR_CHECK_ITEM_TABLE,
    TAILOR_CHECK_PERSON_TABLE,
    "abilities",
    "contrast",
    "dependence",
    "sets",
    "pairs",
    "fit",
    "curves",
    NULL,
  };
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 12);

  self->summary = TAILOR_RESULT_VIEW (
      tailor_result_view_new (TAILOR_RESULT_SENTENCE | TAILOR_RESULT_HEADLINES));
  self->findings = g_object_new (TAILOR_TYPE_NOTE_LIST, NULL);
  self->evidence =
      TAILOR_RESULT_VIEW (tailor_result_view_new (TAILOR_RESULT_FIGURES | TAILOR_RESULT_TABLES));
  self->notes = g_object_new (TAILOR_TYPE_NOTE_LIST, NULL);
  tailor_result_view_choose (self->evidence, evidence);
  tailor_note_list_set_title (self->findings, _ ("Needs a Look"));
  tailor_note_list_set_title (self->notes, _ ("Notes"));

  gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->summary));
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->findings));
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->evidence));
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->notes));
  adw_bin_set_child (ADW_BIN (self), tailor_scrolled_page_new (box));
}
