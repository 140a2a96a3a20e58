#include "io/recognise/tailor-words.h"

#include <math.h>
#include <string.h>

#include "io/tailor-number.h"

#define MAX_WORD 32

static const char missing_words[] = "na n/a n.a. nan null none nil <na> #n/a #na #nv #null! \\n "
                                    "missing omit omitted skipped blank -- – —";
static const char right_words[] =
    "true correct right wahr vrai verdadero verdadeiro vero waar richtig";
static const char wrong_words[] = "false incorrect wrong falsch faux falso onwaar";

static gboolean
list_has (const char *list, const char *word, gsize length)
{
  for (const char *at = list; *at != '\0'; at += *at == ' ')
    {
      const char *start = at;

      while (*at != ' ' && *at != '\0')
        at++;
      if ((gsize) (at - start) == length && g_ascii_strncasecmp (start, word, length) == 0)
        return TRUE;
    }

  return FALSE;
}

TailorCellValue
tailor_cell_classify (const char *text)
{
  const gsize length = strlen (text);
  double number;

  if (length == 1 && g_ascii_isdigit (*text))
    return (TailorCellValue){ TAILOR_CELL_NUMBER, *text - '0' };
  if (length <= 1)
    return (TailorCellValue){ strchr (".-*?_", *text) != NULL ? TAILOR_CELL_MISSING
                                                              : TAILOR_CELL_LETTER,
                              NAN };

  number = tailor_number_parse (text);
  if (!isnan (number))
    return (TailorCellValue){ TAILOR_CELL_NUMBER, number };
  /* Stata and SAS write their kinds of missing as .a to .z. */
  if (list_has (missing_words, text, length)
      || (length == 2 && text[0] == '.' && g_ascii_isalpha (text[1])))
    return (TailorCellValue){ TAILOR_CELL_MISSING, NAN };
  if (list_has (right_words, text, length))
    return (TailorCellValue){ TAILOR_CELL_TRUTH, 1 };
  if (list_has (wrong_words, text, length))
    return (TailorCellValue){ TAILOR_CELL_TRUTH, 0 };

  return (TailorCellValue){ TAILOR_CELL_WORD, NAN };
}

gboolean
tailor_cell_equal (const char *a, const char *b)
{
  return g_ascii_strcasecmp (a, b) == 0 || tailor_number_parse (a) == tailor_number_parse (b);
}

gboolean
tailor_number_is_missing_code (double number)
{
  const double size = fabs (number);

  return size == 9 || size == 99 || size == 999 || size == 9999 || size == 99999;
}

static gboolean
is_letter (char byte)
{
  return g_ascii_isalpha (byte) || (gint8) byte < 0;
}

gboolean
tailor_name_is (const char *name, const char *list)
{
  char word[MAX_WORD];
  gsize length = 0;

  for (; *name != '\0' && length < MAX_WORD; name++)
    if (is_letter (*name) || g_ascii_isdigit (*name))
      word[length++] = *name;

  return length > 0 && list_has (list, word, length);
}

gboolean
tailor_name_has (const char *name, const char *list)
{
  for (const char *at = name; *at != '\0';)
    {
      const char *start = at++;

      if (!is_letter (*start))
        continue;
      while (is_letter (*at) && !(g_ascii_isupper (*at) && g_ascii_islower (at[-1])))
        at++;
      if (list_has (list, start, at - start))
        return TRUE;
    }

  return FALSE;
}

char *
tailor_name_dup_stem (const char *name)
{
  GString *stem = g_string_new (NULL);

  for (const char *at = name; *at != '\0'; at++)
    {
      const gboolean after_number = stem->len > 0 && stem->str[stem->len - 1] == '#';

      if (g_ascii_isdigit (*at))
        g_string_append (stem, after_number ? "" : "#");
      else if (!(after_number && g_ascii_isalpha (*at) && at[1] == '\0'))
        g_string_append_c (stem, g_ascii_tolower (*at));
    }

  return g_string_free (stem, FALSE);
}

guint
tailor_name_rank_as_id (const char *name)
{
  if (tailor_name_is (name, "id pid sid uid personid studentid subjectid examineeid candidateid "
                            "userid respondentid participantid caseid idnumber idstud"))
    return 3;
  if (tailor_name_is (name, "person student subject subj examinee candidate respondent participant "
                            "pupil user username testee testtaker case")
      || (tailor_name_has (name, "id")
          && !tailor_name_has (
              name, "school class teacher group form booklet site test item question country")))
    return 2;

  return tailor_name_has (name, "name person student examinee candidate email");
}

gboolean
tailor_name_is_item (const char *name)
{
  return tailor_name_is (
      name, "item items itemid itemname itemno itemnr itemnumber itemlabel itemcode question "
            "questionid questionname questionnumber qid variable problem problemid task");
}

gboolean
tailor_name_is_key (const char *name)
{
  return tailor_name_is (name, "key keys answerkey scoringkey correctanswer correctanswers "
                               "correctresponse rightanswer solution");
}
