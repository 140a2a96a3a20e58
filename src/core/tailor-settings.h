/* Settings, each declared once beside the code that uses it. The sidebar, the command line and
 * project files all follow from these declarations. Values are kept as locale-independent text,
 * exactly as the command line takes them. */

#pragma once

#include "core/tailor-error.h"

typedef enum
{
  TAILOR_SETTING_FLAG, /* "true" or "false"; on the command line, --name alone. */
  TAILOR_SETTING_INTEGER,
  TAILOR_SETTING_REAL,
  TAILOR_SETTING_CHOICE,
  TAILOR_SETTING_TEXT,
  TAILOR_SETTING_FILE,
} TailorSettingKind;

typedef struct
{
  const char *name;
  const char *label; /* Marked with N_(). */
  int value;         /* What it stands for in the code, usually a member of an enum. */
} TailorChoice;

/* The value of a choice that is left to the program. */
#define TAILOR_CHOICE_UNSET (-1)

/* Returns: (transfer none): the one of @choices that has @value. There must be one. */
const TailorChoice *tailor_choices_find (const TailorChoice *choices, int value);

/* What a job does with the file that a setting names. */
typedef enum
{
  TAILOR_FILE_READ,
  TAILOR_FILE_WRITTEN,
  TAILOR_FILE_CONTINUED, /* Read, and the job itself may write it again. */
} TailorFileUse;

typedef struct
{
  const char *name; /* The command-line option, without its dashes. */
  TailorSettingKind kind;
  const char *label;    /* Marked with N_(). */
  const char *help;     /* One plain line, marked with N_(). */
  const char *fallback; /* The default. With NULL the setting may stay unset; @help says how. */
  double minimum;
  double maximum;
  const TailorChoice *choices; /* Ends with a NULL name. */
  const char *when;            /* (nullable): it applies only if, say, "model=3pl|4pl". */
  gboolean advanced;           /* Folded away in the window. */
  TailorFileUse file_use;
} TailorSettingSpec;

typedef struct
{
  const char *title;              /* Marked with N_(). */
  const TailorSettingSpec *specs; /* Ends with a NULL name. */
} TailorSettingGroup;

typedef struct _TailorSettings TailorSettings;

/* Declaring. Groups, specs and names are static data. A name that is declared already is passed
 * over, so the first group to declare it wins. */
TailorSettings *tailor_settings_new (void);
void tailor_settings_add_group (TailorSettings *self, const TailorSettingGroup *group);
/* Lets @name take a comma list. The plain getters then give its first value. */
void tailor_settings_allow_list (TailorSettings *self, const char *name);
/* Lets @name apply whatever its spec's `when` says. */
void tailor_settings_drop_condition (TailorSettings *self, const char *name);
void tailor_settings_set_default (TailorSettings *self, const char *name, const char *text);

TailorSettings *tailor_settings_copy (const TailorSettings *self);
void tailor_settings_free (TailorSettings *self);

/* The declarations, in order. @group is (out) (optional). */
gsize tailor_settings_get_n_specs (const TailorSettings *self);
const TailorSettingSpec *tailor_settings_get_spec (const TailorSettings *self,
                                                   gsize index,
                                                   const TailorSettingGroup **group);
/* Returns NULL for an unknown @name. */
const TailorSettingSpec *tailor_settings_find (const TailorSettings *self, const char *name);
gboolean tailor_settings_is_list (const TailorSettings *self, const char *name);
const char *tailor_settings_get_default (const TailorSettings *self, const char *name);
/* Whether the setting can make a difference: it is not marked as unused, and its spec's `when`
 * holds for some value of a list. In the settings of a result, these are the ones that it depends
 * on. */
gboolean tailor_settings_applies (const TailorSettings *self, const char *name);
void tailor_settings_mark_unused (TailorSettings *self, const char *name);

/* Starts to record which values are looked at, on any thread: in @self, and in its later copies for
 * as long as they keep that value. */
void tailor_settings_record_reads (TailorSettings *self);
/* TRUE too where nothing is recorded. */
gboolean tailor_settings_was_read (const TailorSettings *self, const char *name);

/* Checks @text and stores it; NULL restores the default. Fails with TAILOR_ERROR_USAGE. */
gboolean
tailor_settings_set (TailorSettings *self, const char *name, const char *text, GError **error);
/* For values that the program knows to be valid. */
void tailor_settings_put (TailorSettings *self, const char *name, const char *text);
void tailor_settings_put_number (TailorSettings *self, const char *name, double value);
/* Takes over every value given in @other that @self declares and accepts. */
void tailor_settings_merge (TailorSettings *self, const TailorSettings *other);

/* Whether a value was given, as against left to the default. */
gboolean tailor_settings_is_given (const TailorSettings *self, const char *name);
/* Returns: (transfer none) (nullable): the value given, else the default. */
const char *tailor_settings_get_text (const TailorSettings *self, const char *name);
/* Returns: (transfer full): the values of a list; none where it is unset. */
GStrv tailor_settings_get_list (const TailorSettings *self, const char *name);
gboolean tailor_settings_get_flag (const TailorSettings *self, const char *name);
/* Unset gives 0. */
gint64 tailor_settings_get_integer (const TailorSettings *self, const char *name);
/* Unset gives NAN. */
double tailor_settings_get_real (const TailorSettings *self, const char *name);
/* Returns: (transfer none) (nullable): one of the spec's choices; unset gives NULL. */
const TailorChoice *tailor_settings_get_chosen (const TailorSettings *self, const char *name);
/* That choice's value; unset gives TAILOR_CHOICE_UNSET. */
int tailor_settings_get_choice (const TailorSettings *self, const char *name);

/* Appends " --name value", quoted for a shell, for each value that applies and is no default.
 * A default that was given is among them if tailor_settings_is_given() was recorded for it. */
void tailor_settings_append_options (const TailorSettings *self, GString *command);
/* Appends @word, in quotes if a shell would need them. */
void tailor_command_append_word (GString *command, const char *word);
/* Appends @value to the option that @command ends with. */
void tailor_command_append_value (GString *command, const char *value);

/* A floating "a{ss}" of every value, defaults included, so that it outlives a change of default. */
GVariant *tailor_settings_to_variant (const TailorSettings *self);
gboolean tailor_settings_load_variant (TailorSettings *self, GVariant *variant, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorSettings, tailor_settings_free)
