#include "io/containers/tailor-control.h"

#include <glib/gi18n.h>

#define MAX_STATEMENTS 2000

struct _TailorControl
{
  GPtrArray *statements; /* Of TailorStatement, one for each keyword, in the file's order. */
};

typedef enum
{
  KEYWORD_FOLLOWED,
  KEYWORD_HARMLESS,
  KEYWORD_SWITCH,      /* Harmless while it is off. */
  KEYWORD_REARRANGING, /* The lines of data cannot be read without it. */
  KEYWORD_OTHER,       /* It may change the answers, and so may any keyword that is not listed. */
} KeywordClass;

static const char *const keywords[] = {
  [KEYWORD_FOLLOWED] = "CODES IDELETE IDFILE ILFILE IREFER ISELECT ITEM1 KEYFORM KEYFROM KEYSCR "
                       "MISSCORE NAME1 NAMELENGTH NEWSCORE NI PDELETE PDFILE PSELECT RESCORE XWIDE",
  /* These shape the model, the estimation or the output, and leave the answers as they are. */
  [KEYWORD_HARMLESS] =
      "AGREEFILE ASCII ASYMPTOTE BATCH BOXSHOW BYITEM CATREF CFILE CHART CLFILE CMATRIX CMLE "
      "CONVERGE CSV CURVES DIF DISCRIMINATION DISFILE DISOPTION DISTRACTORS DISTRT DPF EQFILE "
      "EXTRSCORE FITHIGH FITI FITLOW FITP FORMFEED FRANGE G0ZONE G1ZONE GRFILE GROUPS GUFILE "
      "HEADER HIADJ HLINES IAFILE IANCHQU ICORFILE IFILE IMAP INUMB IPEXTREME IPMATRIX ISFILE "
      "ISGROUPS ISORT ISUBTOTAL ITEM ITLEN LCONV LINELENGTH LINLEN LOCAL LOGFILE LOWADJ MATRIX "
      "MAXPAGE MHSLICE MJMLE MNSQ MODELS MPROX MRANGE MUCON NAMLMP NORMAL OSORT OUTFIT PAFILE "
      "PANCHQU PCORFILE PERSON PFILE PKMAP PMAP PRCOMP PSORT PSUBTOTAL PTBISERIAL PVALUE QUOTED "
      "RCONV REALSE RFILE RMSR SAFILE SAITEM SANCHQU SCFILE SCOREFILE SFILE SICOMPLETE SIEXTREME "
      "SIFILE SIMEASURE SINUMBER SIRESAMPLE SISEED STBIAS STEPT3 STKEEP SUBSETS T1I# T1P# TABLES "
      "TARGET TCCFILE TFILE TITLE TOTALSCORE TRPOFILE UANCHOR UASCALE UCOUNT UDECIMALS UEXTREME "
      "UIMEAN UMEAN UPMEAN USCALE W300 WEBFONT WHEXACT XFILE XMLE",
  [KEYWORD_SWITCH] = "CUTHI CUTLO GRPFROM GRPFRM IDELQU IDROPEXTREME MODFROM MODFRM PAIRED PDELQU "
                     "PDROPEXTREME RESFROM RESFRM SDELQU",
  [KEYWORD_REARRANGING] = "DATA DELIMITER FORMAT MFORMS SEPARATOR",
  [KEYWORD_OTHER] = "ALPHANUM EDFILE IWEIGHT PLFILE PWEIGHT SDELETE SDFILE SPFILE",
};

static const struct
{
  const char *spelling;
  const char *keyword;
} synonyms[] = {
  { "KEY", "KEY1" },           { "MISSING", "MISSCORE" },  { "MISSING-SCORED", "MISSCORE" },
  { "NAMELEN", "NAMELENGTH" }, { "NAMLEN", "NAMELENGTH" },
};

/* KEY1 to KEY99, and IVALUE with one more character. */
static gboolean
is_in_series (const char *keyword)
{
  return (g_str_has_prefix (keyword, "KEY") && keyword[3] != '0'
          && g_ascii_string_to_unsigned (keyword + 3, 10, 1, 99, NULL, NULL))
         || (g_str_has_prefix (keyword, "IVALUE") && strlen (keyword) == strlen ("IVALUEA"));
}

/* Winsteps takes any beginning of a keyword that is the beginning of no other.
 * Returns: (transfer full): the keyword that @written stands for, or else @written in capitals. */
static char *
resolve (const char *written, KeywordClass *class)
{
  g_autofree char *name = g_ascii_strup (written, -1);
  g_autofree char *longer = NULL;
  KeywordClass longer_class = KEYWORD_OTHER;
  gsize n_longer = 0;

  *class = KEYWORD_FOLLOWED;
  for (gsize i = 0; i < G_N_ELEMENTS (synonyms); i++)
    if (g_str_equal (name, synonyms[i].spelling))
      return g_strdup (synonyms[i].keyword);
  if (is_in_series (name))
    return g_steal_pointer (&name);

  for (*class = KEYWORD_FOLLOWED; *class <= KEYWORD_OTHER; (*class)++)
    {
      g_auto (GStrv) known = g_strsplit (keywords[*class], " ", -1);

      if (g_strv_contains ((const char *const *) known, name))
        return g_steal_pointer (&name);
      for (gsize i = 0; known[i] != NULL; i++)
        if (g_str_has_prefix (known[i], name) && n_longer++ == 0)
          {
            longer = g_strdup (known[i]);
            longer_class = *class;
          }
    }

  /* A name that starts with @ only labels a part of the persons' or items' names. */
  *class = n_longer == 1 ? longer_class : *name == '@' ? KEYWORD_HARMLESS : KEYWORD_OTHER;

  return n_longer == 1 ? g_steal_pointer (&longer) : g_steal_pointer (&name);
}

static void
statement_free (gpointer data)
{
  TailorStatement *statement = data;

  g_free (statement->keyword);
  g_free (statement->value);
  g_clear_pointer (&statement->list, g_ptr_array_unref);
  g_free (statement);
}

void
tailor_control_free (TailorControl *self)
{
  g_ptr_array_unref (self->statements);
  g_free (self);
}

static TailorStatement *
look_up (const TailorControl *self, const char *keyword)
{
  for (guint i = 0; i < self->statements->len; i++)
    {
      TailorStatement *statement = self->statements->pdata[i];

      if (g_str_equal (statement->keyword, keyword))
        return statement;
    }

  return NULL;
}

const TailorStatement *
tailor_control_find (const TailorControl *self, const char *keyword)
{
  const TailorStatement *statement = look_up (self, keyword);

  return statement != NULL && *statement->value != '\0' ? statement : NULL;
}

const char *
tailor_control_get (const TailorControl *self, const char *keyword)
{
  const TailorStatement *statement = tailor_control_find (self, keyword);

  return statement != NULL ? statement->value : NULL;
}

gboolean
tailor_control_has_series (const TailorControl *self, const char *prefix)
{
  for (guint i = 0; i < self->statements->len; i++)
    {
      const TailorStatement *statement = self->statements->pdata[i];

      if (g_str_has_prefix (statement->keyword, prefix) && is_in_series (statement->keyword)
          && *statement->value != '\0')
        return TRUE;
    }

  return FALSE;
}

gboolean
tailor_control_get_number (const TailorControl *self,
                           const char *keyword,
                           gssize least,
                           gssize most,
                           gssize *number,
                           GError **error)
{
  const char *value = tailor_control_get (self, keyword);
  gint64 parsed = *number;

  if (value != NULL)
    {
      if (!g_ascii_string_to_signed (value, 10, least, most, &parsed, NULL))
        return tailor_input_error (error,
                                   _ ("In the control lines, %s= needs a whole number from %zd to "
                                      "%zd. Mend that line."),
                                   keyword, least, most);
      *number = parsed;
    }

  return TRUE;
}

void
tailor_control_set (TailorControl *self, const char *keyword, const char *value)
{
  TailorStatement *statement = g_new0 (TailorStatement, 1);

  statement->keyword = g_strdup (keyword);
  statement->value = g_strdup (value);
  g_ptr_array_remove (self->statements, look_up (self, keyword));
  g_ptr_array_add (self->statements, statement);
}

char *
tailor_control_dup_line (const TailorLines *line)
{
  gboolean quoted = FALSE;
  gsize length = 0;

  for (; length < line->length && (quoted || line->text[length] != ';'); length++)
    quoted ^= line->text[length] == '"';

  return g_strstrip (g_strndup (line->text, length));
}

gboolean
tailor_control_parse_range (const char **text, gsize *first, gsize *last)
{
  char *end;

  if (!g_ascii_isdigit (**text))
    return FALSE;

  *first = *last = g_ascii_strtoull (*text, &end, 10);
  *text = end + strspn (end, " \t");
  if (**text == '-')
    {
      *last = g_ascii_strtoull (*text + 1, &end, 10);
      *text = end + strspn (end, " \t");
    }

  return *first >= 1 && *last >= *first;
}

gboolean
tailor_control_matches (const char *head, gsize size)
{
  TailorLines lines = { .next = head, .limit = head + size };

  if (memchr (head, '&', size) == NULL)
    return FALSE;

  while (tailor_lines_next (&lines))
    if (memchr (lines.text, '&', lines.length) != NULL)
      {
        g_autofree char *line = tailor_control_dup_line (&lines);

        if (g_ascii_strcasecmp (line, "&INST") == 0 || g_ascii_strcasecmp (line, "&END") == 0)
          return TRUE;
      }

  return FALSE;
}

/* A line that ends with + goes on in the next, which starts with +.
 * Returns: (transfer full): the current line with its continuations, to which @lines moves on. */
static char *
dup_joined_line (TailorLines *lines)
{
  g_autofree char *first = tailor_control_dup_line (lines);
  GString *text = g_string_new (first);

  for (TailorLines next = *lines;
       text->len > 0 && text->str[text->len - 1] == '+' && tailor_lines_next (&next); *lines = next)
    {
      g_autofree char *more = tailor_control_dup_line (&next);

      if (*more == '\0')
        continue;
      if (*more != '+')
        break;
      g_string_truncate (text, text->len - 1);
      g_string_append (text, more + 1);
    }

  return g_string_free (text, FALSE);
}

/* Takes the quotation marks out of @value, in place. The parts of a continued value may each have
 * their own. */
static char *
unquote (char *value)
{
  const char mark = *value;
  char *to = value;

  if (mark != '"' && mark != '\'')
    return value;

  for (const char *from = value; *from != '\0'; from++)
    if (*from != mark)
      *to++ = *from;
  *to = '\0';

  return value;
}

static gboolean
read_list (TailorStatement *statement, TailorLines *lines, TailorReading *reading, GError **error)
{
  statement->list = g_ptr_array_new_with_free_func (g_free);
  while (tailor_lines_next (lines))
    {
      g_autofree char *line = tailor_control_dup_line (lines);

      if (g_str_equal (line, "*"))
        return TRUE;
      if (g_ascii_strcasecmp (line, "&END") == 0)
        break;
      if (*line != '\0')
        g_ptr_array_add (statement->list, g_steal_pointer (&line));
    }

  return tailor_input_error (error,
                             _ ("In the control lines, the list of %s is never closed. End it with "
                                "a line that holds only an asterisk."),
                             tailor_reading_quote (reading, statement->keyword));
}

/* Where it is no pattern or key, a lone asterisk opens a list. */
static gboolean
opens_list (const char *keyword, const char *value)
{
  return g_str_equal (value, "*") && !g_str_has_suffix (keyword, "SELECT")
         && !g_str_has_prefix (keyword, "KEY");
}

static gboolean
refuse_line (const TailorLines *lines, const char *line, TailorReading *reading, GError **error)
{
  return tailor_input_error (error,
                             _ ("Row %zu, %s, is not understood. A control line holds one keyword "
                                "with its value, once, and is continued with + at both ends."),
                             lines->number, tailor_reading_quote (reading, line));
}

/* Adds the statement in @line, which has an equals sign. A later value replaces an earlier one, but
 * two lists of deletions may be meant to add up, so those are refused. */
static gboolean
add_statement (TailorControl *self,
               const char *line,
               TailorLines *lines,
               KeywordClass *class,
               TailorReading *reading,
               GError **error)
{
  g_auto (GStrv) sides = g_strsplit (line, "=", 2);
  g_autofree char *keyword = resolve (g_strstrip (sides[0]), class);
  const char *value = unquote (g_strstrip (sides[1]));
  const gboolean deletes =
      g_str_has_suffix (keyword, "DELETE") || g_str_has_suffix (keyword, "DFILE");

  if (self->statements->len == MAX_STATEMENTS || *keyword == '\0'
      || (*class == KEYWORD_FOLLOWED
          && (strchr (value, '=') != NULL
              || (deletes && tailor_control_find (self, keyword) != NULL))))
    return refuse_line (lines, line, reading, error);

  tailor_control_set (self, keyword, value);

  return !opens_list (keyword, value) || read_list (look_up (self, keyword), lines, reading, error);
}

static gboolean
read_statements (TailorControl *self, TailorLines *lines, TailorReading *reading, GError **error)
{
  KeywordClass class = KEYWORD_HARMLESS;

  while (tailor_lines_next (lines))
    {
      g_autofree char *line = dup_joined_line (lines);

      if (g_ascii_strcasecmp (line, "&END") == 0)
        return TRUE;
      /* Whatever stands above &INST is a remark. */
      if (g_ascii_strcasecmp (line, "&INST") == 0)
        g_ptr_array_set_size (self->statements, 0);
      else if (strchr (line, '=') != NULL)
        {
          if (!add_statement (self, line, lines, &class, reading, error))
            return FALSE;
        }
      /* This could be the rest of the value above it. */
      else if (*line != '\0' && class == KEYWORD_FOLLOWED)
        return refuse_line (lines, line, reading, error);
      if (!tailor_context_check (reading->context, error))
        return FALSE;
    }

  return tailor_input_error (error, _ ("The control lines have no &END, so the file holds no "
                                       "answers. Add &END, and the lines of answers below it."));
}

/* Returns: (transfer none): what the setting "ignore" must be to take in @keywords too. */
static const TailorOffers *
offer_to_ignore (const GPtrArray *unknown, TailorReading *reading)
{
  g_autoptr (GString) list = g_string_new (tailor_reading_get (reading, "ignore"));

  for (guint i = 0; i < unknown->len; i++)
    {
      g_autofree char *valid = g_utf8_make_valid (unknown->pdata[i], -1);

      tailor_list_append (list, valid);
    }

  return tailor_reading_list_offers (reading, "ignore", list->str, NULL);
}

static gboolean
ask_about (const GPtrArray *unknown, TailorReading *reading, GError **error)
{
  return tailor_reading_ask_among (
      reading, offer_to_ignore (unknown, reading), error,
      _ ("The control lines use %s in a way that Tailor does not follow, and that may change which "
         "answers count, or how much. Open the scored answers that Winsteps writes with RFILE=, or "
         "have this ignored."),
      tailor_reading_quote_all (reading, unknown));
}

gboolean
tailor_control_ask (const char *keyword, TailorReading *reading, GError **error)
{
  g_autoptr (GPtrArray) unknown = g_ptr_array_new ();

  g_ptr_array_add (unknown, (char *) keyword);

  return ask_about (unknown, reading, error);
}

static void
drop_ignored (TailorControl *self, TailorReading *reading)
{
  g_auto (GStrv) ignored = tailor_reading_get_list (reading, "ignore");

  for (gsize i = 0; ignored[i] != NULL; i++)
    {
      KeywordClass class;
      g_autofree char *keyword = resolve (g_strchomp (g_strdelimit (ignored[i], "=", ' ')), &class);

      if (g_ptr_array_remove (self->statements, look_up (self, keyword)))
        tailor_reading_note (reading, _ ("The keyword %s was ignored."),
                             tailor_reading_quote (reading, keyword));
    }
}

static gboolean
check_keywords (const TailorControl *self, TailorReading *reading, GError **error)
{
  g_autoptr (GPtrArray) unknown = g_ptr_array_new ();

  for (guint i = 0; i < self->statements->len; i++)
    {
      const TailorStatement *statement = self->statements->pdata[i];
      const char *value = statement->value;
      const gboolean is_off =
          g_ascii_toupper (*value) == 'N' || value[strspn (value, "0.")] == '\0';
      KeywordClass class;

      g_free (resolve (statement->keyword, &class));
      if (*value == '\0')
        continue;
      if (class == KEYWORD_REARRANGING)
        return tailor_input_error (
            error,
            _ ("The control lines use %s=, which Tailor does not follow. Open the answers "
               "themselves, or the scored answers that Winsteps writes with RFILE=."),
            statement->keyword);
      if (class == KEYWORD_OTHER || (class == KEYWORD_SWITCH && !is_off))
        g_ptr_array_add (unknown, statement->keyword);
    }

  return unknown->len == 0 || ask_about (unknown, reading, error);
}

TailorControl *
tailor_control_read (TailorLines *lines, TailorReading *reading, GError **error)
{
  g_autoptr (TailorControl) self = g_new (TailorControl, 1);

  self->statements = g_ptr_array_new_with_free_func (statement_free);
  if (!read_statements (self, lines, reading, error))
    return NULL;

  drop_ignored (self, reading);

  return check_keywords (self, reading, error) ? g_steal_pointer (&self) : NULL;
}
