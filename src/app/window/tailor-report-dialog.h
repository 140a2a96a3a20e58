/* Composing the report: its title, its sections and its depth. */

#pragma once

#include <adwaita.h>

#include "app/model/tailor-session.h"

void tailor_report_dialog_present (GtkWindow *parent, TailorSession *session);
