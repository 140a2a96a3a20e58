#include "app/widgets/tailor-table-model.h"

#include <math.h>

typedef struct
{
  TailorTable *table;
  gssize column;
  gboolean descending;
  char **keys; /* While texts are being sorted. */
} Sorting;

struct _TailorTableModel
{
  GObject parent_instance;

  Sorting wanted;
  TailorTable *table; /* The one on view. */
  guint32 *rows;      /* (nullable): the row of each rank, and after those the rank of each row. */
  gsize first;
  guint window_size;
  guint n_items;
  gboolean sorting;  /* A worker is busy. */
  gboolean outdated; /* What it sorts is no longer wanted. */
};

static guint cells_changed_signal;

static void list_model_init (GListModelInterface *iface);
static void update (TailorTableModel *self);

G_DEFINE_FINAL_TYPE_WITH_CODE (TailorTableModel,
                               tailor_table_model,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init))

static GType
get_item_type (GListModel *model)
{
  return G_TYPE_OBJECT;
}

static guint
get_n_items (GListModel *model)
{
  return TAILOR_TABLE_MODEL (model)->n_items;
}

static gpointer
get_item (GListModel *model, guint position)
{
  return position < get_n_items (model) ? g_object_new (G_TYPE_OBJECT, NULL) : NULL;
}

static void
list_model_init (GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

static void
tailor_table_model_finalize (GObject *object)
{
  TailorTableModel *self = TAILOR_TABLE_MODEL (object);

  g_clear_pointer (&self->wanted.table, tailor_table_unref);
  g_clear_pointer (&self->table, tailor_table_unref);
  g_free (self->rows);

  G_OBJECT_CLASS (tailor_table_model_parent_class)->finalize (object);
}

static void
tailor_table_model_class_init (TailorTableModelClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tailor_table_model_finalize;
  cells_changed_signal = g_signal_new ("cells-changed", G_TYPE_FROM_CLASS (klass),
                                       G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
tailor_table_model_init (TailorTableModel *self)
{
  self->wanted.column = -1;
}

gsize
tailor_table_model_get_n_rows (TailorTableModel *self)
{
  return self->table != NULL ? tailor_table_get_n_rows (self->table) : 0;
}

static void
announce (TailorTableModel *self)
{
  guint before = self->n_items, n = MIN (self->window_size, tailor_table_model_get_n_rows (self)),
        kept = MIN (before, n);

  self->first = MIN (self->first, tailor_table_model_get_n_rows (self) - n);
  self->n_items = n;
  if (n != before)
    g_list_model_items_changed (G_LIST_MODEL (self), kept, before - kept, n - kept);
  g_signal_emit (self, cells_changed_signal, 0);
}

static void
hold (TailorTable **slot, const TailorTable *table)
{
  TailorTable *held = table != NULL ? tailor_table_ref (table) : NULL;

  g_clear_pointer (slot, tailor_table_unref);
  *slot = held;
}

/* Takes over @rows (nullable). */
static void
show (TailorTableModel *self, const TailorTable *table, guint32 *rows)
{
  hold (&self->table, table);
  g_free (self->rows);
  self->rows = rows;
  announce (self);
}

static int
compare_rows (gconstpointer a, gconstpointer b, gpointer data)
{
  const Sorting *sorting = data;
  guint32 i = *(const guint32 *) a, j = *(const guint32 *) b;
  int sign = sorting->descending ? -1 : 1;
  const double *numbers;

  if (sorting->keys != NULL)
    return strcmp (sorting->keys[sign > 0 ? i : j], sorting->keys[sign > 0 ? j : i]);

  numbers = tailor_table_get_numbers (sorting->table, sorting->column);
  if (isnan (numbers[i]) || isnan (numbers[j]))
    return !!isnan (numbers[i]) - !!isnan (numbers[j]);

  return sign * ((numbers[i] > numbers[j]) - (numbers[i] < numbers[j]));
}

/* Labels sort as file names do, so that P2 comes before P10. */
static void
sort_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Sorting *sorting = data;
  gsize n = tailor_table_get_n_rows (sorting->table);
  guint32 *rows = g_new (guint32, 2 * n);

  if (tailor_table_get_column (sorting->table, sorting->column)->kind == TAILOR_COLUMN_TEXT)
    sorting->keys = g_new0 (char *, n + 1);
  for (gsize row = 0; row < n; row++)
    {
      rows[row] = row;
      if (sorting->keys != NULL)
        sorting->keys[row] = g_utf8_collate_key_for_filename (
            tailor_table_get_text (sorting->table, row, sorting->column), -1);
    }
  g_qsort_with_data (rows, n, sizeof *rows, compare_rows, sorting);
  for (gsize rank = 0; rank < n; rank++)
    rows[n + rows[rank]] = rank;
  g_strfreev (sorting->keys);
  g_task_return_pointer (task, rows, g_free);
}

static void
sorting_free (gpointer sorting)
{
  tailor_table_unref (((Sorting *) sorting)->table);
  g_free (sorting);
}

static gboolean
needs_sorting (const Sorting *self)
{
  return self->table != NULL && self->column >= 0
         && (gsize) self->column < tailor_table_get_n_columns (self->table);
}

static void
sorted_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (TailorTableModel) self = user_data;
  const Sorting *sorted = g_task_get_task_data (G_TASK (result));
  g_autofree guint32 *rows = g_task_propagate_pointer (G_TASK (result), NULL);

  self->sorting = FALSE;
  /* While tables stream in, one that is a little old is better than none. */
  if (needs_sorting (&self->wanted) && self->table != NULL && sorted->column == self->wanted.column)
    show (self, sorted->table, g_steal_pointer (&rows));
  if (self->outdated)
    update (self);
}

static void
update (TailorTableModel *self)
{
  g_autoptr (GTask) task = NULL;

  self->outdated = self->sorting;
  if (!needs_sorting (&self->wanted) || self->table == NULL)
    show (self, self->wanted.table, NULL);
  if (!needs_sorting (&self->wanted) || self->sorting)
    return;

  self->sorting = TRUE;
  tailor_table_ref (self->wanted.table);
  task = g_task_new (NULL, NULL, sorted_cb, g_object_ref (self));
  g_task_set_source_tag (task, tailor_table_model_sort);
  g_task_set_task_data (task, g_memdup2 (&self->wanted, sizeof (Sorting)), sorting_free);
  g_task_run_in_thread (task, sort_in_thread);
}

void
tailor_table_model_set_table (TailorTableModel *self, const TailorTable *table)
{
  hold (&self->wanted.table, table);
  update (self);
}

const TailorTable *
tailor_table_model_get_table (TailorTableModel *self)
{
  return self->wanted.table;
}

void
tailor_table_model_sort (TailorTableModel *self, gssize column, gboolean descending)
{
  self->wanted.column = column;
  self->wanted.descending = descending;
  update (self);
}

void
tailor_table_model_set_window (TailorTableModel *self, gsize first, guint n)
{
  if (first == self->first && n == self->window_size)
    return;

  self->first = first;
  self->window_size = n;
  announce (self);
}

gsize
tailor_table_model_get_first (TailorTableModel *self)
{
  return self->first;
}

gssize
tailor_table_model_get_row (TailorTableModel *self, gsize rank)
{
  if (rank >= tailor_table_model_get_n_rows (self))
    return -1;

  return self->rows != NULL ? self->rows[rank] : rank;
}

gssize
tailor_table_model_get_rank (TailorTableModel *self, gssize row)
{
  if (row < 0 || (gsize) row >= tailor_table_model_get_n_rows (self))
    return -1;

  return self->rows != NULL ? self->rows[tailor_table_model_get_n_rows (self) + row] : row;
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
tailor_table_model_format (TailorTableModel *self, guint position, gsize column)
{
  gssize row = tailor_table_model_get_row (self, self->first + position);

  if (row < 0 || column >= tailor_table_get_n_columns (self->table))
    return NULL;

  return tailor_table_format_cell (self->table, row, column);
}
