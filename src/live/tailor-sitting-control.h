/* The teacher's controls. They change the sitting's file, and a server that has it follows before
 * it answers another request. So they need no server, and the network has no way to them. */

#pragma once

#include <gio/gio.h>

typedef enum
{
  TAILOR_CONTROL_CLOSE, /* To newcomers. */
  TAILOR_CONTROL_OPEN,
  TAILOR_CONTROL_PAUSE,
  TAILOR_CONTROL_RESUME, /* After a pause, or even after the end. */
  TAILOR_CONTROL_END,
  /* Signs an examinee's device out, and gives them a personal code with which to go on. */
  TAILOR_CONTROL_READMIT,
  TAILOR_CONTROL_WITHDRAW, /* A question is asked no more, and its answers do not count. */
  TAILOR_CONTROL_RESTORE,  /* Takes that back. */
  TAILOR_CONTROL_REKEY,
} TailorControlKind;

typedef struct
{
  TailorControlKind kind;
  const char *name; /* Of the examinee or the question, where the kind has one. */
  guint key;        /* For rekeying: the place of the right choice, from 0. */
} TailorControl;

/* Applies all the @n @controls to the sitting at @path, or none. */
gboolean
tailor_sitting_control (const char *path, const TailorControl *controls, gsize n, GError **error);
void tailor_sitting_control_async (const char *path,
                                   const TailorControl *control,
                                   GAsyncReadyCallback callback,
                                   gpointer user_data);
gboolean tailor_sitting_control_finish (GAsyncResult *result, GError **error);
