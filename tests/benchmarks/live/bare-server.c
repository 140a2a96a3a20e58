/* The least that a durable server can do with libmicrohttpd and SQLite. It stores each body unread,
 * commits in groups on a writer thread with a write-ahead log, and sends one fixed reply. */

#include "bare-server.h"

#include <arpa/inet.h>
#include <microhttpd.h>
#include <sqlite3.h>
#include <stdio.h>
#include <string.h>
#include <sys/eventfd.h>

#include "live/tailor-microhttpd.h"

static const char reply[] = "{\"token\":\"t\",\"done\":false,\"item\":\"Q0\"}";

typedef struct
{
  struct MHD_Connection *connection;
  gboolean is_stored;
  gsize size;
  char body[256];
} Request;

typedef struct
{
  GAsyncQueue *queue;
  struct MHD_Response *response;
  int wakeup;
  struct MHD_Daemon *daemon;
} Bare;

static enum MHD_Result
request_cb (void *data,
            struct MHD_Connection *connection,
            const char *path,
            const char *method,
            const char *version,
            const char *piece,
            size_t *piece_size,
            void **state)
{
  const Bare *bare = data;
  Request *request = *state;

  if (request == NULL)
    *state = g_new0 (Request, 1);
  else if (*piece_size > 0)
    {
      request->size = MIN (*piece_size, sizeof request->body);
      memcpy (request->body, piece, request->size);
      *piece_size = 0;
    }
  else if (request->is_stored || request->size == 0)
    {
      g_clear_pointer (state, g_free);
      return MHD_queue_response (connection, MHD_HTTP_OK, bare->response);
    }
  else
    {
      request->connection = connection;
      MHD_suspend_connection (connection);
      g_async_queue_push (bare->queue, request);
    }

  return MHD_YES;
}

static void
commit_group (const Bare *bare, sqlite3 *database, sqlite3_stmt *insert)
{
  g_autoptr (GPtrArray) group = g_ptr_array_new ();

  for (Request *request = g_async_queue_pop (bare->queue); request != NULL;
       request = g_async_queue_try_pop (bare->queue))
    g_ptr_array_add (group, request);

  sqlite3_exec (database, "BEGIN", NULL, NULL, NULL);
  for (guint k = 0; k < group->len; k++)
    {
      const Request *request = group->pdata[k];

      sqlite3_bind_text (insert, 1, request->body, (int) request->size, SQLITE_STATIC);
      sqlite3_step (insert);
      g_assert_cmpint (sqlite3_reset (insert), ==, SQLITE_OK);
    }
  g_assert_cmpint (sqlite3_exec (database, "COMMIT", NULL, NULL, NULL), ==, SQLITE_OK);

  for (guint k = 0; k < group->len; k++)
    {
      Request *request = group->pdata[k];

      request->is_stored = TRUE;
      MHD_resume_connection (request->connection);
      eventfd_write (bare->wakeup, 1);
    }
}

static gpointer
run_daemon (gpointer data)
{
  const Bare *bare = data;
  TailorMicrohttpd mhd;

  if (tailor_microhttpd_load (&mhd, NULL))
    for (;;)
      tailor_microhttpd_take_turn (&mhd, bare->daemon, bare->wakeup);

  return NULL;
}

void
bare_server_run (const char *path)
{
  const struct sockaddr_in loopback = { AF_INET, .sin_addr.s_addr = htonl (INADDR_LOOPBACK) };
  Bare bare = { g_async_queue_new (),
                MHD_create_response_from_buffer (strlen (reply), (void *) reply,
                                                 MHD_RESPMEM_PERSISTENT),
                eventfd (0, EFD_CLOEXEC) };
  sqlite3 *database;
  sqlite3_stmt *insert;

  sqlite3_open (path, &database);
  sqlite3_exec (database,
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE answers (body)",
                NULL, NULL, NULL);
  sqlite3_prepare_v2 (database, "INSERT INTO answers VALUES (?)", -1, &insert, NULL);

  bare.daemon =
      MHD_start_daemon (MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, request_cb, &bare,
                        MHD_OPTION_SOCK_ADDR, &loopback, MHD_OPTION_CONNECTION_LIMIT, 4096,
                        MHD_OPTION_LISTEN_BACKLOG_SIZE, 4096, MHD_OPTION_CONNECTION_MEMORY_LIMIT,
                        (size_t) 16384, MHD_OPTION_END);
  printf ("{\"url\":\"http://127.0.0.1:%u/\",\"code\":\"\"}\n",
          MHD_get_daemon_info (bare.daemon, MHD_DAEMON_INFO_BIND_PORT)->port);
  fflush (stdout);
  g_thread_unref (g_thread_new ("server", run_daemon, &bare));

  for (;;)
    commit_group (&bare, database, insert);
}
