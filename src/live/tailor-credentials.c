#include "live/tailor-credentials.h"

#include <string.h>
#include <unistd.h>

#define CODE_LENGTH 8
/* Without 0, 1, I, L, O and U. */
#define CODE_ALPHABET "23456789ABCDEFGHJKMNPQRSTVWXYZ"

/* Persian and the scripts of India need these two, which show nothing by themselves. */
#define ZERO_WIDTH_NON_JOINER 0x200c
#define ZERO_WIDTH_JOINER 0x200d

/* Hangul's fillers and Braille's empty cell count as letters or signs, but look like a space. */
#define BLANKS "\u115f\u1160\u3164\uffa0\u2800"

/* Characters that pass for others, each with its Latin twin. Phones type a curly apostrophe for a
 * straight one. The letters are in lower case, and stand for their capitals too. */
static const struct
{
  const char *characters;
  const char *twins;
} look_alikes[] = {
  { "‘’ʼ′`", "'''''" },
  { "‐‒–—−", "-----" },
  { "авекмнорстухіјѕ", "abekmhopctyxijs" }, /* Cyrillic */
  { "αβεζηικμνορτυχ", "abezhikmnoptyx" },   /* Greek */
};

static gboolean
is_allowed_in_name (gunichar c)
{
  return g_unichar_isprint (c) || c == ZERO_WIDTH_NON_JOINER || c == ZERO_WIDTH_JOINER;
}

char *
tailor_person_name_tidy (const char *name)
{
  g_autofree char *composed =
      g_utf8_validate (name, -1, NULL) ? g_utf8_normalize (name, -1, G_NORMALIZE_NFC) : NULL;
  g_autoptr (GString) tidy = g_string_new (NULL);
  gboolean has_letter = FALSE, after_space = FALSE;

  for (const char *at = composed; at != NULL && *at != '\0'; at = g_utf8_next_char (at))
    {
      const gunichar c = g_utf8_get_char (at);

      if (g_unichar_isspace (c) || g_utf8_strchr (BLANKS, -1, c) != NULL)
        {
          after_space = tidy->len > 0;
          continue;
        }
      if (!is_allowed_in_name (c))
        return NULL;

      if (after_space)
        g_string_append_c (tidy, ' ');
      g_string_append_unichar (tidy, c);
      has_letter |= g_unichar_isalnum (c);
      after_space = FALSE;
    }

  return has_letter && g_utf8_strlen (tidy->str, -1) <= TAILOR_MAX_NAME_LENGTH
             ? g_strdup (tidy->str)
             : NULL;
}

/* Joiners, variation selectors, and Khmer's unwritten vowels. */
static gboolean
is_invisible (gunichar c)
{
  return g_unichar_type (c) == G_UNICODE_FORMAT || c == 0x34f || (c >= 0xfe00 && c <= 0xfe0f)
         || (c >= 0xe0100 && c <= 0xe01ef) || (c >= 0x180b && c <= 0x180f) || c == 0x17b4
         || c == 0x17b5;
}

static gunichar
to_latin_twin (gunichar c)
{
  for (gsize k = 0; k < G_N_ELEMENTS (look_alikes); k++)
    {
      const char *found = g_utf8_strchr (look_alikes[k].characters, -1, c);

      if (found != NULL)
        return (guchar) look_alikes[k]
            .twins[g_utf8_pointer_to_offset (look_alikes[k].characters, found)];
    }

  return c;
}

char *
tailor_person_name_to_key (const char *name)
{
  g_autofree char *plain = g_utf8_normalize (name, -1, G_NORMALIZE_NFKD);
  g_autofree char *folded = g_utf8_casefold (plain, -1);
  GString *key = g_string_new (NULL);

  for (const char *at = folded; *at != '\0'; at = g_utf8_next_char (at))
    {
      const gunichar c = g_utf8_get_char (at);
      const gboolean repeats_space = c == ' ' && key->len > 0 && key->str[key->len - 1] == ' ';

      if (!is_invisible (c) && !repeats_space)
        g_string_append_unichar (key, to_latin_twin (c));
    }

  return g_strstrip (g_string_free (key, FALSE));
}

guint64
tailor_secret_draw (void)
{
  guint64 secret;

  if (getentropy (&secret, sizeof secret) != 0)
    g_error ("The system has no random numbers.");

  return secret;
}

char *
tailor_code_new (void)
{
  const gsize base = strlen (CODE_ALPHABET);
  char *code = g_malloc0 (CODE_LENGTH + 1);
  guint64 secret = tailor_secret_draw ();

  for (gsize k = 0; k < CODE_LENGTH; k++, secret /= base)
    code[k] = CODE_ALPHABET[secret % base];

  return code;
}

gboolean
tailor_code_matches (const char *code, const char *typed)
{
  const gsize length = code != NULL ? strlen (code) : 0;
  guint differences = 0;
  gsize n = 0;

  for (; length > 0 && *typed != '\0'; typed++)
    if (*typed != '-' && !g_ascii_isspace (*typed))
      differences |= (guchar) (g_ascii_toupper (*typed) ^ code[n++ % length]);

  return length > 0 && n == length && differences == 0;
}

char *
tailor_token_new (void)
{
  return g_strdup_printf ("%016" G_GINT64_MODIFIER "x%016" G_GINT64_MODIFIER "x",
                          tailor_secret_draw (), tailor_secret_draw ());
}

char *
tailor_secret_digest (const char *secret)
{
  return g_compute_checksum_for_string (G_CHECKSUM_SHA256, secret, -1);
}
