#include "core/tailor-settings.h"

#include <glib/gi18n.h>
#include <math.h>
#include <stdatomic.h>

#include "core/tailor-setting-value.h"
#include "core/tailor-variant.h"

/* What was asked about a setting. Reference counted, and shared with copies of the settings. */
typedef struct
{
  atomic_bool anything;
  atomic_bool whether_given;
} Reads;

typedef struct
{
  const TailorSettingSpec *spec;
  const TailorSettingGroup *group;
  const char *fallback;
  const char *when;
  gboolean is_list;
  gboolean is_unused;
  char *given;
  Reads *reads; /* (nullable) */
} Entry;

struct _TailorSettings
{
  GArray *entries;
};

static void
entry_clear (gpointer data)
{
  Entry *entry = data;

  g_free (entry->given);
  g_clear_pointer (&entry->reads, g_atomic_rc_box_release);
}

static Entry *
entry_at (const TailorSettings *self, gsize index)
{
  return &g_array_index (self->entries, Entry, index);
}

static Entry *
find_entry (const TailorSettings *self, const char *name)
{
  for (guint i = 0; i < self->entries->len; i++)
    if (g_str_equal (entry_at (self, i)->spec->name, name))
      return entry_at (self, i);

  return NULL;
}

static Entry *
get_entry (const TailorSettings *self, const char *name)
{
  Entry *entry = find_entry (self, name);

  if (entry == NULL)
    g_error ("The setting “%s” is not declared", name);

  return entry;
}

static const Entry *
record_read (const Entry *entry)
{
  if (entry->reads != NULL && !entry->reads->anything)
    entry->reads->anything = TRUE;

  return entry;
}

static const char *
entry_text (const Entry *entry)
{
  return entry->given != NULL ? entry->given : entry->fallback;
}

TailorSettings *
tailor_settings_new (void)
{
  TailorSettings *self = g_new (TailorSettings, 1);

  self->entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  g_array_set_clear_func (self->entries, entry_clear);

  return self;
}

void
tailor_settings_add_group (TailorSettings *self, const TailorSettingGroup *group)
{
  for (const TailorSettingSpec *spec = group->specs; spec->name != NULL; spec++)
    if (find_entry (self, spec->name) == NULL)
      {
        const Entry entry = {
          .spec = spec, .group = group, .fallback = spec->fallback, .when = spec->when
        };

        g_array_append_val (self->entries, entry);
      }
}

void
tailor_settings_allow_list (TailorSettings *self, const char *name)
{
  get_entry (self, name)->is_list = TRUE;
}

void
tailor_settings_drop_condition (TailorSettings *self, const char *name)
{
  get_entry (self, name)->when = NULL;
}

void
tailor_settings_set_default (TailorSettings *self, const char *name, const char *text)
{
  get_entry (self, name)->fallback = text;
}

TailorSettings *
tailor_settings_copy (const TailorSettings *self)
{
  TailorSettings *copy = tailor_settings_new ();

  g_array_append_vals (copy->entries, self->entries->data, self->entries->len);
  for (guint i = 0; i < copy->entries->len; i++)
    {
      Entry *entry = entry_at (copy, i);

      entry->given = g_strdup (entry->given);
      if (entry->reads != NULL)
        entry->reads = g_atomic_rc_box_acquire (entry->reads);
    }

  return copy;
}

void
tailor_settings_free (TailorSettings *self)
{
  g_array_unref (self->entries);
  g_free (self);
}

gsize
tailor_settings_get_n_specs (const TailorSettings *self)
{
  return self->entries->len;
}

const TailorSettingSpec *
tailor_settings_get_spec (const TailorSettings *self, gsize index, const TailorSettingGroup **group)
{
  g_return_val_if_fail (index < self->entries->len, NULL);

  if (group != NULL)
    *group = entry_at (self, index)->group;

  return entry_at (self, index)->spec;
}

const TailorSettingSpec *
tailor_settings_find (const TailorSettings *self, const char *name)
{
  const Entry *entry = find_entry (self, name);

  return entry != NULL ? entry->spec : NULL;
}

gboolean
tailor_settings_is_list (const TailorSettings *self, const char *name)
{
  return get_entry (self, name)->is_list;
}

const char *
tailor_settings_get_default (const TailorSettings *self, const char *name)
{
  return get_entry (self, name)->fallback;
}

gboolean
tailor_settings_applies (const TailorSettings *self, const char *name)
{
  const Entry *entry = get_entry (self, name);
  const Entry *deciding;
  g_auto (GStrv) words = NULL;
  g_auto (GStrv) values = NULL;

  if (entry->is_unused || entry->when == NULL)
    return !entry->is_unused;

  /* Where the deciding setting is unset, the program chooses its value: it may be any. */
  words = g_strsplit_set (entry->when, "=|", -1);
  deciding = find_entry (self, words[0]);
  if (deciding == NULL || entry_text (deciding) == NULL || deciding->is_unused)
    return TRUE;

  values = g_strsplit (entry_text (deciding), ",", -1);
  for (gsize i = 0; values[i] != NULL; i++)
    if (g_strv_contains ((const char *const *) words + 1, values[i]))
      return tailor_settings_applies (self, words[0]);

  return FALSE;
}

void
tailor_settings_mark_unused (TailorSettings *self, const char *name)
{
  get_entry (self, name)->is_unused = TRUE;
}

void
tailor_settings_record_reads (TailorSettings *self)
{
  for (guint i = 0; i < self->entries->len; i++)
    {
      Entry *entry = entry_at (self, i);

      g_clear_pointer (&entry->reads, g_atomic_rc_box_release);
      entry->reads = g_atomic_rc_box_new0 (Reads);
      entry->is_unused = FALSE;
    }
}

gboolean
tailor_settings_was_read (const TailorSettings *self, const char *name)
{
  const Entry *entry = get_entry (self, name);

  return entry->reads == NULL || entry->reads->anything;
}

const TailorChoice *
tailor_choices_find (const TailorChoice *choices, int value)
{
  for (const TailorChoice *choice = choices; choice->name != NULL; choice++)
    if (choice->value == value)
      return choice;

  g_return_val_if_reached (choices);
}

gboolean
tailor_settings_set (TailorSettings *self, const char *name, const char *text, GError **error)
{
  Entry *entry = find_entry (self, name);
  g_autoptr (GString) value = g_string_new (NULL);

  if (entry == NULL)
    {
      g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE, _ ("There is no setting called “%s”."),
                   name);
      return FALSE;
    }

  if (text != NULL
      && !tailor_setting_append_checked (value, entry->spec, entry->is_list, text, error))
    {
      tailor_error_offer (error, name, NULL);
      return FALSE;
    }

  entry_clear (entry);
  entry->is_unused = FALSE;
  entry->given = text != NULL ? g_strdup (value->str) : NULL;

  return TRUE;
}

void
tailor_settings_put (TailorSettings *self, const char *name, const char *text)
{
  g_autoptr (GError) error = NULL;

  if (!tailor_settings_set (self, name, text, &error))
    g_critical ("%s", error->message);
}

void
tailor_settings_put_number (TailorSettings *self, const char *name, double value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  tailor_settings_put (self, name, g_ascii_dtostr (text, sizeof text, value));
}

void
tailor_settings_merge (TailorSettings *self, const TailorSettings *other)
{
  for (guint i = 0; i < other->entries->len; i++)
    if (record_read (entry_at (other, i))->given != NULL)
      tailor_settings_set (self, entry_at (other, i)->spec->name, entry_at (other, i)->given, NULL);
}

gboolean
tailor_settings_is_given (const TailorSettings *self, const char *name)
{
  const Entry *entry = record_read (get_entry (self, name));

  if (entry->reads != NULL)
    entry->reads->whether_given = TRUE;

  return entry->given != NULL;
}

const char *
tailor_settings_get_text (const TailorSettings *self, const char *name)
{
  return entry_text (record_read (get_entry (self, name)));
}

GStrv
tailor_settings_get_list (const TailorSettings *self, const char *name)
{
  const char *text = tailor_settings_get_text (self, name);

  return g_strsplit (text != NULL ? text : "", ",", -1);
}

gboolean
tailor_settings_get_flag (const TailorSettings *self, const char *name)
{
  const char *text = tailor_settings_get_text (self, name);

  return text != NULL && g_str_has_prefix (text, "true");
}

gint64
tailor_settings_get_integer (const TailorSettings *self, const char *name)
{
  const char *text = tailor_settings_get_text (self, name);

  return text != NULL ? g_ascii_strtoll (text, NULL, 10) : 0;
}

double
tailor_settings_get_real (const TailorSettings *self, const char *name)
{
  const char *text = tailor_settings_get_text (self, name);

  return text != NULL ? g_ascii_strtod (text, NULL) : NAN;
}

const TailorChoice *
tailor_settings_get_chosen (const TailorSettings *self, const char *name)
{
  const Entry *entry = record_read (get_entry (self, name));

  return entry_text (entry) != NULL ? tailor_setting_find_choice (entry->spec, entry_text (entry))
                                    : NULL;
}

int
tailor_settings_get_choice (const TailorSettings *self, const char *name)
{
  const TailorChoice *chosen = tailor_settings_get_chosen (self, name);

  return chosen != NULL ? chosen->value : TAILOR_CHOICE_UNSET;
}

/* A default that was given is needed only if being given makes a difference by itself. */
static gboolean
needs_option (const Entry *entry)
{
  const gboolean is_flag = entry->spec->kind == TAILOR_SETTING_FLAG;
  const char *fallback = is_flag && entry->fallback == NULL ? "false" : entry->fallback;

  if (entry->given == NULL)
    return FALSE;

  return g_strcmp0 (entry->given, fallback) != 0
         || (entry->reads != NULL && entry->reads->whether_given);
}

void
tailor_settings_append_options (const TailorSettings *self, GString *command)
{
  for (guint i = 0; i < self->entries->len; i++)
    {
      const Entry *entry = entry_at (self, i);
      const gboolean is_flag = entry->spec->kind == TAILOR_SETTING_FLAG;

      if (!needs_option (entry) || !tailor_settings_applies (self, entry->spec->name))
        continue;

      g_string_append_printf (command, " --%s", entry->spec->name);
      if (!is_flag)
        tailor_command_append_value (command, entry->given);
      else if (!g_str_equal (entry->given, "true"))
        g_string_append_printf (command, "=%s", entry->given);
    }
}

void
tailor_command_append_value (GString *command, const char *value)
{
  /* After a space, a value such as -9 would be taken for an option. */
  g_string_append_c (command, value[0] == '-' ? '=' : ' ');
  tailor_command_append_word (command, value);
}

void
tailor_command_append_word (GString *command, const char *word)
{
  const gsize n_plain = strspn (word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+.,/:=");
  g_autofree char *quoted = n_plain > 0 && word[n_plain] == '\0' ? NULL : g_shell_quote (word);

  g_string_append (command, quoted != NULL ? quoted : word);
}

GVariant *
tailor_settings_to_variant (const TailorSettings *self)
{
  GVariantBuilder builder;

  g_variant_builder_init (&builder, G_VARIANT_TYPE ("a{ss}"));
  for (guint i = 0; i < self->entries->len; i++)
    if (entry_text (record_read (entry_at (self, i))) != NULL)
      {
        g_autofree char *text = g_utf8_make_valid (entry_text (entry_at (self, i)), -1);

        g_variant_builder_add (&builder, "{ss}", entry_at (self, i)->spec->name, text);
      }

  return g_variant_builder_end (&builder);
}

gboolean
tailor_settings_load_variant (TailorSettings *self, GVariant *variant, GError **error)
{
  const char *name, *text;
  GVariantIter iter;

  if (!tailor_variant_check (variant, "a{ss}", error))
    return FALSE;

  g_variant_iter_init (&iter, variant);
  while (g_variant_iter_next (&iter, "{&s&s}", &name, &text))
    {
      const Entry *entry = find_entry (self, name);

      if (entry != NULL
          && !tailor_settings_set (self, name, g_strcmp0 (text, entry->fallback) == 0 ? NULL : text,
                                   NULL))
        {
          tailor_variant_damaged (error);
          return FALSE;
        }
    }

  return TRUE;
}
