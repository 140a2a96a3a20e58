/* Between a session and a TailorProject. docs/project-format.md names what is stored. */

#pragma once

#include "app/model/tailor-session.h"
#include "io/tailor-file-guard.h"
#include "project/tailor-project.h"

/* Returns: (transfer full): a project that shares the session's data and results. @view is a
 * floating "a{sv}" of how they are shown. */
TailorProject *tailor_session_to_project (TailorSession *self, GVariant *view);
/* Replaces all that the session holds. */
void tailor_session_load_project (TailorSession *self, const TailorProject *project);
/* Returns: (transfer full) (nullable): the view that was stored in @project. */
GVariant *tailor_project_dup_view (const TailorProject *project);

/* Adds to @guard each file that the data and settings of @project were read from. */
void tailor_project_guard_sources (const TailorProject *project, TailorFileGuard *guard);
