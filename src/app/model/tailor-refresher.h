/* Keeps something that a thread makes, such as a picture, up to date with a state that changes
 * faster than it can be made. One piece of work runs at a time and is left to finish, or a moving
 * view would never get a picture. The next starts from the latest state, and the states between
 * are skipped. Main thread only. */

#pragma once

#include "app/model/tailor-worker.h"

typedef struct _TailorRefresher TailorRefresher;

/* Static data. */
typedef struct
{
  TailorWork work;
  /* Returns: (transfer full): the work's input for the present state, or NULL if there is nothing
   * to make yet. The refresher then stays outdated. */
  gpointer (*prepare) (gpointer owner);
  /* Takes over the work's @output. It is not called for work that failed or was abandoned. */
  void (*deliver) (gpointer owner, gpointer output);
  /* (nullable): called in its place for work that failed. */
  void (*fail) (gpointer owner, const GError *error);
} TailorRefresherClass;

/* @owner is passed to the functions of @klass until the refresher is abandoned or freed. */
TailorRefresher *tailor_refresher_new (const TailorRefresherClass *klass, gpointer owner);
void tailor_refresher_free (TailorRefresher *self);

/* Notes that the state has changed, without starting work. */
void tailor_refresher_outdate (TailorRefresher *self);
/* Starts work if it is outdated and idle, as when its widget comes on screen. */
void tailor_refresher_resume (TailorRefresher *self);
/* Both in one. */
void tailor_refresher_request (TailorRefresher *self);
/* Cancels any work in progress, which leaves it outdated. */
void tailor_refresher_abandon (TailorRefresher *self);

gboolean tailor_refresher_is_busy (const TailorRefresher *self);
/* Whether the state has changed since the last work was started. */
gboolean tailor_refresher_is_outdated (const TailorRefresher *self);
