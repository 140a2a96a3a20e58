#include "io/tailor-reading.h"

#include "core/tailor-names.h"

TailorReading *
tailor_reading_new (const TailorSettings *settings, TailorContext *context)
{
  TailorReading *self = g_new (TailorReading, 1);

  *self = (TailorReading){
    .settings = settings,
    .context = context,
    .notes = tailor_notes_new (),
    .preview = tailor_preview_new (),
    .scratch = g_string_chunk_new (256),
    .offer_lists = g_ptr_array_new_with_free_func ((GDestroyNotify) tailor_offers_free),
  };

  return self;
}

void
tailor_reading_free (TailorReading *self)
{
  g_ptr_array_unref (self->notes);
  g_clear_pointer (&self->preview, tailor_preview_free);
  g_string_chunk_free (self->scratch);
  g_ptr_array_unref (self->offer_lists);
  g_free (self);
}

const char *
tailor_reading_get (const TailorReading *self, const char *name)
{
  const char *text = tailor_settings_get_text (self->settings, name);

  return text != NULL && *text != '\0' ? text : NULL;
}

GStrv
tailor_reading_get_list (const TailorReading *self, const char *name)
{
  g_autoptr (GStrvBuilder) entries = g_strv_builder_new ();
  g_autoptr (GString) entry = g_string_new (NULL);

  for (const char *at = tailor_reading_get (self, name); at != NULL && *at != '\0';
       at += *at == ',')
    {
      for (g_string_truncate (entry, 0); *at != '\0' && *at != ','; at++)
        {
          at += at[0] == '\\' && (at[1] == ',' || at[1] == '\\');
          g_string_append_c (entry, *at);
        }
      if (*g_strstrip (entry->str) != '\0')
        g_strv_builder_add (entries, entry->str);
    }

  return g_strv_builder_end (entries);
}

void
tailor_list_append (GString *list, const char *entry)
{
  if (list->len > 0)
    g_string_append_c (list, ',');
  for (; *entry != '\0'; entry++)
    {
      if (*entry == ',' || *entry == '\\')
        g_string_append_c (list, '\\');
      g_string_append_c (list, *entry);
    }
}

TailorNote *
tailor_reading_note (TailorReading *self, const char *format, ...)
{
  TailorNote *note;
  va_list arguments;

  va_start (arguments, format);
  note = tailor_notes_add_valist (self->notes, TAILOR_NOTE_INFO, format, arguments);
  va_end (arguments);

  return note;
}

TailorNote *
tailor_reading_warn (TailorReading *self, const char *format, ...)
{
  TailorNote *note;
  va_list arguments;

  self->preview->doubtful = TRUE;
  va_start (arguments, format);
  note = tailor_notes_add_valist (self->notes, TAILOR_NOTE_WARNING, format, arguments);
  va_end (arguments);

  return note;
}

TailorOffers *
tailor_reading_list_offers (TailorReading *self, ...)
{
  TailorOffers *offers = tailor_offers_new ();
  const char *setting;
  va_list arguments;

  va_start (arguments, self);
  while ((setting = va_arg (arguments, const char *)) != NULL)
    tailor_offers_add (offers, setting, va_arg (arguments, const char *));
  va_end (arguments);
  g_ptr_array_add (self->offer_lists, offers);

  return offers;
}

G_GNUC_PRINTF (4, 0)
static void
ask (TailorReading *self,
     const TailorOffers *offers,
     GError **error,
     const char *format,
     va_list arguments)
{
  self->preview->question = g_intern_string (tailor_offers_get (offers, 0)->setting);
  g_propagate_error (error,
                     g_error_new_valist (TAILOR_ERROR, TAILOR_ERROR_AMBIGUOUS, format, arguments));
  tailor_error_add_offers (error, offers);
}

gboolean
tailor_reading_ask (TailorReading *self,
                    const char *setting,
                    GError **error,
                    const char *format,
                    ...)
{
  va_list arguments;

  va_start (arguments, format);
  ask (self, tailor_reading_list_offers (self, setting, NULL, NULL), error, format, arguments);
  va_end (arguments);

  return FALSE;
}

gboolean
tailor_reading_ask_among (TailorReading *self,
                          const TailorOffers *offers,
                          GError **error,
                          const char *format,
                          ...)
{
  va_list arguments;

  va_start (arguments, format);
  ask (self, offers, error, format, arguments);
  va_end (arguments);

  return FALSE;
}

gboolean
tailor_input_error (GError **error, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (error,
                     g_error_new_valist (TAILOR_ERROR, TAILOR_ERROR_INPUT, format, arguments));
  va_end (arguments);

  return FALSE;
}

const char *
tailor_reading_quote (TailorReading *self, const char *text)
{
  g_autofree char *quoted = tailor_name_quote (text);

  return g_string_chunk_insert (self->scratch, quoted);
}

const char *
tailor_reading_quote_all (TailorReading *self, const GPtrArray *texts)
{
  g_autofree char *quoted = tailor_names_quote (texts);

  return g_string_chunk_insert (self->scratch, quoted);
}
