#include "core/tailor-error.h"
#include "core/tailor-note.h"

static void
test_round_trip (void)
{
  g_autoptr (GPtrArray) notes = tailor_notes_new ();
  g_autoptr (GPtrArray) loaded = tailor_notes_new ();
  TailorNote *note = tailor_notes_add (notes, TAILOR_NOTE_WARNING, "Code %d is odd.", -9);
  g_autoptr (GVariant) stored = NULL;
  g_autofree char *text = NULL;

  tailor_offers_add (note->offers, "missing-codes", "-9");
  tailor_offers_add (note->offers, "sheet", "Term 1");
  tailor_offers_add (note->offers, "key", NULL);
  stored = g_variant_ref_sink (tailor_notes_to_variant (notes));
  tailor_notes_load_variant (loaded, stored);

  g_assert_null (tailor_notes_find (loaded, "--"));
  g_assert_cmpint (tailor_notes_find (loaded, "is odd")->severity, ==, TAILOR_NOTE_WARNING);
  text = tailor_note_describe (loaded->pdata[0]);
  g_assert_cmpstr (text, ==, "Code -9 is odd. (--missing-codes=-9, --sheet 'Term 1', --key)");
}

static void
test_error_keeps_offers (void)
{
  g_autoptr (GError) error = g_error_new (TAILOR_ERROR, TAILOR_ERROR_AMBIGUOUS, "Choose.");
  g_autoptr (GError) foreign = g_error_new (G_IO_ERROR, G_IO_ERROR_FAILED, "Failed.");
  g_autoptr (GError) copy = NULL;
  g_autofree char *text = NULL;

  tailor_error_offer (&error, "layout", "long");
  copy = g_error_copy (error);
  g_prefix_error (&copy, "a.csv: ");
  text = tailor_error_describe (copy);

  g_assert_cmpstr (text, ==, "a.csv: Choose. (--layout long)");
  g_assert_null (tailor_error_get_offers (foreign));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/Tailor/Note/round-trip", test_round_trip);
  g_test_add_func ("/Tailor/Note/error-keeps-offers", test_error_keeps_offers);

  return g_test_run ();
}
