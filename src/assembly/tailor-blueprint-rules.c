/* From the names in a blueprint to the items of a pool. */

#include <glib/gi18n.h>

#include "assembly/tailor-blueprint.h"
#include "core/tailor-names.h"

typedef struct
{
  const TailorItemPool *pool;
  TailorRules *rules;
  GHashTable *items;        /* Each label's place plus one. */
  GHashTable *simple_items; /* (nullable) until it is needed: the same for simplified labels. */
  GPtrArray *unknown;       /* Owned strings: what named nothing, and asked for nothing. */
} Application;

/* NAN unless all of @text is a number. A comma serves as the decimal mark too. */
static double
read_number (const char *text)
{
  g_autofree char *plain = g_strdelimit (g_strdup (text), ",", '.');
  char *end;
  const double number = g_ascii_strtod (plain, &end);

  return end != plain && *end == '\0' && isfinite (number) ? number : NAN;
}

static gboolean
names_agree (const char *a, const char *b)
{
  g_autofree char *simple_a = tailor_name_simplify (a);
  g_autofree char *simple_b = tailor_name_simplify (b);

  return *simple_a != '\0' && g_str_equal (simple_a, simple_b);
}

/* Punctuation tells values apart, as in “B+” and “B-”, so only case and a number's spelling are set
 * aside. */
static gboolean
values_agree (const char *a, const char *b)
{
  g_autofree char *folded_a = g_utf8_casefold (a, -1);
  g_autofree char *folded_b = g_utf8_casefold (b, -1);

  return g_str_equal (folded_a, folded_b) || read_number (a) == read_number (b);
}

gssize
tailor_item_pool_find_attribute (const TailorItemPool *self, const char *name)
{
  gssize found = -1;

  for (gsize c = 0; c < tailor_attributes_get_n_columns (self->attributes); c++)
    {
      const char *own = tailor_attributes_get_name (self->attributes, c);

      if (g_str_equal (own, name))
        return c;
      if (found < 0 && names_agree (own, name))
        found = c;
    }

  return found;
}

gssize
tailor_item_pool_require_attribute (const TailorItemPool *self, const char *name, GError **error)
{
  const gssize column = tailor_item_pool_find_attribute (self, name);
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_autofree char *quoted = tailor_name_quote (name);
  g_autofree char *known = NULL;

  if (column >= 0)
    return column;

  for (gsize c = 0; c < tailor_attributes_get_n_columns (self->attributes); c++)
    g_ptr_array_add (names, (char *) tailor_attributes_get_name (self->attributes, c));
  known = tailor_names_quote (names);
  if (names->len > 0)
    g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_INPUT,
                 _ ("The items have no attribute %s. They have %s."), quoted, known);
  else
    {
      g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_INPUT,
                   _ ("The items have no attribute %s, nor any other. Give a file of the items’ "
                      "attributes, or further columns in the bank."),
                   quoted);
      tailor_error_offer (error, "item-info", NULL);
    }

  return -1;
}

double
tailor_item_pool_sum (const TailorItemPool *self, gsize column)
{
  double sum = 0;

  for (gsize j = 0; j < tailor_labels_get_length (self->labels); j++)
    sum += read_number (tailor_attributes_get (self->attributes, j, column));

  return sum;
}

void
tailor_item_pool_join_passages (const TailorItemPool *self, gsize column, TailorRules *rules)
{
  g_autoptr (GHashTable) units = g_hash_table_new (g_str_hash, g_str_equal);

  rules->n_units = 0;
  for (gsize j = 0; j < rules->n_items; j++)
    {
      const char *passage = tailor_attributes_get (self->attributes, j, column);
      gsize number = GPOINTER_TO_SIZE (g_hash_table_lookup (units, passage));

      if (number == 0)
        number = ++rules->n_units;
      if (*passage != '\0')
        g_hash_table_insert (units, (char *) passage, GSIZE_TO_POINTER (number));
      rules->unit_of_item[j] = number - 1;
    }
}

/* Returns the place of the item called @name, or -1. */
static gssize
find_item (Application *self, const char *name)
{
  const gssize number = GPOINTER_TO_SIZE (g_hash_table_lookup (self->items, name));
  g_autofree char *simple_name = NULL;

  if (number > 0)
    return number - 1;

  if (self->simple_items == NULL)
    {
      self->simple_items = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
      for (gsize j = 0; j < self->rules->n_items; j++)
        {
          char *simple = tailor_name_simplify (tailor_labels_get (self->pool->labels, j));
          const gboolean is_unclear =
              *simple == '\0' || g_hash_table_contains (self->simple_items, simple);

          g_hash_table_insert (self->simple_items, simple,
                               GSIZE_TO_POINTER (is_unclear ? 0 : j + 1));
        }
    }
  simple_name = tailor_name_simplify (name);

  return (gssize) GPOINTER_TO_SIZE (g_hash_table_lookup (self->simple_items, simple_name)) - 1;
}

static gboolean
apply_item (Application *self, const TailorBlueprintRow *row, GError **error)
{
  const gssize item = find_item (self, row->value);
  g_autofree char *quoted = tailor_name_quote (row->value);

  if (item < 0 && row->least > 0)
    {
      g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_INPUT,
                   _ ("The blueprint asks for the item %s, and there is none of that name."),
                   quoted);
      return FALSE;
    }

  if (item < 0)
    g_ptr_array_add (self->unknown, g_strdup (row->value));
  if (item >= 0 && row->least > 0)
    tailor_rules_fix_item (self->rules, item, quoted, TRUE);
  if (item >= 0 && row->most < 1)
    tailor_rules_fix_item (self->rules, item, quoted, FALSE);

  return TRUE;
}

static gboolean
apply_sum (Application *self, const TailorBlueprintRow *row, gsize column, GError **error)
{
  g_autofree char *name = tailor_name_quote (row->attribute);
  g_autofree char *subject = g_strdup_printf (_ ("Sum of %s"), name);
  TailorRule *rule =
      tailor_rules_add (self->rules, TAILOR_RULE_SUM, subject, row->least, row->most);

  for (gsize j = 0; j < self->rules->n_items; j++)
    {
      const double number = read_number (tailor_attributes_get (self->pool->attributes, j, column));

      if (isnan (number))
        {
          g_autofree char *item = tailor_name_quote (tailor_labels_get (self->pool->labels, j));

          g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_INPUT,
                       _ ("%s cannot be added up, because the item %s has no number there."), name,
                       item);
          return FALSE;
        }
      tailor_rule_add_term (rule, j, number);
    }

  return TRUE;
}

/* Returns: (transfer full): the places of the items that have @value. Other spellings count only
 * where they cannot be meant as another value: in case, or where no item has @value as written. */
static GArray *
list_items_with (const Application *self, gsize column, const char *value)
{
  GArray *items = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint32 j = 0; j < self->rules->n_items; j++)
    if (g_ascii_strcasecmp (tailor_attributes_get (self->pool->attributes, j, column), value) == 0)
      g_array_append_val (items, j);
  if (items->len > 0)
    return items;

  for (guint32 j = 0; j < self->rules->n_items; j++)
    if (values_agree (tailor_attributes_get (self->pool->attributes, j, column), value))
      g_array_append_val (items, j);

  return items;
}

static gboolean
apply_attribute (Application *self, const TailorBlueprintRow *row, GError **error)
{
  const gssize column = tailor_item_pool_require_attribute (self->pool, row->attribute, error);
  g_autoptr (GArray) items = NULL;
  g_autofree char *whole = g_strdup_printf ("%s = %s", row->attribute, row->value);
  g_autofree char *subject = tailor_name_abridge (whole, 80);
  TailorRule *rule;

  if (column < 0)
    return FALSE;

  if (*row->value == '\0')
    {
      g_autofree char *name = tailor_name_quote (row->attribute);

      g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_INPUT,
                   _ ("A rule for %s has no value. Name the one to count, or write “sum”."), name);
      return FALSE;
    }

  items = list_items_with (self, column, row->value);
  if (items->len == 0 && names_agree (row->value, TAILOR_BLUEPRINT_SUM))
    return apply_sum (self, row, column, error);

  if (row->least != floor (row->least) || row->most != floor (row->most))
    {
      g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_INPUT,
                   _ ("The limits for %s count items, so they must be whole numbers."), subject);
      return FALSE;
    }

  if (items->len == 0)
    g_ptr_array_add (self->unknown, g_strdup (subject));
  rule = tailor_rules_add (self->rules, TAILOR_RULE_COUNT, subject, row->least, row->most);
  for (gsize i = 0; i < items->len; i++)
    tailor_rule_add_term (rule, g_array_index (items, guint32, i), 1);

  return TRUE;
}

static gboolean
apply_row (Application *self, const TailorBlueprintRow *row, GError **error)
{
  if (names_agree (row->attribute, TAILOR_BLUEPRINT_LENGTH) && *row->value == '\0')
    {
      tailor_rules_add_length (self->rules, row->least, row->most);
      return TRUE;
    }
  if (names_agree (row->attribute, TAILOR_BLUEPRINT_ITEM)
      && tailor_item_pool_find_attribute (self->pool, row->attribute) < 0)
    return apply_item (self, row, error);

  return apply_attribute (self, row, error);
}

/* Returns how many of the @names are those of items. */
static gsize
apply_enemies (Application *self, const char *const *names)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) found = g_ptr_array_new ();
  g_autofree char *subject = NULL;
  TailorRule *rule;

  for (gsize i = 0; names[i] != NULL; i++)
    {
      const gssize item = find_item (self, names[i]);

      if (item < 0)
        g_ptr_array_add (self->unknown, g_strdup (names[i]));
      else if (g_hash_table_add (seen, GSIZE_TO_POINTER (item + 1)))
        g_ptr_array_add (found, (char *) names[i]);
    }
  if (found->len < 2)
    return found->len;

  subject = tailor_names_quote (found);
  rule = tailor_rules_add (self->rules, TAILOR_RULE_ENEMIES, subject, -INFINITY, 1);
  for (gsize i = 0; i < found->len; i++)
    tailor_rule_add_term (rule, find_item (self, found->pdata[i]), 1);

  return found->len;
}

static gboolean
apply_all (Application *self, const TailorBlueprint *blueprint, GError **error)
{
  gsize n_found = 0;

  for (gsize i = 0; i < blueprint->rows->len; i++)
    if (!apply_row (self, &g_array_index (blueprint->rows, TailorBlueprintRow, i), error))
      return FALSE;
  for (gsize i = 0; i < blueprint->enemies->len; i++)
    n_found += apply_enemies (self, blueprint->enemies->pdata[i]);

  if (blueprint->enemies->len > 0 && n_found == 0)
    {
      g_autofree char *example = tailor_name_quote (tailor_labels_get (self->pool->labels, 0));

      g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_INPUT,
                   _ ("None of the enemies is an item here. Items have names such as %s."),
                   example);
      return FALSE;
    }

  return TRUE;
}

gboolean
tailor_blueprint_apply (const TailorBlueprint *self,
                        const TailorItemPool *pool,
                        TailorRules *rules,
                        GPtrArray *notes,
                        GError **error)
{
  g_autoptr (GHashTable) items = tailor_labels_index (pool->labels);
  g_autoptr (GPtrArray) unknown = g_ptr_array_new_with_free_func (g_free);
  Application application = { pool, rules, items, NULL, unknown };
  const gboolean applied = apply_all (&application, self, error);

  g_clear_pointer (&application.simple_items, g_hash_table_unref);
  if (applied && unknown->len > 0)
    {
      g_autofree char *names = tailor_names_quote (unknown);

      tailor_notes_add (notes, TAILOR_NOTE_WARNING,
                        _ ("These parts of the blueprint match no item: %s."), names);
    }

  return applied;
}
