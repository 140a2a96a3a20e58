#pragma once

#include "app/model/tailor-autosave.h"
#include "app/model/tailor-document.h"
#include "app/model/tailor-history.h"

typedef struct _TailorChange TailorChange;

/* Something that the user asked for, which may have to wait for questions about unsaved work. */
struct _TailorChange
{
  void (*apply) (TailorDocument *self, TailorChange *change);
  TailorScope scope;
  gboolean is_final; /* What it replaces does not become the previous work. */
  gboolean ends_document;
  char *news;            /* (nullable): told once it is done. */
  const char *undo_news; /* (nullable): told only if it can be undone. */

  /* What it works with. All are (nullable), and all but the analysis are owned. */
  TailorAnalysis *analysis;
  TailorDataset *dataset;
  TailorRequest *request;
  TailorSnapshot *snapshot;
  gsize item;
  gboolean excluded;

  /* The user's answers. */
  gboolean may_drop_current;
  gboolean may_drop_previous;
};

struct _TailorDocument
{
  GObject parent_instance;

  TailorSession *session;
  TailorHistory history;
  TailorAutosave *autosave;    /* NULL once it is shut down. */
  TailorRecovery *recoverable; /* (nullable) */
  TailorWorker *reader;
  char *name;
  char *error;

  TailorChange *waiting; /* (nullable) */
  TailorDocumentQuestion question;

  TailorWorker *saver;
  TailorSnapshot *being_saved; /* (nullable) */
  guint64 revision_being_saved;
  GFile *destination; /* (nullable): of the latest saving. */
};

/* Takes over the members of @change, which takes the place of any that is waiting. */
void tailor_document_propose (TailorDocument *self, const TailorChange *change);
/* Replaces all that the session holds. */
void tailor_document_show_snapshot (TailorDocument *self,
                                    const TailorSnapshot *snapshot,
                                    gboolean unsaved);
/* Makes the next work that a crash left behind the recoverable one. */
void tailor_document_offer_recoverable (TailorDocument *self);
