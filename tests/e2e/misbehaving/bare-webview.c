// Shows each URL in a WebKitGTK view with no guard at all. What an attempt reaches here, it would reach in the app.
#include <webkit2/webkit2.h>

static GtkWidget *show(GtkWidget *view);

static GtkWidget *open_popup(WebKitWebView *opener) {
  return show(webkit_web_view_new_with_related_view(opener));
}

static GtkWidget *show(GtkWidget *view) {
  WebKitSettings *settings = webkit_web_view_get_settings(WEBKIT_WEB_VIEW(view));
  g_object_set(settings, "javascript-can-open-windows-automatically", TRUE, "enable-webrtc", TRUE, NULL);
  g_signal_connect(view, "create", G_CALLBACK(open_popup), NULL);
  GtkWidget *window = gtk_window_new(GTK_WINDOW_TOPLEVEL);
  gtk_container_add(GTK_CONTAINER(window), view);
  gtk_widget_show_all(window);
  return view;
}

int main(int count, char **urls) {
  gtk_init(NULL, NULL);
  WebKitWebContext *context = webkit_web_context_new_ephemeral();
  for (int index = 1; index < count; index++) {
    webkit_web_view_load_uri(WEBKIT_WEB_VIEW(show(webkit_web_view_new_with_context(context))), urls[index]);
  }
  gtk_main();
}
