/* The control lines of a Winsteps file: KEYWORD = value, from &INST to &END. */

#pragma once

#include "io/containers/tailor-lines.h"
#include "io/tailor-reading.h"

/* Owns every member. */
typedef struct
{
  char *keyword;   /* In full and in capitals, if it is a known one. */
  char *value;     /* Without quotation marks, and joined up from its continuation lines. */
  GPtrArray *list; /* (nullable): the lines between KEYWORD=* and the closing asterisk. */
} TailorStatement;

typedef struct _TailorControl TailorControl;

/* Whether the text that starts with @head has control lines. */
gboolean tailor_control_matches (const char *head, gsize size);

/* Reads the control lines, and leaves @lines at &END. Fails or asks if there is a keyword that is
 * neither followed, nor known to be harmless, nor listed in the setting "ignore". */
TailorControl *tailor_control_read (TailorLines *lines, TailorReading *reading, GError **error);
void tailor_control_free (TailorControl *self);

/* Both return (transfer none) (nullable): NULL where @keyword is absent or has no value. */
const TailorStatement *tailor_control_find (const TailorControl *self, const char *keyword);
const char *tailor_control_get (const TailorControl *self, const char *keyword);
/* Whether there is a keyword of the series @prefix, which is KEY or IVALUE. */
gboolean tailor_control_has_series (const TailorControl *self, const char *prefix);
/* Sets @number to the value of @keyword if it is there. Fails unless that is from @least to @most.
 */
gboolean tailor_control_get_number (const TailorControl *self,
                                    const char *keyword,
                                    gssize least,
                                    gssize most,
                                    gssize *number,
                                    GError **error);
/* Gives @keyword a copy of @value. */
void tailor_control_set (TailorControl *self, const char *keyword, const char *value);

/* Asks about a use of @keyword that is not followed, and offers to ignore it. Returns FALSE. */
gboolean tailor_control_ask (const char *keyword, TailorReading *reading, GError **error);

/* Returns: (transfer full): the current line, without its comment and the spaces around it. */
char *tailor_control_dup_line (const TailorLines *line);
/* Reads an entry number, or a range such as 3-7, from @text, and moves @text past it. Returns FALSE
 * if there is none. */
gboolean tailor_control_parse_range (const char **text, gsize *first, gsize *last);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorControl, tailor_control_free)
