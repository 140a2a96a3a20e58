/* The persons of a sitting by name and by token, and the rules for joining. */

#pragma once

#include "io/sitting/tailor-sitting-record.h"
#include "live/tailor-call.h"

typedef struct _TailorRegister TailorRegister;

/* @record must outlive it, and gain persons through it alone. */
TailorRegister *tailor_register_new (TailorSittingRecord *record);
void tailor_register_free (TailorRegister *self);

/* Both return the person's number, or -1. @token is (nullable). */
gssize tailor_register_find_token (const TailorRegister *self, const char *token);
gssize tailor_register_find_name (const TailorRegister *self, const char *name);

/* Decides a @call to join. Returns the person, who has a new token and may be new to the record, or
 * -1 if the call is refused. */
gssize tailor_register_admit (TailorRegister *self, TailorCall *call);
/* Ends the token of @person, and gives them a personal code to come back with. */
void tailor_register_readmit (TailorRegister *self, gsize person);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorRegister, tailor_register_free)
