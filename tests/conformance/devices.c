// Preloaded to give every webview WebKit's mock camera and microphone, and a fixed place on earth.
// Who may use them is still the app's decision.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <webkit2/webkit2.h>

static gboolean locate(WebKitGeolocationManager *manager) {
  WebKitGeolocationPosition *position = webkit_geolocation_position_new(48.5, 2.25, 10);
  webkit_geolocation_manager_update_position(manager, position);
  webkit_geolocation_position_free(position);
  return TRUE;
}

void webkit_web_view_load_uri(WebKitWebView *view, const gchar *uri) {
  webkit_settings_set_enable_mock_capture_devices(webkit_web_view_get_settings(view), TRUE);
  WebKitGeolocationManager *manager = webkit_web_context_get_geolocation_manager(webkit_web_view_get_context(view));
  g_signal_connect(manager, "start", G_CALLBACK(locate), NULL);
  ((__typeof__(webkit_web_view_load_uri) *)dlsym(RTLD_NEXT, __func__))(view, uri);
}
