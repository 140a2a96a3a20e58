/* What examinees are known by: names, codes and tokens. Every string returned is (transfer full).
 */

#pragma once

#include <glib.h>

#define TAILOR_MAX_NAME_LENGTH 80
/* A shorter nonce could be guessed, and is ignored. */
#define TAILOR_MIN_NONCE_LENGTH 16

/* Returns: (nullable): @name as it is shown: composed, with single spaces and none at its ends.
 * NULL if it has no letter or digit, is too long, or has a character that controls how text is
 * shown. */
char *tailor_person_name_tidy (const char *name);
/* What is left of a tidy @name without case, ligatures and invisible characters, and with one form
 * for characters that look alike. Two names with one key are the same name. */
char *tailor_person_name_to_key (const char *name);

/* A number from the system's secure generator. */
guint64 tailor_secret_draw (void);
/* Eight letters and digits that are hard to mistake for each other: 39 bits. */
char *tailor_code_new (void);
/* Whether @typed is @code (nullable), apart from case, spaces and hyphens. The time that it takes
 * does not tell how much of it was right. */
gboolean tailor_code_matches (const char *code, const char *typed);
/* 128 bits, in hexadecimal. */
char *tailor_token_new (void);
/* What is stored in place of a token or nonce. */
char *tailor_secret_digest (const char *secret);
