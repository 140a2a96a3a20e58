#include "live/tailor-server.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <unistd.h>

#include "live/tailor-api.h"
#include "live/tailor-microhttpd.h"
#include "live/tailor-page-resources.h"

/* For a request's line and headers. */
#define CONNECTION_BYTES 16384
/* Connections leave so many descriptors to the rest of the program, and above all to the file. */
#define SPARE_DESCRIPTORS 128

static const char *const headers[][2] = {
  { "Content-Security-Policy",
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'" },
  { "X-Content-Type-Options", "nosniff" },
  { "Cache-Control", "no-store" },
};

/* All that the network offers. */
typedef struct
{
  const char *path;
  const char *method;
  const char *media_type;
  const char *resource; /* NULL for a call. */
  TailorCallKind kind;
} Route;

#define JSON "application/json"

static const Route routes[] = {
  { "/api/answer", "POST", JSON, .kind = TAILOR_CALL_ANSWER },
  { "/api/question", "GET", JSON, .kind = TAILOR_CALL_QUESTION },
  { "/api/join", "POST", JSON, .kind = TAILOR_CALL_JOIN },
  { "/", "GET", "text/html; charset=utf-8", "/page/index.html" },
  { "/page.css", "GET", "text/css; charset=utf-8", "/page/page.css" },
  { "/page.js", "GET", "text/javascript; charset=utf-8", "/page/page.js" },
  { "/texts.js", "GET", "text/javascript; charset=utf-8", "/page/texts.js" },
};

struct _TailorServer
{
  TailorMicrohttpd mhd;
  struct MHD_Daemon *daemon;
  TailorApi *api;
  GAsyncQueue *calls;
  GThread *thread;
  int wakeup; /* An eventfd. */
  atomic_bool is_stopping;
};

/* One request and its reply. */
typedef struct
{
  TailorCall call;
  TailorServer *server;
  struct MHD_Connection *connection;
  const Route *route; /* NULL where there is none. */
  gboolean is_submitted;
  gsize size;
  char body[TAILOR_MAX_BODY];
} Exchange;

/* Takes over @data. */
static enum MHD_Result
send_reply (const Exchange *exchange, guint status, const char *media_type, char *data, gsize size)
{
  const TailorMicrohttpd *mhd = &exchange->server->mhd;
  struct MHD_Response *response =
      mhd->create_response_from_buffer_with_free_callback (size, data, g_free);
  enum MHD_Result result;

  if (response == NULL)
    {
      g_free (data);
      return MHD_NO;
    }

  mhd->add_response_header (response, MHD_HTTP_HEADER_CONTENT_TYPE, media_type);
  for (gsize k = 0; k < G_N_ELEMENTS (headers); k++)
    mhd->add_response_header (response, headers[k][0], headers[k][1]);
  if (status == MHD_HTTP_UNAUTHORIZED)
    mhd->add_response_header (response, MHD_HTTP_HEADER_WWW_AUTHENTICATE, "Bearer");
  if (status == MHD_HTTP_METHOD_NOT_ALLOWED)
    mhd->add_response_header (response, MHD_HTTP_HEADER_ALLOW, exchange->route->method);
  result = mhd->queue_response (exchange->connection, status, response);
  mhd->destroy_response (response);

  return result;
}

static enum MHD_Result
send_file (const Exchange *exchange)
{
  GBytes *bytes =
      g_resources_lookup_data (exchange->route->resource, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
  gsize size;
  char *data = g_bytes_unref_to_data (bytes, &size);

  return send_reply (exchange, MHD_HTTP_OK, exchange->route->media_type, data, size);
}

static const char *
get_value (const Exchange *exchange, enum MHD_ValueKind kind, const char *name)
{
  return exchange->server->mhd.lookup_connection_value (exchange->connection, kind, name);
}

static enum MHD_Result
send_outcome (const Exchange *exchange)
{
  GString *json = g_string_sized_new (1000);
  const guint status =
      tailor_api_write (exchange->server->api, &exchange->call,
                        get_value (exchange, MHD_GET_ARGUMENT_KIND, "shown"), json);
  const gsize size = json->len;

  return send_reply (exchange, status, JSON, g_string_free (json, FALSE), size);
}

static void
finish_call (TailorCall *call)
{
  const Exchange *exchange = (Exchange *) call;
  const TailorServer *self = exchange->server;

  self->mhd.resume_connection (exchange->connection);
  eventfd_write (self->wakeup, 1);
}

static enum MHD_Result
take_request (Exchange *exchange)
{
  TailorCall *call = &exchange->call;

  if (call->refusal != TAILOR_REFUSAL_NONE)
    return send_outcome (exchange);
  if (exchange->route->resource != NULL)
    return send_file (exchange);

  call->kind = exchange->route->kind;
  call->finish = finish_call;
  tailor_api_read (exchange->server->api, call,
                   get_value (exchange, MHD_HEADER_KIND, MHD_HTTP_HEADER_AUTHORIZATION),
                   exchange->body, exchange->size);
  if (exchange->server->is_stopping)
    call->refusal = TAILOR_REFUSAL_STOPPED;
  if (call->refusal != TAILOR_REFUSAL_NONE)
    return send_outcome (exchange);

  exchange->is_submitted = TRUE;
  exchange->server->mhd.suspend_connection (exchange->connection);
  g_async_queue_push (exchange->server->calls, call);

  return MHD_YES;
}

/* A body that is announced as too large is refused before it is read. */
static enum MHD_Result
take_headers (Exchange *exchange, const char *path, const char *method)
{
  const char *length = get_value (exchange, MHD_HEADER_KIND, MHD_HTTP_HEADER_CONTENT_LENGTH);

  for (gsize k = 0; k < G_N_ELEMENTS (routes) && exchange->route == NULL; k++)
    if (g_str_equal (routes[k].path, path))
      exchange->route = &routes[k];

  if (length != NULL && g_ascii_strtoull (length, NULL, 10) > TAILOR_MAX_BODY)
    {
      exchange->call.refusal = TAILOR_REFUSAL_TOO_LARGE;
      return send_outcome (exchange);
    }

  if (exchange->route == NULL)
    exchange->call.refusal = TAILOR_REFUSAL_NOT_FOUND;
  else if (!g_str_equal (g_str_equal (method, "HEAD") ? "GET" : method, exchange->route->method))
    exchange->call.refusal = TAILOR_REFUSAL_WRONG_METHOD;

  return MHD_YES;
}

/* Called for the headers, for each piece of the body, at its end, and again once a suspended
 * connection is resumed. */
static enum MHD_Result
request_cb (void *server,
            struct MHD_Connection *connection,
            const char *path,
            const char *method,
            const char *version,
            const char *piece,
            size_t *piece_size,
            void **state)
{
  Exchange *exchange = *state;

  if (exchange == NULL)
    {
      *state = exchange = g_new0 (Exchange, 1);
      exchange->server = server;
      exchange->connection = connection;
      return take_headers (exchange, path, method);
    }
  if (*piece_size == 0)
    return exchange->is_submitted ? send_outcome (exchange) : take_request (exchange);

  /* No reply can be sent in the middle of a body, so the connection is closed. */
  if (*piece_size > TAILOR_MAX_BODY - exchange->size)
    return MHD_NO;

  memcpy (exchange->body + exchange->size, piece, *piece_size);
  exchange->size += *piece_size;
  *piece_size = 0;

  return MHD_YES;
}

static void
completed_cb (void *unused,
              struct MHD_Connection *connection,
              void **state,
              enum MHD_RequestTerminationCode reason)
{
  Exchange *exchange = g_steal_pointer (state);

  if (exchange != NULL)
    tailor_call_clear (&exchange->call);
  g_free (exchange);
}

/* Asks the system for descriptors, and returns how many of @wanted connections they allow. */
static guint
allow_connections (guint wanted)
{
  struct rlimit limit;

  if (getrlimit (RLIMIT_NOFILE, &limit) != 0)
    return wanted;

  limit.rlim_cur = CLAMP (wanted + SPARE_DESCRIPTORS, limit.rlim_cur, limit.rlim_max);
  setrlimit (RLIMIT_NOFILE, &limit);

  return MIN (wanted,
              MAX (limit.rlim_cur / 2, limit.rlim_cur - MIN (limit.rlim_cur, SPARE_DESCRIPTORS)));
}

static gpointer
run_daemon (gpointer data)
{
  const TailorServer *self = data;

  while (!self->is_stopping)
    tailor_microhttpd_take_turn (&self->mhd, self->daemon, self->wakeup);

  return NULL;
}

static gpointer
register_page (gpointer unused)
{
  tailor_page_register_resource ();

  return NULL;
}

TailorServer *
tailor_server_new (const TailorListener *listener,
                   const TailorQuestions *questions,
                   TailorServerLimits limits,
                   GAsyncQueue *calls,
                   GError **error)
{
  static GOnce page_registered = G_ONCE_INIT;
  g_autoptr (TailorServer) self = g_new0 (TailorServer, 1);
  const gboolean is_encrypted = listener->certificate != NULL;
  const guint n_connections = allow_connections (limits.max_connections);
  const struct MHD_OptionItem encryption[] = {
    { is_encrypted ? MHD_OPTION_HTTPS_MEM_CERT : MHD_OPTION_END, 0, listener->certificate },
    { MHD_OPTION_HTTPS_MEM_KEY, 0, listener->private_key },
    { MHD_OPTION_HTTPS_PRIORITIES, 0, "NORMAL:-VERS-TLS1.0:-VERS-TLS1.1" },
    { MHD_OPTION_END },
  };

  g_once (&page_registered, register_page, NULL);
  self->api = tailor_api_new (questions);
  self->wakeup = eventfd (0, EFD_CLOEXEC);
  self->calls = g_async_queue_ref (calls);
  if (!tailor_microhttpd_load (&self->mhd, error))
    return NULL;

  /* The daemon closes the descriptor that it is given. */
  /* clang-format off */
  self->daemon = self->mhd.start_daemon (
      MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME | (is_encrypted ? MHD_USE_TLS : 0),
      0, NULL, NULL, request_cb, self,
      MHD_OPTION_LISTEN_SOCKET, fcntl (g_socket_get_fd (listener->socket), F_DUPFD_CLOEXEC, 0),
      MHD_OPTION_NOTIFY_COMPLETED, completed_cb, NULL,
      MHD_OPTION_CONNECTION_LIMIT, n_connections,
      MHD_OPTION_PER_IP_CONNECTION_LIMIT, n_connections / 2,
      MHD_OPTION_CONNECTION_TIMEOUT, limits.idle_seconds,
      MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t) CONNECTION_BYTES,
      MHD_OPTION_ARRAY, encryption,
      MHD_OPTION_END);
  /* clang-format on */
  if (self->daemon != NULL && self->wakeup >= 0)
    {
      self->thread = g_thread_new ("server", run_daemon, self);
      return g_steal_pointer (&self);
    }

  g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_INPUT,
                       is_encrypted ? _ ("The certificate cannot be used. It and its private key "
                                         "must be in PEM, belong together, and have no password.")
                                    : _ ("The server could not be started."));

  return NULL;
}

void
tailor_server_free (TailorServer *self)
{
  TailorCall *call;

  self->is_stopping = TRUE;
  eventfd_write (self->wakeup, 1);
  g_clear_pointer (&self->thread, g_thread_join);
  while ((call = g_async_queue_try_pop (self->calls)) != NULL)
    {
      call->refusal = TAILOR_REFUSAL_STOPPED;
      call->finish (call);
    }

  /* One more pass sends the replies that are due. */
  if (self->daemon != NULL)
    {
      self->mhd.run (self->daemon);
      self->mhd.stop_daemon (self->daemon);
    }
  if (self->wakeup >= 0)
    close (self->wakeup);
  tailor_api_free (self->api);
  g_async_queue_unref (self->calls);
  g_free (self);
}
