#include "live/tailor-sitting-control.h"

#include <glib/gi18n.h>

#include "core/tailor-names.h"
#include "io/sitting/tailor-sitting-file.h"
#include "live/tailor-register.h"
#include "live/tailor-sitting-engine.h"

/* Returns FALSE. @format has a place for @name. */
static gboolean
refuse (GError **error, const char *format, const char *name)
{
  g_autofree char *quoted = tailor_name_quote (name);

  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE, format, quoted);

  return FALSE;
}

static gboolean
readmit (TailorSittingFile *file, TailorSittingRecord *record, const char *name, GError **error)
{
  g_autoptr (TailorRegister) names = tailor_register_new (record);
  const gssize person = tailor_register_find_name (names, name);

  if (person < 0)
    return refuse (error, _ ("Nobody called %s has joined."), name);

  tailor_register_readmit (names, person);
  tailor_sitting_file_put_person (file, record, person);

  return TRUE;
}

/* Whether the test can still be given, which its blueprint may forbid. */
static gboolean
check_pool (const TailorSittingRecord *record, const char *name, GError **error)
{
  g_autofree guint32 *items = g_new (guint32, record->questions->n_questions);
  g_autoptr (TailorSittingEngine) engine = NULL;

  if (tailor_sitting_record_list_items (record, items) == 0)
    return refuse (error, _ ("%s is the last question, and cannot be withdrawn."), name);

  engine = tailor_sitting_engine_new (record, NULL, record->persons->len + 1, NULL, error);

  return engine != NULL;
}

static gboolean
change_question (TailorSittingFile *file,
                 TailorSittingRecord *record,
                 const TailorControl *control,
                 GError **error)
{
  const TailorQuestions *questions = record->questions;
  gsize item = 0;

  while (item < questions->n_questions
         && !g_str_equal (questions->questions[item].name, control->name))
    item++;
  if (item == questions->n_questions)
    return refuse (error, _ ("There is no question called %s."), control->name);

  if (control->kind != TAILOR_CONTROL_REKEY)
    record->items[item].is_withdrawn = control->kind == TAILOR_CONTROL_WITHDRAW;
  else if (control->key < questions->questions[item].n_choices)
    record->items[item].key = control->key;
  else
    return refuse (error, _ ("The question %s has no such choice."), control->name);
  tailor_sitting_file_put_item (file, record, item);

  return check_pool (record, control->name, error);
}

static gboolean
apply (TailorSittingFile *file,
       TailorSittingRecord *record,
       const TailorControl *control,
       GError **error)
{
  switch (control->kind)
    {
    case TAILOR_CONTROL_CLOSE:
    case TAILOR_CONTROL_OPEN:
      record->is_closed = control->kind == TAILOR_CONTROL_CLOSE;
      break;
    case TAILOR_CONTROL_PAUSE:
      record->is_paused = TRUE;
      break;
    case TAILOR_CONTROL_RESUME:
      record->is_paused = record->has_ended = FALSE;
      break;
    case TAILOR_CONTROL_END:
      record->has_ended = TRUE;
      break;
    case TAILOR_CONTROL_READMIT:
      return readmit (file, record, control->name, error);
    case TAILOR_CONTROL_WITHDRAW:
    case TAILOR_CONTROL_RESTORE:
    case TAILOR_CONTROL_REKEY:
      return change_question (file, record, control, error);
    }
  tailor_sitting_file_put_state (file, record);

  return TRUE;
}

gboolean
tailor_sitting_control (const char *path, const TailorControl *controls, gsize n, GError **error)
{
  g_autoptr (TailorSittingFile) file = tailor_sitting_file_open (path, error);
  g_autoptr (TailorSittingRecord) record = NULL;

  if (file == NULL)
    return FALSE;

  tailor_sitting_file_begin (file);
  record = tailor_sitting_file_read (file, error);
  if (record == NULL)
    return FALSE;

  for (gsize k = 0; k < n; k++)
    if (!apply (file, record, &controls[k], error))
      return FALSE;

  return tailor_sitting_file_commit (file, error);
}

typedef struct
{
  char *path;
  char *name;
  TailorControl control;
} Order;

static void
order_free (gpointer data)
{
  Order *order = data;

  g_free (order->path);
  g_free (order->name);
  g_free (order);
}

static void
control_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Order *order = data;
  GError *error = NULL;

  if (tailor_sitting_control (order->path, &order->control, 1, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

void
tailor_sitting_control_async (const char *path,
                              const TailorControl *control,
                              GAsyncReadyCallback callback,
                              gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, callback, user_data);
  Order *order = g_new (Order, 1);

  *order = (Order){ g_strdup (path), g_strdup (control->name), *control };
  order->control.name = order->name;
  g_task_set_source_tag (task, tailor_sitting_control_async);
  g_task_set_task_data (task, order, order_free);
  g_task_run_in_thread (task, control_in_thread);
}

gboolean
tailor_sitting_control_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}
