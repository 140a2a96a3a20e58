#include "live/tailor-register.h"

#include "live/tailor-credentials.h"

struct _TailorRegister
{
  TailorSittingRecord *record;
  GHashTable *by_name;  /* From a name's key to the person's number plus one, */
  GHashTable *by_token; /* and from a token's digest. */
  GHashTable *roster;   /* From a name's key to the roster's spelling. */
};

static gssize
look_up (GHashTable *persons, const char *key)
{
  return (gssize) GPOINTER_TO_SIZE (g_hash_table_lookup (persons, key)) - 1;
}

/* Takes over @key. */
static void
enter (GHashTable *persons, char *key, gsize person)
{
  g_hash_table_insert (persons, key, GSIZE_TO_POINTER (person + 1));
}

TailorRegister *
tailor_register_new (TailorSittingRecord *record)
{
  TailorRegister *self = g_new (TailorRegister, 1);

  self->record = record;
  self->by_name = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->by_token = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->roster = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < record->persons->len; i++)
    {
      const TailorSittingPerson *person = tailor_sitting_record_get_person (record, i);

      enter (self->by_name, tailor_person_name_to_key (person->name), i);
      if (person->token_digest != NULL)
        enter (self->by_token, g_strdup (person->token_digest), i);
    }
  for (guint i = 0; i < record->roster->len; i++)
    g_hash_table_insert (self->roster, tailor_person_name_to_key (record->roster->pdata[i]),
                         record->roster->pdata[i]);

  return self;
}

void
tailor_register_free (TailorRegister *self)
{
  g_hash_table_unref (self->by_name);
  g_hash_table_unref (self->by_token);
  g_hash_table_unref (self->roster);
  g_free (self);
}

gssize
tailor_register_find_token (const TailorRegister *self, const char *token)
{
  g_autofree char *digest = token != NULL ? tailor_secret_digest (token) : NULL;

  return digest != NULL ? look_up (self->by_token, digest) : -1;
}

gssize
tailor_register_find_name (const TailorRegister *self, const char *name)
{
  g_autofree char *tidy = tailor_person_name_tidy (name);
  g_autofree char *key = tidy != NULL ? tailor_person_name_to_key (tidy) : NULL;

  return key != NULL ? look_up (self->by_name, key) : -1;
}

/* Returns: (transfer none): the person, who now has no secret at all. */
static TailorSittingPerson *
sign_out (TailorRegister *self, gsize number)
{
  TailorSittingPerson *person = tailor_sitting_record_get_person (self->record, number);

  if (person->token_digest != NULL)
    g_hash_table_remove (self->by_token, person->token_digest);
  g_clear_pointer (&person->token_digest, g_free);
  g_clear_pointer (&person->nonce_digest, g_free);
  g_clear_pointer (&person->personal_code, g_free);

  return person;
}

void
tailor_register_readmit (TailorRegister *self, gsize person)
{
  sign_out (self, person)->personal_code = tailor_code_new ();
}

/* Returns: (transfer full) (nullable) */
static char *
digest_nonce (const TailorCall *call)
{
  return call->nonce != NULL && strlen (call->nonce) >= TAILOR_MIN_NONCE_LENGTH
             ? tailor_secret_digest (call->nonce)
             : NULL;
}

static void
sign_in (TailorRegister *self, gsize number, TailorCall *call)
{
  TailorSittingPerson *person = sign_out (self, number);

  g_free (call->token);
  g_free (call->name);
  call->token = tailor_token_new ();
  call->name = g_strdup (person->name);
  person->token_digest = tailor_secret_digest (call->token);
  person->nonce_digest = digest_nonce (call);
  enter (self->by_token, g_strdup (person->token_digest), number);
}

/* Whether @call shows that it comes from @person: by the code that the teacher gave them, or from
 * the device that joined under their name. */
static gboolean
comes_from (const TailorCall *call, const TailorSittingPerson *person)
{
  g_autofree char *nonce_digest = digest_nonce (call);

  return tailor_code_matches (person->personal_code, call->code)
         || (nonce_digest != NULL && g_strcmp0 (nonce_digest, person->nonce_digest) == 0);
}

/* The code comes first, so that nothing is learned of the names without it. */
static TailorRefusal
add_newcomer (TailorRegister *self, const TailorCall *call)
{
  TailorSittingRecord *record = self->record;
  g_autofree char *name = tailor_person_name_tidy (call->name);
  g_autofree char *key = name != NULL ? tailor_person_name_to_key (name) : NULL;
  const char *listed = key != NULL ? g_hash_table_lookup (self->roster, key) : NULL;
  TailorSittingPerson person = { .joined_at = record->clock, .pending = TAILOR_NO_ITEM };

  if (!tailor_code_matches (record->code, call->code))
    return TAILOR_REFUSAL_WRONG_CODE;
  if (name == NULL)
    return TAILOR_REFUSAL_BAD_NAME;
  if (look_up (self->by_name, key) >= 0)
    return TAILOR_REFUSAL_NAME_TAKEN;
  if (record->is_closed || record->has_ended)
    return TAILOR_REFUSAL_CLOSED;
  if (record->roster->len > 0 && listed == NULL)
    return TAILOR_REFUSAL_NOT_ON_ROSTER;
  if (record->persons->len >= record->max_examinees)
    return TAILOR_REFUSAL_FULL;

  person.name = g_strdup (listed != NULL ? listed : name);
  enter (self->by_name, g_steal_pointer (&key), record->persons->len);
  g_array_append_val (record->persons, person);

  return TAILOR_REFUSAL_NONE;
}

gssize
tailor_register_admit (TailorRegister *self, TailorCall *call)
{
  gssize person = tailor_register_find_name (self, call->name);

  if (person < 0 || !comes_from (call, tailor_sitting_record_get_person (self->record, person)))
    {
      call->refusal = add_newcomer (self, call);
      if (call->refusal != TAILOR_REFUSAL_NONE)
        return -1;
      person = (gssize) self->record->persons->len - 1;
    }
  sign_in (self, person, call);

  return person;
}
