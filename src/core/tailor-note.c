#include "core/tailor-note.h"

static void
note_free (TailorNote *self)
{
  g_free (self->text);
  tailor_offers_free (self->offers);
  g_free (self);
}

char *
tailor_note_describe (const TailorNote *self)
{
  return tailor_offers_describe (self->offers, self->text);
}

GPtrArray *
tailor_notes_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) note_free);
}

TailorNote *
tailor_notes_add_valist (GPtrArray *notes,
                         TailorSeverity severity,
                         const char *format,
                         va_list arguments)
{
  g_autofree char *text = g_strdup_vprintf (format, arguments);
  TailorNote *note = g_new (TailorNote, 1);

  /* A note may name a file, whose name is in any encoding. */
  *note = (TailorNote){ severity, g_utf8_make_valid (text, -1), tailor_offers_new () };
  g_ptr_array_add (notes, note);

  return note;
}

TailorNote *
tailor_notes_add (GPtrArray *notes, TailorSeverity severity, const char *format, ...)
{
  TailorNote *note;
  va_list arguments;

  va_start (arguments, format);
  note = tailor_notes_add_valist (notes, severity, format, arguments);
  va_end (arguments);

  return note;
}

void
tailor_notes_extend (GPtrArray *notes, const GPtrArray *others)
{
  for (guint i = 0; i < others->len; i++)
    {
      const TailorNote *other = others->pdata[i];
      TailorNote *copy = tailor_notes_add (notes, other->severity, "%s", other->text);

      tailor_offers_extend (copy->offers, other->offers);
    }
}

const TailorNote *
tailor_notes_find (const GPtrArray *notes, const char *words)
{
  for (guint i = 0; i < notes->len; i++)
    {
      const TailorNote *note = notes->pdata[i];

      if (strstr (note->text, words) != NULL)
        return note;
    }

  return NULL;
}

GVariant *
tailor_notes_to_variant (const GPtrArray *notes)
{
  GVariantBuilder builder;

  g_variant_builder_init (&builder, G_VARIANT_TYPE (TAILOR_NOTES_TYPE));
  for (guint i = 0; i < notes->len; i++)
    {
      const TailorNote *note = notes->pdata[i];

      g_variant_builder_add (&builder, "(us@" TAILOR_OFFERS_TYPE ")", note->severity, note->text,
                             tailor_offers_to_variant (note->offers));
    }

  return g_variant_builder_end (&builder);
}

void
tailor_notes_load_variant (GPtrArray *notes, GVariant *variant)
{
  GVariantIter iter;
  GVariant *offers;
  const char *text;
  guint32 severity;

  g_variant_iter_init (&iter, variant);
  while (g_variant_iter_loop (&iter, "(u&s@" TAILOR_OFFERS_TYPE ")", &severity, &text, &offers))
    {
      TailorNote *note = tailor_notes_add (
          notes, severity < TAILOR_N_NOTE_SEVERITIES ? severity : TAILOR_NOTE_WARNING, "%s", text);

      tailor_offers_load_variant (note->offers, offers);
    }
}
