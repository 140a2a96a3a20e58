#include "app/widgets/tailor-table-order.h"

#include <math.h>

#include "app/model/tailor-refresher.h"

typedef struct
{
  TailorTable *table; /* (nullable) */
  gssize column;
  gboolean descending;
  guint32 *rows; /* (nullable): once sorted, the row of each rank and then the rank of each row. */
} Sorting;

struct _TailorTableOrder
{
  GObject parent_instance;

  Sorting wanted;
  Sorting shown;
  TailorRefresher *sorter;
};

/* What the comparison of two rows needs. */
typedef struct
{
  const double *numbers;
  char **keys; /* (nullable): for a column of text. */
  int sign;
} Column;

static guint changed_signal;

G_DEFINE_FINAL_TYPE (TailorTableOrder, tailor_table_order, G_TYPE_OBJECT)

static void
sorting_clear (Sorting *sorting)
{
  g_clear_pointer (&sorting->table, tailor_table_unref);
  g_clear_pointer (&sorting->rows, g_free);
}

static void
sorting_free (gpointer sorting)
{
  sorting_clear (sorting);
  g_free (sorting);
}

/* Without its rows. */
static Sorting *
sorting_copy (const Sorting *sorting)
{
  Sorting *copy = g_new0 (Sorting, 1);

  copy->table = sorting->table != NULL ? tailor_table_ref (sorting->table) : NULL;
  copy->column = sorting->column;
  copy->descending = sorting->descending;

  return copy;
}

static int
compare_rows (gconstpointer a, gconstpointer b, gpointer data)
{
  const Column *column = data;
  const guint32 i = *(const guint32 *) a;
  const guint32 j = *(const guint32 *) b;
  double x, y;

  if (column->keys != NULL)
    {
      const int order = strcmp (column->keys[i], column->keys[j]);

      return column->sign * ((order > 0) - (order < 0));
    }

  x = column->numbers[i];
  y = column->numbers[j];
  if (isnan (x) || isnan (y))
    return (isnan (x) != 0) - (isnan (y) != 0);

  return column->sign * ((x > y) - (x < y));
}

/* Labels sort as file names do, so that P2 comes before P10. */
static gpointer
sort_in_thread (gpointer input, TailorContext *context, GError **error)
{
  Sorting *sorted = sorting_copy (input);
  const gsize n = tailor_table_get_n_rows (sorted->table);
  Column column = { .sign = sorted->descending ? -1 : 1 };

  if (tailor_table_get_column (sorted->table, sorted->column)->kind == TAILOR_COLUMN_TEXT)
    column.keys = g_new0 (char *, n + 1);
  else
    column.numbers = tailor_table_get_numbers (sorted->table, sorted->column);

  sorted->rows = g_new (guint32, 2 * n);
  for (gsize row = 0; row < n; row++)
    {
      sorted->rows[row] = row;
      if (column.keys != NULL)
        column.keys[row] = g_utf8_collate_key_for_filename (
            tailor_table_get_text (sorted->table, row, sorted->column), -1);
    }
  g_qsort_with_data (sorted->rows, n, sizeof *sorted->rows, compare_rows, &column);
  for (gsize rank = 0; rank < n; rank++)
    sorted->rows[n + sorted->rows[rank]] = rank;
  g_strfreev (column.keys);

  return sorted;
}

static gboolean
needs_sorting (const Sorting *sorting)
{
  return sorting->table != NULL && sorting->column >= 0
         && (gsize) sorting->column < tailor_table_get_n_columns (sorting->table);
}

static gpointer
prepare_sorting (gpointer owner)
{
  const TailorTableOrder *self = owner;

  return needs_sorting (&self->wanted) ? sorting_copy (&self->wanted) : NULL;
}

/* While tables stream in, one that is a little old is better than none. */
static void
show (gpointer owner, gpointer sorting)
{
  TailorTableOrder *self = owner;

  sorting_clear (&self->shown);
  self->shown = *(Sorting *) sorting;
  g_free (sorting);
  g_signal_emit (self, changed_signal, 0);
}

static void
update (TailorTableOrder *self)
{
  if (!needs_sorting (&self->wanted) || self->shown.table == NULL)
    {
      tailor_refresher_abandon (self->sorter);
      show (self, sorting_copy (&self->wanted));
    }
  tailor_refresher_request (self->sorter);
}

static void
tailor_table_order_finalize (GObject *object)
{
  TailorTableOrder *self = TAILOR_TABLE_ORDER (object);

  tailor_refresher_free (self->sorter);
  sorting_clear (&self->wanted);
  sorting_clear (&self->shown);

  G_OBJECT_CLASS (tailor_table_order_parent_class)->finalize (object);
}

static void
tailor_table_order_class_init (TailorTableOrderClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tailor_table_order_finalize;
  changed_signal = g_signal_new ("changed", TAILOR_TYPE_TABLE_ORDER, G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
}

static void
tailor_table_order_init (TailorTableOrder *self)
{
  static const TailorRefresherClass sorter = {
    .work = { sort_in_thread, sorting_free, sorting_free },
    .prepare = prepare_sorting,
    .deliver = show,
  };

  self->wanted.column = -1;
  self->sorter = tailor_refresher_new (&sorter, self);
}

void
tailor_table_order_set_table (TailorTableOrder *self, const TailorTable *table)
{
  TailorTable *held = table != NULL ? tailor_table_ref (table) : NULL;

  g_clear_pointer (&self->wanted.table, tailor_table_unref);
  self->wanted.table = held;
  update (self);
}

const TailorTable *
tailor_table_order_get_table (TailorTableOrder *self)
{
  return self->wanted.table;
}

void
tailor_table_order_sort (TailorTableOrder *self, gssize column, gboolean descending)
{
  self->wanted.column = column;
  self->wanted.descending = descending;
  tailor_refresher_abandon (self->sorter);
  update (self);
}

gsize
tailor_table_order_get_n_rows (TailorTableOrder *self)
{
  return self->shown.table != NULL ? tailor_table_get_n_rows (self->shown.table) : 0;
}

gssize
tailor_table_order_get_row (TailorTableOrder *self, gsize rank)
{
  if (rank >= tailor_table_order_get_n_rows (self))
    return -1;

  return self->shown.rows != NULL ? self->shown.rows[rank] : rank;
}

gssize
tailor_table_order_get_rank (TailorTableOrder *self, gssize row)
{
  const gsize n = tailor_table_order_get_n_rows (self);

  if (row < 0 || (gsize) row >= n)
    return -1;

  return self->shown.rows != NULL ? self->shown.rows[n + row] : row;
}

char *
tailor_table_format_cell (const TailorTable *table, gsize row, gsize column)
{
  g_autofree char *text = tailor_table_format (table, row, column);

  if (text[0] == '-' && tailor_table_get_column (table, column)->kind != TAILOR_COLUMN_TEXT)
    return g_strconcat ("−", text + 1, NULL);

  return g_steal_pointer (&text);
}

char *
tailor_table_order_format (TailorTableOrder *self, gsize rank, gsize column)
{
  const gssize row = tailor_table_order_get_row (self, rank);

  if (row < 0 || column >= tailor_table_get_n_columns (self->shown.table))
    return NULL;

  return tailor_table_format_cell (self->shown.table, row, column);
}
