#include "app/page/tailor-page.h"

#include <glib/gi18n.h>

#include "app/tailor-pages.h"
#include "app/widgets/tailor-result-view.h"

typedef struct
{
  TailorDocument *document;
  TailorAnalysis *analysis; /* (unowned): the document keeps it. */
  GtkWidget *sidebar_header;
  TailorResultView *plain_view; /* (nullable): for a page without a view of its own. */
} TailorPagePrivate;

enum
{
  PROP_DOCUMENT = 1,
  PROP_ANALYSIS,
  N_PROPERTIES,
};

static GParamSpec *properties[N_PROPERTIES];
static guint analysis_notify_signal;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (TailorPage, tailor_page, ADW_TYPE_BIN)

#define DECLARE_PAGE(name) GType tailor_##name##_page_get_type (void);
TAILOR_EACH_PAGE (DECLARE_PAGE)

const GPtrArray *
tailor_page_list_classes (void)
{
#define PAGE_CLASS(name) g_type_class_ref (tailor_##name##_page_get_type ()),
  static GPtrArray *classes;

  if (classes == NULL)
    {
      TailorPageClass *const registered[] = { TAILOR_EACH_PAGE (PAGE_CLASS) };

      classes = g_ptr_array_new ();
      for (TailorPageGroup group = 0; group < TAILOR_N_PAGE_GROUPS; group++)
        for (gsize i = 0; i < G_N_ELEMENTS (registered); i++)
          if (registered[i]->group == group)
            g_ptr_array_add (classes, registered[i]);
    }

  return classes;
}

const char *
tailor_page_group_get_title (TailorPageGroup group)
{
  static const char *const titles[TAILOR_N_PAGE_GROUPS] = {
    [TAILOR_PAGE_GROUP_DATA] = N_ ("Data"),
    [TAILOR_PAGE_GROUP_TAILORING] = N_ ("Tailoring"),
    [TAILOR_PAGE_GROUP_FORMS] = N_ ("Forms"),
    [TAILOR_PAGE_GROUP_LIVE] = N_ ("Give a Test"),
  };

  return _ (titles[group]);
}

static TailorPagePrivate *
get_private (TailorPage *self)
{
  return tailor_page_get_instance_private (self);
}

static void
show_result (TailorPage *self)
{
  const TailorPageClass *klass = TAILOR_PAGE_GET_CLASS (self);

  if (klass->show_result != NULL)
    klass->show_result (self, tailor_page_get_result (self));
  else
    tailor_result_view_set_result (get_private (self)->plain_view, tailor_page_get_result (self));
}

static void
analysis_notify_cb (TailorPage *self, GParamSpec *pspec)
{
  g_signal_emit (self, analysis_notify_signal, g_param_spec_get_name_quark (pspec));
}

static void
take_offer_cb (GtkWidget *widget, const char *action, GVariant *values)
{
  tailor_page_take_offer (TAILOR_PAGE (widget), values);
}

static void
tailor_page_map (GtkWidget *widget)
{
  tailor_analysis_watch (get_private (TAILOR_PAGE (widget))->analysis, TRUE);

  GTK_WIDGET_CLASS (tailor_page_parent_class)->map (widget);
}

static void
tailor_page_unmap (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (tailor_page_parent_class)->unmap (widget);

  tailor_analysis_watch (get_private (TAILOR_PAGE (widget))->analysis, FALSE);
}

static void
follow_analysis (TailorPage *self, TailorAnalysis *analysis)
{
  get_private (self)->analysis = analysis;
  g_signal_connect_swapped (analysis, "notify::result", G_CALLBACK (show_result), self);
  g_signal_connect_swapped (analysis, "notify", G_CALLBACK (analysis_notify_cb), self);
}

static void
tailor_page_constructed (GObject *object)
{
  TailorPage *self = TAILOR_PAGE (object);
  const TailorPageClass *klass = TAILOR_PAGE_GET_CLASS (self);

  G_OBJECT_CLASS (tailor_page_parent_class)->constructed (object);

  if (klass->show_result == NULL)
    {
      GtkWidget *view = tailor_result_view_new (TAILOR_RESULT_ALL);

      get_private (self)->plain_view = TAILOR_RESULT_VIEW (view);
      adw_bin_set_child (ADW_BIN (self), tailor_scrolled_page_new (view));
    }
  follow_analysis (self,
                   tailor_session_add_analysis (tailor_page_get_session (self), klass->analysis));
}

static void
tailor_page_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_assert (id == PROP_ANALYSIS);

  g_value_set_object (value, get_private (TAILOR_PAGE (object))->analysis);
}

static void
tailor_page_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  g_assert (id == PROP_DOCUMENT);

  get_private (TAILOR_PAGE (object))->document = g_value_dup_object (value);
}

static void
tailor_page_dispose (GObject *object)
{
  TailorPagePrivate *priv = get_private (TAILOR_PAGE (object));

  g_signal_handlers_disconnect_by_data (priv->analysis, object);
  g_signal_handlers_disconnect_by_data (tailor_document_get_session (priv->document), object);
  g_clear_object (&priv->sidebar_header);

  G_OBJECT_CLASS (tailor_page_parent_class)->dispose (object);
}

static void
tailor_page_finalize (GObject *object)
{
  g_object_unref (get_private (TAILOR_PAGE (object))->document);

  G_OBJECT_CLASS (tailor_page_parent_class)->finalize (object);
}

static void
tailor_page_class_init (TailorPageClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->constructed = tailor_page_constructed;
  object_class->get_property = tailor_page_get_property;
  object_class->set_property = tailor_page_set_property;
  object_class->dispose = tailor_page_dispose;
  object_class->finalize = tailor_page_finalize;
  widget_class->map = tailor_page_map;
  widget_class->unmap = tailor_page_unmap;

  properties[PROP_DOCUMENT] =
      g_param_spec_object ("document", NULL, NULL, TAILOR_TYPE_DOCUMENT,
                           G_PARAM_WRITABLE | G_PARAM_CONSTRUCT_ONLY | G_PARAM_STATIC_STRINGS);
  properties[PROP_ANALYSIS] = g_param_spec_object ("analysis", NULL, NULL, TAILOR_TYPE_ANALYSIS,
                                                   G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);
  g_object_class_install_properties (object_class, N_PROPERTIES, properties);

  analysis_notify_signal =
      g_signal_new ("analysis-notify", TAILOR_TYPE_PAGE, G_SIGNAL_RUN_LAST | G_SIGNAL_DETAILED, 0,
                    NULL, NULL, NULL, G_TYPE_NONE, 0);
  gtk_widget_class_install_action (widget_class, "page.take-offer", "a{ss}", take_offer_cb);
}

static void
tailor_page_init (TailorPage *self)
{
}

TailorDocument *
tailor_page_get_document (TailorPage *self)
{
  g_return_val_if_fail (TAILOR_IS_PAGE (self), NULL);

  return get_private (self)->document;
}

TailorSession *
tailor_page_get_session (TailorPage *self)
{
  return tailor_document_get_session (tailor_page_get_document (self));
}

TailorAnalysis *
tailor_page_get_analysis (TailorPage *self)
{
  g_return_val_if_fail (TAILOR_IS_PAGE (self), NULL);

  return get_private (self)->analysis;
}

TailorSettings *
tailor_page_get_settings (TailorPage *self)
{
  return tailor_analysis_get_settings (tailor_page_get_analysis (self));
}

const TailorResult *
tailor_page_get_result (TailorPage *self)
{
  return tailor_analysis_get_result (tailor_page_get_analysis (self));
}

void
tailor_page_set_analysis (TailorPage *self, TailorAnalysis *analysis)
{
  TailorAnalysis *before = tailor_page_get_analysis (self);
  g_autofree GParamSpec **pspecs = NULL;
  guint n_pspecs;

  if (analysis == before)
    return;

  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    {
      tailor_analysis_watch (before, FALSE);
      tailor_analysis_watch (analysis, TRUE);
    }
  g_signal_handlers_disconnect_by_data (before, self);
  follow_analysis (self, analysis);

  show_result (self);
  pspecs = g_object_class_list_properties (G_OBJECT_GET_CLASS (analysis), &n_pspecs);
  for (guint i = 0; i < n_pspecs; i++)
    analysis_notify_cb (self, pspecs[i]);
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_ANALYSIS]);
}

void
tailor_page_set_sidebar_header (TailorPage *self, GtkWidget *widget)
{
  g_return_if_fail (get_private (self)->sidebar_header == NULL);

  get_private (self)->sidebar_header = g_object_ref_sink (widget);
}

GtkWidget *
tailor_page_get_sidebar_header (TailorPage *self)
{
  return get_private (self)->sidebar_header;
}

void
tailor_page_take_offer (TailorPage *self, GVariant *values)
{
  TailorAnalysis *analysis = tailor_page_get_analysis (self);
  g_autoptr (GError) error = NULL;
  GVariantIter iter;
  const char *name;
  const char *value;

  g_variant_iter_init (&iter, values);
  while (error == NULL && g_variant_iter_next (&iter, "{&s&s}", &name, &value))
    tailor_settings_set (tailor_analysis_get_settings (analysis), name, value, &error);
  tailor_analysis_settings_changed (analysis);

  if (error != NULL)
    tailor_document_report (tailor_page_get_document (self), error);
  else
    tailor_document_run (tailor_page_get_document (self), analysis);
}
