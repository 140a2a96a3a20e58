/* What the tests of live sittings share. Every server listens on loopback, in the test's folder. */

#pragma once

#include <json-glib/json-glib.h>

#include "io/sitting/tailor-sitting-file.h"
#include "live/tailor-grades.h"
#include "live/tailor-sitting.h"
#include "tailor-testing.h"

#define TAILOR_TEST_SITTING "class.sitting"

/* Q0, Q1, …, each harder than the last. The choices are "right" and "wrong 1" to "wrong 3", in that
 * order, and the attribute "area" is "even" or "odd". */
TailorQuestions *tailor_test_questions (gsize n);
/* The same as a sheet, in "questions.csv". */
void tailor_test_put_questions (gsize n);
TailorSettings *tailor_test_sitting_settings (const char *assignments);
/* Begins or continues TAILOR_TEST_SITTING. */
TailorSitting *tailor_test_try_serving (gsize n_questions, const char *assignments, GError **error);
TailorSitting *tailor_test_serve (gsize n_questions, const char *assignments);
/* All three work on TAILOR_TEST_SITTING, and assert that they succeed. @name is (nullable). */
void tailor_test_control (TailorControlKind kind, const char *name, guint key);
TailorSittingRecord *tailor_test_load_record (void);
TailorResult *tailor_test_get_results (void);
/* Has the persons of @answers take a sitting one by one, with no server or file. */
TailorGrades *tailor_test_grade_class (const TailorQuestions *questions,
                                       const TailorAnswers *answers,
                                       const char *assignments);

/* One connection to a server, and the last reply on it. It owns every member. */
typedef struct
{
  GSocket *socket;
  char *code;
  char *token;      /* (nullable) */
  guint status;     /* 0 if the connection ended first. */
  GString *reply;   /* With its headers. */
  JsonObject *json; /* (nullable) */
} TailorTestClient;

/* Returns NULL if nothing listens on loopback at the port of @url. */
TailorTestClient *tailor_test_client_connect (const char *url, const char *code);
TailorTestClient *tailor_test_client_new (TailorSitting *sitting);
/* The same, joined under @name, with its first question as the last reply. */
TailorTestClient *tailor_test_client_new_joined (TailorSitting *sitting, const char *name);
void tailor_test_client_free (TailorTestClient *self);

/* The two halves of an exchange. @body is (nullable). */
void tailor_test_client_write (TailorTestClient *self, const char *text);
void tailor_test_client_send (TailorTestClient *self, const char *line, const char *body);
guint tailor_test_client_receive (TailorTestClient *self);
/* These return the status. A @line is like "GET /". Joining keeps the token. */
guint tailor_test_client_ask (TailorTestClient *self, const char *line, const char *body);
guint tailor_test_client_join (TailorTestClient *self, const char *code, const char *name);
guint tailor_test_client_get_question (TailorTestClient *self);
guint tailor_test_client_choose (TailorTestClient *self, const char *item, gint choice);
/* Answers the question of the last reply with the choice that reads @text. */
guint tailor_test_client_answer (TailorTestClient *self, const char *text);
/* Answers to the end, rightly up to the question numbered @ability. Returns how many. */
guint tailor_test_client_finish (TailorTestClient *self, guint ability);

/* Of the last reply. A text that it lacks is NULL. */
const char *tailor_test_client_get (const TailorTestClient *self, const char *member);
gboolean tailor_test_client_is_done (const TailorTestClient *self);
gint tailor_test_client_find_choice (const TailorTestClient *self, const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorTestClient, tailor_test_client_free)
